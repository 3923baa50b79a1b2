/** Positions are in world units from the centre, with y upwards. */
interface PlanckBody {
  getPosition(): { x: number; y: number };
  getLinearVelocity(): { x: number; y: number };
  getNext(): PlanckBody | null;
  paddleWidth?: number;
}

/** From a patch. */
declare var planckBreakout: () => {
  phase: "ready" | "playing" | "gameover";
  score: number;
  balls: { body: PlanckBody }[];
  bricks: unknown[];
  drops: { type: "+" | "-"; body: PlanckBody }[];
  world: { getBodyList(): PlanckBody | null };
};
