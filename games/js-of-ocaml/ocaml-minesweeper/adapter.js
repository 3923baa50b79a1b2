const COLUMNS = 12;
/** @type {Record<string, string>} The other sprites are named by their number. */
const SYMBOLS = { normal: "?", bomb: "*", empty: "0" };

/** @type {HTMLImageElement[]} */
let cells;
let verdict = "";

// The game keeps its state in closures, and announces its end only this way.
window.alert = (message) => {
  verdict ||= message;
};

const symbols = () =>
  cells.map(({ src }) => {
    const sprite = src.slice(src.lastIndexOf("/") + 1, -".png".length);
    return SYMBOLS[sprite] ?? sprite;
  });
const uncovered = () => symbols().filter((symbol) => /\d/.test(symbol)).length;

window.muniverse = {
  init() {
    /** @type {HTMLElement} */ (document.querySelector("input[type=submit]")).click();
    // The first image is the switch to flags.
    cells = [...document.images].slice(1);
  },
  score: uncovered,
  done: () => verdict !== "",
  state: () => ({
    score: uncovered(),
    won: verdict === "YOU WIN",
    rows: symbols()
      .join("")
      .match(new RegExp(`.{${COLUMNS}}`, "g")),
  }),
};
