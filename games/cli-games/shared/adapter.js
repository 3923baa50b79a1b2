/** Some games set timers behind their menus, and start twice if those are still running. */
const MENU_MS = 1100;
/** The slowest game draws this often. */
const REDRAW_MS = 50;

/** @type {import("./display.js").Display} */
let display;

window.muniverse = {
  async init(options, tools) {
    const { game, terminal: size, corner, start, level } = /** @type {TerminalOptions & typeof options} */ (options);
    const terminal = new host.Terminal(...size);
    display = new host.Display(terminal, /** @type {HTMLCanvasElement} */ (document.querySelector("canvas")), corner);
    host.runGame(game, terminal);
    await tools.wait(MENU_MS);
    for (const key of start) await tools.press(key);
    if (level) goToLevel(level);
    await tools.until(() => peek().playing);
    await tools.wait(REDRAW_MS);
  },
  score() {
    // Called once at the end of each step, which is the only moment anyone can see.
    display.paint();
    return peek().score;
  },
  done: () => peek().over,
  state() {
    const { playing: _playing, over: _over, ...state } = peek();
    return { ...state, screen: display.lines() };
  },
};
