interface PoolBall extends LittleObject {
  number: number;
  pocketed?: 1;
  canHit(): boolean;
}

declare var cueBall: PoolBall;
