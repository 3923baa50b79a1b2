const DOOR_REWARD = 10;

let verdict = "";
window.diamondsTaken = 0;

// The game keeps its state in closures, and announces its end only this way.
window.alert = (message) => {
  verdict ||= message;
};

const won = () => verdict.includes("WIN");
/** @param {Element} row */
const spritesOf = (row) => [...row.querySelectorAll("img")].map(({ src }) => src.replace(/.*\/|\.png/g, ""));

window.muniverse = {
  /** @param {{ level?: number }} options */
  async init({ level }, tools) {
    await tools.until(() => document.querySelector("select"));
    const menu = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
    Object.assign(menu, { selectedIndex: level }).dispatchEvent(new Event("change"));
    await tools.until(() => document.querySelector("table")?.style.opacity === "1");
    await tools.frame();
  },
  score: () => diamondsTaken + (won() ? DOOR_REWARD : 0),
  done: () => verdict !== "",
  state: () => ({ diamonds: diamondsTaken, won: won(), rows: [...document.querySelectorAll("tr")].map(spritesOf) }),
};
