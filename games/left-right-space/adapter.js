window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.leftRightSpace?.player);
    const game = leftRightSpace;
    game.burst = new Set();
    const context = game.coquette.renderer.getCtx();
    Object.assign(context.canvas, { width: innerWidth, height: innerHeight });
    context.scale(0.5, 0.5);
    await tools.press("Space");
  },
  score: () => leftRightSpace.burst.size,
  done: () => leftRightSpace.state === leftRightSpace.STATE.OVER,
  state: () => ({
    score: leftRightSpace.burst.size,
    angle: leftRightSpace.player.angle(),
    bubbles: leftRightSpace.coquette.entities.all(Asteroid).map(({ pos, vel }) => ({ ...pos, vx: vel.x, vy: vel.y })),
  }),
};
