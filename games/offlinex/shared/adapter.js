window.muniverse = {
  init: (_options, tools) => tools.press("Space"),
  score: () => score,
  done: () => !running,
};
