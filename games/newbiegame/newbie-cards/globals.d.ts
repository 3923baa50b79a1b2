/** From index.html. */
declare var newbieCards: NewbieGame & {
  ctx: CanvasRenderingContext2D;
  playerHp: number;
  enemyHp: number;
  turn: number;
  cards: { id: string; x: number; y: number; w: number; h: number }[];
};
