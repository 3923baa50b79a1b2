/** @type {PlanckBody | null} */
let paddle = null;

window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.planckBreakout);
    await tools.press("Space");
  },
  score: () => planckBreakout().score,
  done: () => planckBreakout().phase === "gameover",
  state() {
    const { score, balls, bricks, drops, world } = planckBreakout();
    // The game replaces the paddle to resize it, and removes it at the end.
    for (let body = world.getBodyList(); body; body = body.getNext()) if (body.paddleWidth) paddle = body;
    return {
      score,
      paddle: paddle && { x: paddle.getPosition().x, width: paddle.paddleWidth },
      balls: balls.map(({ body }) => {
        const [{ x, y }, { x: vx, y: vy }] = [body.getPosition(), body.getLinearVelocity()];
        return { x, y, vx, vy };
      }),
      drops: drops.map(({ type, body }) => ({ type, ...body.getPosition() })),
      bricks: bricks.length,
    };
  },
};
