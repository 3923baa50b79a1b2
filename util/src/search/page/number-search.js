// Narrows down the places that have held each number that the user gives.

import { screenImage } from "../readers/screen-ink.js";
import { readersOf } from "./expressions.js";
import { numberHint } from "./hints.js";
import { learnDigits } from "./learn-digits.js";
import { Buffers, MemorySearch } from "./memory.js";
import { RelatedNumbers } from "./related-numbers.js";
import { numbersInText, textNumbers } from "./texts.js";
import { labelOf, walkVariables } from "./variables.js";

/** @import { Place } from "./expressions.js" */
/** @import { Sample } from "./learn-digits.js" */
/** @import { Variable } from "./variables.js" */

const MAX_FRAMES = 64;

/** @type {(variable: Variable) => (Place & {value: number})[]} Each way in which a game might show a variable. */
export function numbersOf(variable) {
  const { path, value } = variable;
  if (typeof value === "string")
    return /\d/.test(value) ? numbersInText(path, value, labelOf(variable), "variable") : [];
  if (typeof value !== "number") return [];
  return [{ expression: path, kind: "variable", hint: numberHint(labelOf(variable)), value }];
}

/** @type {[(code: string) => string, (value: number) => number][]} */
const SHOWN_AS = [
  [(code) => code, (value) => value],
  [(code) => `Math.floor(${code})`, Math.floor],
  [(code) => `Math.round(${code})`, Math.round],
  [(code) => `10 * ${code}`, (value) => 10 * value],
  [(code) => `100 * ${code}`, (value) => 100 * value],
  [(code) => `Math.floor(${code} / 10)`, (value) => Math.floor(value / 10)],
];

export class NumberSearch {
  /** @type {Place[]} */
  #places = [];
  /** @type {MemorySearch | undefined} */
  #memory;
  /** @type {RelatedNumbers | undefined} */
  #related;
  /** @type {Sample[]} */
  #frames = [];

  /** @param {number} value what the game shows now */
  narrow(value) {
    if (this.#frames.length < MAX_FRAMES) this.#frames.push({ image: screenImage(), text: String(value) });
    this.#related?.narrow(value);
    this.#related ??= new RelatedNumbers(value);
    if (this.#memory) {
      const readers = readersOf(this.#places.map(({ expression }) => expression));
      this.#places = this.#places.filter((_, index) => readers[index]() === value);
      this.#memory.narrow(value);
    } else if (value !== 0) this.#begin(value);
  }

  /** @param {number} value */
  #begin(value) {
    const buffers = new Buffers();
    this.#places = textNumbers().filter((place) => place.value === value);
    /** @type {Place[][]} */
    const byForm = SHOWN_AS.map(() => []);
    walkVariables((variable) => {
      buffers.add(variable);
      const held = variable.value;
      const mayFit =
        typeof held === "string" || (typeof held === "number" && SHOWN_AS.some(([, show]) => show(held) === value));
      for (const place of mayFit ? numbersOf(variable) : []) {
        const forms = typeof held === "string" ? SHOWN_AS.slice(0, 1) : SHOWN_AS;
        for (const [index, [code, show]] of forms.entries())
          if (show(place.value) === value) byForm[index].push({ ...place, expression: code(place.expression) });
      }
    });
    this.#places = this.#places.concat(byForm.flat());
    this.#memory = new MemorySearch(buffers, value);
  }

  /** @param {number} limit */
  list(limit) {
    // Rounding is only worth listing where the number itself does not fit.
    const all = new Set(this.#places.map(({ expression }) => expression));
    const needed = this.#places.filter(
      ({ expression }) => !all.has(expression.match(/^Math\.\w+\((.*)\)$/)?.[1] ?? ""),
    );
    const places = [...needed, ...learnDigits(this.#frames)];
    const count = places.length + (this.#memory?.count ?? 0);
    const [inMemory, related] = [this.#memory?.places().take(limit) ?? [], this.#related?.places() ?? []];
    return { count: count || related.length, places: [...places, ...inMemory, ...related].slice(0, limit) };
  }
}
