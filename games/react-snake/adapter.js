const PLAIN = { borderRadius: 0, snakeHeadRadius: 0, boxShadow: "none", shakeBoard: false, snakeColor: "gray" };

window.muniverse = {
  async init({ noWall }, tools) {
    showReactSnake({ ...PLAIN, noWall, width: innerWidth, height: innerHeight });
    await tools.frame();
    /** @type {HTMLElement} */ (document.querySelector(".snakeBoard > div")).click();
    await tools.frame();
    // The snake waits for its first direction.
    await tools.press("ArrowDown");
  },
  score: () => reactSnake.score,
  done: () => reactSnake.over,
  state: () => reactSnake,
};
