window.muniverse = {
  init: (_options, tools) => tools.until(() => document.querySelector(".tile")),
  score: () => game2048.score,
  done: () => game2048.isGameTerminated(),
  state() {
    const { score, won, grid } = game2048;
    return { score, won, rows: grid.cells.map((_, y) => grid.cells.map((column) => column[y]?.value ?? 0)) };
  },
};
