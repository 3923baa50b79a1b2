window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.planckAsteroids);
    await tools.frame();
  },
  score: () => planckAsteroids().score,
  done: () => planckAsteroids().crashed,
  state: () => planckAsteroids(),
};
