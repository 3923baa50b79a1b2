/** @type {Element2048} */
let game;

window.muniverse = {
  async init(_options, tools) {
    game = document.body.appendChild(/** @type {Element2048} */ (document.createElement("game-2048")));
    await tools.frame();
  },
  score: () => game.engine.score,
  done: () => game.engine.isGameOver,
  state: () => ({ score: game.engine.score, rows: game.engine.positions.map((row) => row.map((tile) => tile ?? 0)) }),
};
