// Lists tests that are true at a game's end, and were not at some moments before it.

import { screenImage } from "../readers/screen-ink.js";
import { sketchOf } from "../readers/screen-picture.js";
import { quoted } from "./expressions.js";
import { meansEnded, meansGoing, meansWholeGame, numberHint, saysGameOver } from "./hints.js";
import { Buffers, FlagSearch } from "./memory.js";
import { textsOnShow } from "./texts.js";
import { labelOf, walkVariables } from "./variables.js";

/** @import { Place } from "./expressions.js" */
/** @import { Variable } from "./variables.js" */

/** A variable that tells of the end has few values, and small ones. */
const MAX_STATES = 4;
const MAX_STATE_NUMBER = 16;
const MAX_STATE_LENGTH = 40;
/** The cost of a variable that the game, and not each of its sprites, has. */
const NEAR_COST = 2;
const MAX_TILES = 200;
const MAX_TESTS = 30_000;
/** Of a tile's 64 points, at least so many have the ink, lack it, and differ from each earlier frame. */
const MIN_POINTS = 10;

/** @type {(variable: Variable) => Place | undefined} A test that a variable passes now. */
function testOf(variable) {
  const { path, name, value, owner, cost } = variable;
  const word = typeof value === "string" && value.length <= MAX_STATE_LENGTH ? value : "";
  const isOfGame =
    saysGameOver(`${name} ${word}`) ||
    (owner?.name === "this" || !owner ? cost <= NEAR_COST : meansWholeGame(owner.name));
  /** @type {(expression: string, isNamed: boolean) => Place} */
  const place = (expression, isNamed) => ({
    expression,
    kind: "variable",
    hint: isNamed && isOfGame ? "end" : undefined,
  });
  if (value === true) return place(path, meansEnded(name));
  if (value === false) return place(`${path} === false`, meansGoing(name));
  if (value === null) return place(`${path} === null`, false);
  if (typeof value === "string")
    return value === word ? place(`${path} === ${quoted(value)}`, meansEnded(value)) : undefined;
  if (typeof value !== "number") return undefined;
  if (value <= 0 && numberHint(labelOf(variable)) === "lives")
    return { ...place(`${path} <= 0`, false), hint: "lives" };
  const isState = Number.isInteger(value) && Math.abs(value) <= MAX_STATE_NUMBER;
  return isState ? place(`${path} === ${value}`, value === 1 && meansEnded(name)) : undefined;
}

/** @type {(variable: Variable) => Place[]} Those too that it may pass later, since an end may not last. */
export function likelyTests(variable) {
  const { value } = variable;
  const values = typeof value === "boolean" ? [true, false] : typeof value === "number" ? [0, 1] : [value];
  return values.flatMap((each) => testOf({ ...variable, value: each }) ?? []);
}

export class EndSearch {
  /** @type {Map<string, Set<unknown>>} */
  #values = new Map();
  /** @type {Set<string>} The paths of the objects that were there, and the tests of the texts. */
  #known = new Set();
  /** @type {ImageData[]} */
  #frames = [];
  #flags = new FlagSearch();

  noteBefore() {
    const buffers = new Buffers();
    walkVariables((variable) => {
      const { path, value, owner } = variable;
      buffers.add(variable);
      this.#values.set(path, (this.#values.get(path) ?? new Set()).add(value));
      if (owner) this.#known.add(owner.path);
    });
    for (const { expression } of textsOnShow()) this.#known.add(expression);
    this.#frames.push(screenImage());
    this.#flags.noteBefore(buffers);
  }

  /** @returns {Place[]} */
  list() {
    const [buffers, places] = [new Buffers(), textsOnShow().filter(({ expression }) => !this.#known.has(expression))];
    walkVariables((variable) => {
      const { path, value, owner } = variable;
      buffers.add(variable);
      const before = this.#values.get(path);
      const isNew = before ? !before.has(value) : !owner || this.#known.has(owner.path);
      const test = isNew && testOf(variable);
      if (test && (test.hint || (before?.size ?? 0) <= MAX_STATES)) places.push(test);
    });
    return [...this.#pictures(), ...places, ...this.#flags.places(buffers).take(MAX_TESTS)].slice(0, MAX_TESTS);
  }

  /** Tiles of the frame that have a new pattern in one colour. */
  #pictures() {
    const image = screenImage();
    const side = 8 * Math.ceil(Math.min(image.width, image.height) / 160);
    /** @type {Place[]} */
    const found = [];
    for (let y = 0; y + side <= image.height; y += side) {
      for (let x = 0; x + side <= image.width; x += side) {
        const region = [x, y, side, side];
        const colors = Array.from({ length: 64 }, (_, at) => {
          const start = 4 * ((y + ((at >> 3) * side) / 8) * image.width + x + ((at & 7) * side) / 8);
          return image.data.subarray(start, start + 3).join(", ");
        });
        const commonest = [...Map.groupBy(colors, String)].sort((a, b) => b[1].length - a[1].length).slice(0, 2);
        for (const [color] of commonest) {
          const ink = color.split(", ").map(Number);
          const sketch = sketchOf(image, region, ink);
          const changes = (/** @type {string} */ other) => [...sketch].filter((mark, at) => mark !== other[at]).length;
          const others = ["#".repeat(64), ".".repeat(64), ...this.#frames.map((each) => sketchOf(each, region, ink))];
          if (others.every((other) => changes(other) >= MIN_POINTS))
            found.push({ expression: `screenShows([${region.join(", ")}], [${color}], "${sketch}")`, kind: "picture" });
        }
      }
    }
    return found.filter((_, index) => index % Math.ceil(found.length / MAX_TILES) === 0);
  }
}
