// Loads LÖVE and the game, and then defines the adapter. In each frame, `main.lua` reads a line from the file `/orders`,
// and prints one of its state.

const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "KeyS", "KeyD", "KeyA"];
const [UP, HELD, PRESSED] = [0, 1, 2];
const FILES = { "conf.lua": "conf.lua", "main.lua": "main.lua", "game.zip": "usr/share/games/mrrescue/mrrescue.love" };

/** The file's own bytes: the episode's number, its seed and building, and a digit for each key. */
const orders = new Uint8Array(64);
let episode = { number: 0, seed: 0, building: 0, down: new Set(), pressed: new Set() };
let state = { score: 0, lost: false, won: false, floor: 1, rescued: 0, casualties: 0 };

function writeOrders() {
  const { number, seed, building, down, pressed } = episode;
  const switches = KEYS.map((key) => (pressed.has(key) ? PRESSED : down.has(key) ? HELD : UP));
  new TextEncoder().encodeInto(`${number} ${seed} ${building} ${switches.join("")}`.padEnd(orders.length), orders);
}

/** @param {string} line */
function print(line) {
  const [word, ...values] = line.split("\t");
  if (word === "ready") defineAdapter();
  else if (word !== "state") console.log(line);
  else {
    const [score, lost, won, section, rescued, casualties] = values.map((value) => JSON.parse(value));
    state = { score, lost, won, floor: 3 * section - 2, rescued, casualties };
    episode.pressed.clear();
    writeOrders();
  }
}

/** @type {(options: Record<string, unknown>, tools: MuniverseTools) => Promise<void>} */
async function start({ building }, tools) {
  if (building !== 1 && building !== 2 && building !== 3)
    throw new RangeError('the option "building" must be 1, 2 or 3');
  const seed = Math.floor(Math.random() * 2 ** 31);
  episode = { number: episode.number + 1, seed, building, down: new Set(), pressed: new Set() };
  writeOrders();
  await tools.frame();
}

function defineAdapter() {
  window.muniverse = {
    init: start,
    restart: start,
    score: () => state.score,
    done: () => state.lost || state.won,
    lives: () => Number(!state.lost),
    state: () => state,
  };
}

// LÖVE is told of no key, since what it remembers of them would outlast a restart.
for (const type of /** @type {const} */ (["keydown", "keyup"])) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    event.stopImmediatePropagation();
    if (type === "keyup") episode.down.delete(event.code);
    else if (!episode.down.has(event.code)) for (const keys of [episode.down, episode.pressed]) keys.add(event.code);
    writeOrders();
  };
  addEventListener(type, onKey, { capture: true });
}

const read = async (/** @type {string[]} */ [name, path]) => ({ name, bytes: await (await fetch(path)).bytes() });
const files = await Promise.all(Object.entries(FILES).map(read));

/** @param {LoveModule} module */
function writeFiles(module) {
  module.FS_createPath("/", "game", true, true);
  for (const { name, bytes } of files) module.FS_createDataFile("/game", name, bytes, true, true, true);
  module.FS_createDataFile("/", "orders", orders, true, true, true);
}

writeOrders();
const canvas = document.querySelector("canvas");
const settings = { arguments: ["/game"], INITIAL_MEMORY: 64 << 20, canvas, print, preRun: [writeFiles] };
// LÖVE's script looks for its settings under this name too.
Object.assign(window, { Module: settings });
Love(settings);
