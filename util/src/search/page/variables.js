// Walks everything that the game's globals and probed scopes lead to, by the steadiest paths first.

import { ifReadable } from "../readers/if-readable.js";
import { quoted, readersOf, scopes } from "./expressions.js";

/**
 * @typedef {object} Variable
 * @property {string} path an expression
 * @property {string} name its last part
 * @property {any} value
 * @property {number} cost higher for a longer path, or one that is likelier to lead elsewhere later
 * @property {Variable} [owner]
 */

const MAX_OBJECTS = 150_000;
const MAX_COST = 24;
const MAX_MEMBERS = 2000;
const MAX_ELEMENTS = 200;
const [INDEX_COST, HIDDEN_COST, RERUN_COST] = [3, 1, 5];
const NAME = /^[a-z_$][\w$]*$/i;
const browserGlobals = new Set([...Object.getOwnPropertyNames(window), "muniverse"]);
const { getOwnPropertyDescriptor, getOwnPropertyNames, keys } = Object;
/** @type {Map<string, () => unknown>} */
const globalReaders = new Map();

/** @returns {Variable[]} */
function roots() {
  const names = keys(window).filter((name) => !browserGlobals.has(name) && !/^\d/.test(name));
  const found = names.map((name) => {
    const value = getOwnPropertyDescriptor(window, name)?.value;
    return { path: NAME.test(name) ? name : `window[${quoted(name)}]`, name, value, cost: 0 };
  });
  for (const [probe, { variables, runs }] of scopes) {
    for (const name of keys(variables)) {
      const value = ifReadable(variables[name])();
      // A script's own `let` and `const` are global, though `window` does not list them.
      const mayBeGlobal = runs === 1 && NAME.test(name) && name !== "this" && value !== undefined;
      if (mayBeGlobal && !globalReaders.has(name)) globalReaders.set(name, readersOf([name])[0]);
      if (mayBeGlobal && globalReaders.get(name)?.() === value && !browserGlobals.has(name)) {
        if (!Object.hasOwn(window, name)) found.push({ path: name, name, value, cost: 0 });
      } else {
        const cost = HIDDEN_COST + (runs > 1 ? RERUN_COST : 0);
        found.push({ path: `hiddenVariable(${probe}, ${quoted(name)})`, name, value, cost });
      }
    }
  }
  return found;
}

/** @type {(owner: Variable, add: (suffix: string, name: string, value: unknown, cost: number) => void) => void} */
function listMembers({ value: object }, add) {
  if (object instanceof Map) {
    for (const [key, value] of object.entries().take(MAX_ELEMENTS)) {
      if (typeof key === "string") add(`.get(${quoted(key)})`, key, value, 1);
      else if (typeof key === "number") add(`.get(${key})`, "", value, INDEX_COST);
    }
  } else if (Array.isArray(object)) {
    add(".length", "", object.length, 1);
    for (let index = 0; index < Math.min(object.length, MAX_ELEMENTS); index++)
      add(`[${index}]`, "", object[index], INDEX_COST);
  } else {
    for (const name of (typeof object === "function" ? keys : getOwnPropertyNames)(object).slice(0, MAX_MEMBERS)) {
      // A getter is not called, since it could change the game.
      const value = getOwnPropertyDescriptor(object, name)?.value;
      if (NAME.test(name)) add(`.${name}`, name, value, 1);
      else add(`[${quoted(name)}]`, name, value, INDEX_COST);
    }
  }
}

/** @param {(variable: Variable) => void} visit gets each plain value, and each typed array once */
export function walkVariables(visit) {
  /** @type {Variable[][]} */
  const byCost = Array.from({ length: MAX_COST + 1 }, () => []);
  /** @type {Set<unknown>} */
  const seen = new Set([window, window.muniverse]);
  for (const root of roots()) byCost[root.cost].push(root);
  for (const variables of byCost) {
    for (const owner of variables) {
      const { path, value, cost } = owner;
      if (Object(value) !== value) visit(owner);
      else if (!seen.has(value) && seen.size < MAX_OBJECTS) {
        seen.add(value);
        // A revoked proxy, or a window of another origin, throws at any touch.
        ifReadable(() => {
          if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return visit(owner);
          if (value instanceof Node || getOwnPropertyDescriptor(value, "window")?.get) return;
          listMembers(owner, (suffix, name, member, step) => {
            if (member !== undefined)
              byCost[cost + step]?.push({ path: path + suffix, name, value: member, cost: cost + step, owner });
          });
        })();
      }
    }
  }
}

/** @param {Variable} variable Its name; or, where that says nothing, as in `score.value`, its owner's too. */
export const labelOf = ({ name, owner }) =>
  // A list of points is a shape, and not a score.
  /^_?(value|val|text|count|current|amount)$/i.test(name) || (!name && !/points|pts/i.test(owner?.name ?? ""))
    ? `${owner?.name ?? ""} ${name}`
    : name;
