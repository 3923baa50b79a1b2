// What the searches in `util/src/search/` ask of a game's page. It runs before the game's scripts, and changes no play.

import { ifReadable } from "../readers/if-readable.js";
import { EndSearch, likelyTests } from "./end-search.js";
import { readersOf, scopes } from "./expressions.js";
import { NumberSearch, numbersOf } from "./number-search.js";
import { textNumbers, textsOnShow } from "./texts.js";
import { walkVariables } from "./variables.js";

/** @import { Place } from "./expressions.js" */

/** Only a variable that is this near a root is guessed from its name; engines have many further in. */
const MAX_GUESS_COST = 5;
const MAX_ANSWER_LENGTH = 20_000;
/** @type {Place} A p5.js game often has no flag for its end, and only calls `noLoop`. */
const P5_STOPPED = { expression: "p5.instance._loop === false", kind: "variable", hint: "end" };
const evaluateGlobally = /** @type {(source: string) => unknown} */ (Reflect.get(globalThis, "eval"));

let numberSearch = new NumberSearch();
const endSearch = new EndSearch();
/** @type {{read: () => unknown, changes: [step: number, value: number | null][]}[]} */
let watched = [];
let maxChanges = 0;
let isOver = /** @type {() => unknown} */ (() => false);

/** @type {(probe: number, variables: Record<string, () => unknown>) => void} The probes of `probes.rs` call this. */
const exposeScope = (probe, variables) =>
  void scopes.set(probe, { variables, runs: (scopes.get(probe)?.runs ?? 0) + 1 });

const questions = {
  /** Lets the episode go on, whatever the adapter makes of its score and its end. */
  ignoreAdapter() {
    const adapter = window.muniverse;
    const { step, done } = adapter;
    isOver = ifReadable(() => done?.call(adapter));
    Object.assign(adapter, { score: () => 0, done: () => false });
    if (step) adapter.step = (millis) => Promise.resolve(step.call(adapter, millis)).then(() => false);
  },

  narrow: (/** @type {number} */ value) => numberSearch.narrow(value),
  numbers: (/** @type {number} */ limit) => numberSearch.list(limit),
  forgetNumbers() {
    numberSearch = new NumberSearch();
  },
  read: (/** @type {string[]} */ expressions) => readersOf(expressions).map((read) => read()),
  /** @param {string} code A person's, so any outcome is an answer. */
  evaluate(code) {
    try {
      const value = evaluateGlobally(code);
      const text = (typeof value === "object" && ifReadable(() => JSON.stringify(value, null, 1))()) || value;
      return { text: String(text).slice(0, MAX_ANSWER_LENGTH).toWellFormed() };
    } catch (error) {
      return { text: String(error) };
    }
  },
  noteBeforeEnd: () => endSearch.noteBefore(),
  endings: () => endSearch.list(),

  /** @param {boolean} withVariables The places whose words or names suggest a score, lives or the end. */
  named(withVariables) {
    /** @type {Place[]} */
    const found = [...textNumbers(), ...textsOnShow()];
    if (Reflect.get(window, "p5")?.instance) found.push(P5_STOPPED);
    if (withVariables) {
      walkVariables((variable) => {
        if (variable.cost <= MAX_GUESS_COST) found.push(...numbersOf(variable), ...likelyTests(variable));
      });
    }
    return found.filter(({ hint }) => hint && hint !== "record");
  },

  /** @param {{expressions: string[], limit: number}} request `limit` is of the changes that are kept of each. */
  watch({ expressions, limit }) {
    [watched, maxChanges] = [readersOf(expressions).map((read) => ({ read, changes: [] })), limit];
  },
  /** @param {number} step Notes what has changed, and returns whether the adapter takes the episode to be over. */
  sample(step) {
    for (const { read, changes } of watched) {
      if (changes.length >= maxChanges) continue;
      const given = read();
      const value = typeof given === "boolean" || Number.isFinite(given) ? Number(given) : null;
      if (changes.length === 0 || changes[changes.length - 1][1] !== value) changes.push([step, value]);
    }
    return isOver() === true;
  },
  histories: () => watched.map(({ changes }) => changes),
};

Object.defineProperties(window, { muniverseScope: { value: exposeScope }, muniverseSearch: { value: questions } });
