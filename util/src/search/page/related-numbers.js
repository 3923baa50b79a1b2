// Finds numbers that only move in step with the one that was given, as bricks left do with bricks broken.

import { readersOf, valueOfCode } from "./expressions.js";
import { Buffers } from "./memory.js";
import { nameOfAddress } from "./named-addresses.js";
import { walkVariables } from "./variables.js";

/** @import { Place } from "./expressions.js" */

const MAX_PLACES = 200_000;
/** How far a number may move for each point: the size of a list's entry, or the unit of a fixed-point number. */
const MAX_FACTOR = 1024;
const FIXED_POINT = 65536;
/** A console with small numbers shows zeros after its score. */
const SHOWN_SCALES = [1, 10, 100, 1000];

/** @param {number} value */
const isInteger = (value) => Math.abs(value - Math.round(value)) < 1e-9 && value >= 0.5;

/** @param {unknown} value A symbol, or an object without a prototype, throws if it is converted. */
const numberOrNaN = (value) => (typeof value === "number" ? value : NaN);

/**
 * @typedef {{code: string, start: number, factor: number, kind: Place["kind"], read?: () => unknown,
 *   word?: {memory: string, at: number}}} Relation
 */

/** @type {(relation: Relation) => Relation} The same, read by its name if an interpreter keeps it. */
function byName(relation) {
  if (!relation.word) return relation;
  const { memory, at } = relation.word;
  const named = nameOfAddress(valueOfCode(memory), memory, at);
  return named ? { ...relation, code: `${memory}.getInt32(${named.address}, true)`, kind: "variable" } : relation;
}

function look() {
  /** @type {Map<string, number>} */
  const variables = new Map();
  const buffers = new Buffers();
  walkVariables((variable) => {
    buffers.add(variable);
    if (Number.isInteger(variable.value)) variables.set(variable.path, variable.value);
  });
  const words = buffers.list().map(([code, { buffer }]) => [code, new Int32Array(buffer, 0, buffer.byteLength >> 2)]);
  return { variables, words: new Map(/** @type {[string, Int32Array][]} */ (words)) };
}

export class RelatedNumbers {
  /** @type {number} */
  #first;
  /** @type {ReturnType<typeof look> | undefined} What the game held at the first number, until a second comes. */
  #before;
  /** @type {Relation[]} */
  #relations = [];
  /** @type {Set<number>} */
  #values;

  /** @param {number} value */
  constructor(value) {
    [this.#first, this.#values] = [value, new Set([value])];
    const before = look();
    for (const [code, words] of before.words) before.words.set(code, words.slice());
    this.#before = before;
  }

  /** @param {number} value */
  narrow(value) {
    this.#values.add(value);
    const gain = value - this.#first;
    if (this.#before && gain !== 0) this.#relate(this.#before, gain);
    else
      this.#relations = this.#relations.filter(
        ({ read, start, factor }) => Math.abs(numberOrNaN(read?.()) - start - factor * gain) < 1e-6,
      );
  }

  /** @type {(before: ReturnType<typeof look>, gain: number) => void} */
  #relate(before, gain) {
    const now = look();
    /** @type {(start: number, end: number) => boolean} */
    const isInStep = (start, end) => {
      const size = Math.abs((end - start) / gain);
      const isWhole =
        (size <= MAX_FACTOR && (isInteger(size) || isInteger(1 / size))) ||
        SHOWN_SCALES.includes(Math.round((1e6 * FIXED_POINT) / size) / 1e6);
      return size > 0 && isWhole && this.#relations.length < MAX_PLACES;
    };
    for (const [code, start] of before.variables) {
      const end = now.variables.get(code) ?? start;
      if (isInStep(start, end)) this.#relations.push({ code, start, factor: (end - start) / gain, kind: "variable" });
    }
    for (const [memory, starts] of before.words) {
      const ends = now.words.get(memory) ?? starts;
      for (let index = 0; index < Math.min(starts.length, ends.length); index++) {
        const [start, end] = [starts[index], ends[index]];
        if (start === end || !isInStep(start, end)) continue;
        const word = { memory, at: 4 * index };
        const code = `${memory}.getInt32(${word.at}, true)`;
        this.#relations.push({ code, start, factor: (end - start) / gain, kind: "memory", word });
      }
    }
    for (const [index, read] of readersOf(this.#relations.map(({ code }) => code)).entries())
      this.#relations[index].read = read;
    this.#before = undefined;
  }

  /** @returns {Place[]} None until a third number has tested them, since a line goes through any two. */
  places() {
    if (this.#values.size < 3) return [];
    const relations = this.#relations.toSorted(
      (a, b) => Math.abs(Math.log(a.factor ** 2)) - Math.abs(Math.log(b.factor ** 2)),
    );
    return relations.map(byName).flatMap(({ code, start, factor, kind }) => {
      const [zero, size] = [Math.round(start - factor * this.#first), Math.abs(factor)];
      if (zero === 0 && factor === 1) return [];
      const isMultiple = zero === 0 && factor > 0;
      const difference = factor < 0 ? `${zero} - ${code}` : `${code} ${zero < 0 ? "+" : "-"} ${Math.abs(zero)}`;
      const units = isMultiple ? code : `(${difference})`;
      const scaled = isInteger(size)
        ? `${units} / ${Math.round(size)}`
        : size < 1
          ? `${Math.round(1 / size)} * ${units}`
          : `${Math.round(FIXED_POINT / size)} * ${units} / ${FIXED_POINT}`;
      return [{ expression: size === 1 ? difference : scaled, kind, isIndirect: !isMultiple }];
    });
  }
}
