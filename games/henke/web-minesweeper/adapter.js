/** @type {MinesweeperElement} */
let game;

function rows() {
  const { positions, revealedFields } = game.engine.board;
  const symbol = (/** @type {number | string} */ position) => (typeof position === "number" ? position : "*");
  return positions.map((row, y) => row.map((position, x) => (revealedFields[y][x] ? symbol(position) : "?")).join(""));
}

const uncovered = () => rows().join("").replace(/\D/g, "").length;

window.muniverse = {
  async init(size, tools) {
    game = /** @type {MinesweeperElement} */ (document.createElement("minesweeper-game"));
    // A long press would plant a flag, which winning does not need.
    document.body.append(Object.assign(game, size, { longPressThreshold: 0 }));
    await tools.frame();
  },
  score: uncovered,
  done: () => game.engine.isGameOver,
  state: () => ({ score: uncovered(), rows: rows() }),
};
