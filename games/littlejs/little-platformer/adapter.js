window.muniverse = {
  init: (_options, tools) => tools.until(() => window.littlePlatformer?.().player),
  score: () => littlePlatformer().score,
  done: () => littlePlatformer().deaths > 0,
  state() {
    const { score, player } = littlePlatformer();
    return { score, player: motionOf(player) };
  },
};
