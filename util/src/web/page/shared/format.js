// Numbers and times as people read them.

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 3, signDisplay: "negative" });
const SMALL_NUMBERS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, signDisplay: "negative" });

/** @param {number} value */
export function number(value) {
  // Below this, a sum is only the rounding of rewards that cancel out.
  const isSmall = Math.abs(value) < 0.1 && Math.abs(value) > 1e-12;
  return (isSmall ? SMALL_NUMBERS : NUMBERS).format(value);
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

/** @param {{done: boolean, truncated: boolean, finished: boolean, damage?: string | null}} episode */
export function ending({ done, truncated, finished, damage }) {
  if (damage) return "salvaged";
  if (done) return truncated ? "reached the limit" : "game over";
  return finished ? "stopped" : "unfinished";
}
