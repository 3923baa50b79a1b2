window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.littleMatch?.().tiles);
    // The board looks settled for one frame between the links of a chain.
    for (let settled = 0; settled < 3; settled = littleMatch().falling ? 0 : settled + 1) await tools.frame();
  },
  score: () => littleMatch().score,
  done: () => false,
  state: () => littleMatch(),
};
