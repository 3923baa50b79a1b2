window.muniverse = {
  init(options, tools) {
    console.warn = tools.warn;
    const problem = classic.start(options);
    if (problem) throw problem;
  },
  score: () => classic.game.score,
  done: () => classic.game.done,
  truncated: () => classic.game.truncated,
  state: () => classic.game.state(),
};
