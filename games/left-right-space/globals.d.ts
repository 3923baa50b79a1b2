interface CoquetteEntity {
  pos: { x: number; y: number };
  vel: { x: number; y: number };
}

/** From a patch. */
declare var leftRightSpace: {
  state: number;
  STATE: { OVER: number };
  player: { angle(): number };
  burst: Set<CoquetteEntity>;
  coquette: { entities: { all(kind: unknown): CoquetteEntity[] }; renderer: { getCtx(): CanvasRenderingContext2D } };
};
declare var Asteroid: unknown;
