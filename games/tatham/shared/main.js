// Loads the puzzles, and then defines the adapter. A reset goes back to that moment.

import { board, drawingCalls, STATUS_HEIGHT } from "./drawing.js";
import { listen } from "./input.js";

const FRAME_SECONDS = 1 / 20;
/** The puzzles do not call these a loss, since their own front ends can undo a move. */
const LOST = /DEAD!|Cannot move!/;

const buffer = () => memory.buffer;

/** @param {number} address */
function textAt(address) {
  const bytes = new Uint8Array(buffer(), address);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** @param {string} text */
function addressOf(text) {
  const bytes = new TextEncoder().encode(`${text}\0`);
  const address = puzzle.allocate(bytes.length);
  new Uint8Array(buffer()).set(bytes, address);
  return address;
}

/** @param {number} address */
function fail(address) {
  throw new Error(textAt(address));
}

/** @type {(count: number, size: number) => void} The C library has no environment, and writes to no file. */
function noVariables(count, size) {
  for (const address of [count, size]) new DataView(buffer()).setUint32(address, 0, true);
}

const BAD_FILE = 8;
const system = new Proxy(
  {},
  { get: (_, name) => (name === "environ_sizes_get" ? noVariables : () => BAD_FILE * Number(name !== "environ_get")) },
);
const imports = { page: { ...drawingCalls(buffer, textAt), fail }, wasi_snapshot_preview1: system };
const { instance } = await WebAssembly.instantiateStreaming(fetch("puzzles.wasm"), imports);
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
const puzzle = /** @type {Record<string, (...values: number[]) => number>} */ (instance.exports);
puzzle._initialize();

let id = "";
const status = () => textAt(puzzle.statusLine());
const isOver = () => puzzle.outcome() !== 0 || LOST.test(status());

function advance() {
  puzzle.advance(FRAME_SECONDS);
  requestAnimationFrame(advance);
}

window.muniverse = {
  init({ puzzle: name, parameters }) {
    if (/[:#]/.test(String(parameters))) throw new RangeError('"parameters" cannot hold a board or a seed');
    id = `${parameters}#${crypto.getRandomValues(new BigUint64Array(1))}`;
    const problem = puzzle.start(addressOf(String(name)), addressOf(id), innerWidth, innerHeight - STATUS_HEIGHT);
    if (problem) throw new RangeError(`${name} with the parameters ${parameters}: ${textAt(problem)}`);
    listen((button, x = 0, y = 0) => isOver() || puzzle.press(x - board.layout.left, y - board.layout.top, button));
    requestAnimationFrame(advance);
  },
  score: () => Number(puzzle.outcome() > 0),
  done: isOver,
  state() {
    const text = puzzle.boardText();
    return { id, status: status(), board: text ? textAt(text) : null };
  },
  memory: () => memory,
  save: () => [id, board.layout],
  load(saved) {
    [id, board.layout] = saved;
  },
};
