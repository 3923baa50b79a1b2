// Loads the engine, and then defines the adapter. A reset goes back to that moment.

import { loadEngine } from "./engine.js";

/** @type {Record<string, number>} libretro's numbers for a pad's buttons. */
const BUTTONS = {
  ShiftLeft: 1,
  ArrowUp: 4,
  ArrowDown: 5,
  ArrowLeft: 6,
  ArrowRight: 7,
  KeyE: 8,
  Space: 9,
  KeyA: 10,
  KeyD: 11,
  KeyQ: 13,
};
const POINTS = { kill: 10, item: 1, secret: 20, exit: 100 };

const phase = new URLSearchParams(location.search).get("phase");
const maps =
  phase === "1"
    ? Array.from({ length: 36 }, (_, index) => ({ episode: 1 + Math.floor(index / 9), map: 1 + (index % 9) }))
    : Array.from({ length: 32 }, (_, index) => ({ episode: 1, map: 1 + index }));
/** @param {{episode: number, map: number}} place */
const nameOf = ({ episode, map }) => (phase === "1" ? `E${episode}M${map}` : `MAP${String(map).padStart(2, "0")}`);

const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));
const engine = await loadEngine(`vizdoom/freedoom${phase}.wad`, pen);

/** `tapped` keeps a key that comes up before the next tic. */
let keys = { held: 0, tapped: 0 };
const isOver = () => engine.hasLeft() || engine.counts().health <= 0;

function onFrame() {
  engine.tic(keys.held | keys.tapped);
  keys.tapped = 0;
  if (!isOver()) requestAnimationFrame(onFrame);
}

/** @param {KeyboardEvent} event */
function onKey({ type, code }) {
  const bit = code in BUTTONS ? 1 << BUTTONS[code] : 0;
  keys.held = type === "keydown" ? keys.held | bit : keys.held & ~bit;
  keys.tapped |= keys.held & bit;
}

/** @param {unknown} option */
function chooseMap(option) {
  const name = String(option).trim().toUpperCase();
  const chosen =
    name === "RANDOM" ? maps[Math.floor(Math.random() * maps.length)] : maps.find((each) => nameOf(each) === name);
  if (chosen) return chosen;
  const range = `${nameOf(maps[0])} to ${nameOf(maps[maps.length - 1])}`;
  throw new RangeError(`the option "map" is ${JSON.stringify(option)}, but must be from ${range}, or "random"`);
}

window.muniverse = {
  init({ map: wanted, skill, ...unknown }, tools) {
    for (const name of Object.keys(unknown)) tools.warn(`this game has no option ${JSON.stringify(name)}.`);
    if (typeof skill !== "number" || ![1, 2, 3, 4, 5].includes(skill))
      throw new RangeError(`the option "skill" is ${JSON.stringify(skill)}, but must be from 1 to 5`);
    const { episode, map } = chooseMap(wanted);
    engine.start(episode, map, skill, crypto.getRandomValues(new Int32Array(1))[0]);
    addEventListener("keydown", onKey);
    addEventListener("keyup", onKey);
    requestAnimationFrame(onFrame);
  },
  done: isOver,
  score() {
    // Called once at the end of each step, which is the only moment anyone can see.
    engine.paint();
    const { kills, items, secrets } = engine.counts();
    return POINTS.kill * kills + POINTS.item * items + POINTS.secret * secrets + POINTS.exit * Number(engine.hasLeft());
  },
  lives: () => Number(engine.counts().health > 0),
  state: () => ({ map: nameOf(engine.place()), ...engine.counts(), ...engine.equipment(), ...engine.position() }),
  memory: engine.memory,
  save: () => ({ ...keys }),
  load(saved) {
    keys = { ...saved };
  },
};
