// Each page sets `isReady` once its engine draws.
window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.isReady);
    await tools.frame();
    await tools.frame();
  },
  score: () => 0,
  done: () => false,
};
