// A place is an expression that reads it. It may call the readers, which an adapter then carries with it.

import { drawnText } from "../readers/drawn-text.js";
import { ifReadable } from "../readers/if-readable.js";
import { digitsInMemory, textInMemory } from "../readers/memory-digits.js";
import { addressOfName } from "../readers/named-address.js";
import { numberIn } from "../readers/number-in.js";
import { digitsOnScreen } from "../readers/screen-digits.js";
import { screenShows } from "../readers/screen-picture.js";
import { shownText } from "../readers/shown-text.js";
import { triedToLeave } from "../readers/tried-to-leave.js";
import { wasmMemory } from "../readers/wasm-memory.js";

/**
 * @typedef {object} Place
 * @property {string} expression
 * @property {"text" | "variable" | "picture" | "memory"} kind
 * @property {string} [hint] what its name suggests; see `hints.js`
 * @property {boolean} [isIndirect] whether it is worked out from a number that only moves in step
 * @property {string} [lacks] the digits that a reading of the frame has not learnt
 */

/** @type {Map<number, {variables: Record<string, () => unknown>, runs: number}>} What each probe last exposed. */
export const scopes = new Map();
/** @type {(probe: number, name: string) => unknown} */
const hiddenVariable = (probe, name) => scopes.get(probe)?.variables[name]();

const READERS = {
  addressOfName,
  digitsInMemory,
  digitsOnScreen,
  drawnText,
  hiddenVariable,
  numberIn,
  screenShows,
  shownText,
  textInMemory,
  triedToLeave,
  wasmMemory,
};
const makeFunction = Function;

/** @type {(source: string) => any} The value of some code, in the page's global scope. */
export const valueOfCode = (source) =>
  makeFunction(...Object.keys(READERS), `return ${source}`)(...Object.values(READERS));

/** @type {(expressions: string[]) => (() => any)[]} */
export const readersOf = (expressions) =>
  valueOfCode(`[${expressions.map((each) => `() => ${each}`).join(",")}]`).map(ifReadable);

/** @param {string} text */
export const quoted = (text) => JSON.stringify(text);
