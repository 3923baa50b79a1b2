// Reading a game's options, and the text files that they can hold.

/** The user's mistake, which needs no stack trace. */
export class OptionError extends Error {}

/**
 * Checks a value, and returns it in the form that the game uses.
 * @template T
 * @typedef {(name: string, value: unknown) => T} Reader
 */

const MAX_TEXT = 1 << 20;
const MAX_QUOTE = 60;

/** @param {unknown} value */
export function quoted(value) {
  const text = JSON.stringify(value);
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…` : text;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} expected
 * @returns {never}
 */
export function refuse(name, value, expected) {
  throw new OptionError(`${name} is ${quoted(value)}, but must be ${expected}`);
}

/**
 * @template {Record<string, [Reader<unknown>, unknown]>} Table
 * @param {Record<string, unknown>} given
 * @param {Table} table each option's reader and default
 * @returns {{[Name in keyof Table]: ReturnType<Table[Name][0]>}}
 */
export function readOptions(given, table) {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined) {
    const known = Object.keys(table).join(", ") || "none";
    throw new OptionError(`there is no option ${quoted(unknown)}; this game has ${known}`);
  }
  const values = Object.entries(table).map(([name, [read, usual]]) => [name, read(name, given[name] ?? usual)]);
  return Object.fromEntries(values);
}

/** A file gives numbers as text. @param {unknown} value */
const toNumber = (value) => (typeof value === "number" ? value : /\d/.test(`${value}`) ? Number(`${value}`) : NaN);

/** @type {(least: number, most: number) => Reader<number>} */
export const whole = (least, most) => (name, value) => {
  const parsed = toNumber(value);
  const fits = Number.isInteger(parsed) && parsed >= least && parsed <= most;
  return fits ? parsed : refuse(name, value, `a whole number from ${least} to ${most}`);
};

/** @type {(least: number, most: number) => Reader<number>} */
export const number = (least, most) => (name, value) => {
  const parsed = toNumber(value);
  return parsed >= least && parsed <= most ? parsed : refuse(name, value, `a number from ${least} to ${most}`);
};

/** @type {(...words: string[]) => Reader<string>} */
export const oneOf =
  (...words) =>
  (name, value) =>
    words.find((word) => word === `${value}`.toLowerCase()) ?? refuse(name, value, words.join(" or "));

/** @type {Reader<boolean>} */
export function flag(name, value) {
  const word = `${value}`.toLowerCase();
  if (["true", "yes", "on", "1"].includes(word)) return true;
  return ["false", "no", "off", "0"].includes(word) ? false : refuse(name, value, "true or false");
}

/** @typedef {{text: string, number: number}} Line */

/**
 * The lines that are not blank, trimmed, of a text or of a list of its lines.
 * @type {Reader<Line[] | null>}
 */
export function lines(name, value) {
  if (value === null) return null;
  const whole = Array.isArray(value) ? value.join("\n") : value;
  if (typeof whole !== "string") return refuse(name, value, "a file's text");
  if (whole.length > MAX_TEXT) throw new OptionError(`${name} is over the limit of ${MAX_TEXT} characters`);
  const all = whole.split(/\r\n|\r|\n/).map((text, index) => ({ text: text.trim(), number: index + 1 }));
  return all.filter(({ text }) => text !== "");
}

/**
 * @param {string} name
 * @param {Line} line
 * @param {string} problem
 * @returns {never}
 */
export function refuseLine(name, line, problem) {
  throw new OptionError(`${name} line ${line.number}: ${problem}`);
}
