// The sum of rewards against the step, with a line at the current one.

import { find, say } from "./dom.js";
import { counted, number } from "./format.js";

const [WIDTH, HEIGHT] = [2000, 100];

export const plot = find("plot", SVGSVGElement);

/**
 * Returns the function that moves the line.
 * @param {[number, number][]} scores
 * @param {number} steps
 */
export function drawPlot(scores, steps) {
  const lowest = scores.reduce((least, [, score]) => Math.min(least, score), 0);
  const highest = scores.reduce((most, [, score]) => Math.max(most, score), 0);
  const x = (/** @type {number} */ step) => Math.round((step / (steps || 1)) * WIDTH);
  const y = (/** @type {number} */ score) => HEIGHT * (1 - (score - lowest) / (highest - lowest || 1));
  let line = `M0 ${y(0)}`;
  // A column keeps only its extremes and its last value, so a spike shows however long the episode is.
  for (const [column, points] of Map.groupBy(scores, ([step]) => x(step))) {
    const heights = points.map(([, score]) => y(score));
    const [top, bottom] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
    line += `H${column}V${top}V${bottom}V${heights.at(-1)}`;
  }
  line += `H${WIDTH}`;
  plot.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  find("line", SVGPathElement).setAttribute("d", line);
  find("area", SVGPathElement).setAttribute("d", `${line}V${y(0)}Z`);
  say("highest", scores.length ? `Highest ${number(highest)}` : "No rewards");
  say("lowest", lowest < 0 ? `Lowest ${number(lowest)}` : "0");
  say("length", counted(steps, "step"));
  find("axes", SVGPathElement).setAttribute("d", `M0 0V${HEIGHT}M0 ${y(0)}H${WIDTH}`);
  return (/** @type {number} */ step) => find("playhead", SVGPathElement).setAttribute("d", `M${x(step)} 0V${HEIGHT}`);
}
