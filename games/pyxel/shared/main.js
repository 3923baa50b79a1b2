// Starts Python and the game, and then defines the adapter. A reset goes back to that moment. Python keeps all state in
// its own memory, and only numbers and text pass in and out, so saving that memory saves the game.

import { Rasterizer } from "./rasterizer.js";

/** Python looks for modules here. */
const HOME = "/home/pyodide";
const OUR_MODULES = ["runner.py", "rules.py", "game_rules.py", "pyxel.py", "images.py", "resources.py", "turtle.py"];
/** Pyxel's font has a word for each of 96 characters, inside its compiled module. */
const FONT = { file: "pyxel/pyxel_binding.abi3.so", start: 9580532, bytes: 4 * 96 };
/** @type {Record<string, string>} */
const RENAMED_KEYS = { Enter: "RETURN" };

/** @type {(python: Pyodide, paths: string[]) => Promise<void>} */
async function copyFiles(python, paths) {
  for (const path of paths) {
    // A library's files lie as in its package. A folder named pyxel would be taken for our module.
    const target = `${HOME}/${path.replace(/^(pyxel|packages\/\w+)\//, "")}`;
    python.FS.mkdirTree(target.slice(0, target.lastIndexOf("/")));
    python.FS.writeFile(target, await (await fetch(path)).bytes());
  }
}

async function loadGame() {
  const range = `bytes=${FONT.start}-${FONT.start + FONT.bytes - 1}`;
  const font = new Uint32Array(await (await fetch(FONT.file, { headers: { range } })).arrayBuffer());
  const python = await loadPyodide({ env: { PYTHONHASHSEED: "0", HOME } });
  const heap = () => python._module.HEAPU8;
  const rasterizer = new Rasterizer(heap, font, /** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));
  await copyFiles(python, OUR_MODULES);
  const runner = python.pyimport("runner");
  await copyFiles(python, JSON.parse(runner.wanted_files()));
  runner.load(rasterizer.draw.bind(rasterizer));
  const { start, key, point, frame, show, is_over: isOver, lives } = runner;
  return { heap, start, key, point, frame, show, isOver, lives };
}

/** Python asks for randomness as it starts. That must not come from the seed, or no reset could go back to then. */
async function withoutRandomness(/** @type {typeof loadGame} */ load) {
  const [{ random }, { getRandomValues }] = [Math, crypto];
  Math.random = () => 0.5;
  crypto.getRandomValues = (array) => array;
  const loaded = await load();
  Math.random = random;
  crypto.getRandomValues = getRandomValues;
  return loaded;
}

const game = await withoutRandomness(loadGame);

/** @param {KeyboardEvent} event */
function onKey({ type, code }) {
  game.key(`KEY_${RENAMED_KEYS[code] ?? code.replace(/^(Arrow|Key)/, "").toUpperCase()}`, type === "keydown");
}

/** @param {MouseEvent} event */
function onMouse({ type, clientX, clientY, button }) {
  game.point(clientX, clientY);
  if (type !== "mousemove" && button === 0) game.key("MOUSE_BUTTON_LEFT", type === "mousedown");
}

function onFrame() {
  if (game.frame()) requestAnimationFrame(onFrame);
}

window.muniverse = {
  init() {
    game.start(crypto.getRandomValues(new Uint32Array(2)).join(" "));
    for (const type of /** @type {const} */ (["keydown", "keyup"])) addEventListener(type, onKey);
    for (const type of /** @type {const} */ (["mousedown", "mousemove", "mouseup"])) addEventListener(type, onMouse);
    onFrame();
  },
  // Called once at the end of each step, which is the only moment anyone can see.
  score: () => game.show(),
  done: () => game.isOver(),
  lives: () => game.lives(),
  state: () => ({ score: game.show(), lives: game.lives() }),
  memory: game.heap,
};
