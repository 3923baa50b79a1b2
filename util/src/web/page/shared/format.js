// Numbers and times as people read them.

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 3, signDisplay: "negative" });

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} seconds */
export function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {{done: boolean, truncated: boolean, finished: boolean}} episode */
export function ending({ done, truncated, finished }) {
  if (done) return truncated ? "reached the limit" : "game over";
  return finished ? "stopped" : "unfinished";
}
