import { isInk, screenImage } from "./screen-ink.js";

/** @typedef {{left: number, right: number, height: number, shape: string}} Glyph Its shape is 5×7 levels of ink. */

// The marks in a region, from the left.
/** @type {(image: ImageData, region: number[], ink: number[]) => Glyph[]} */
export const glyphsIn = (image, [x, y, width, height], ink) => {
  const glyphs = [];
  let [left, top, bottom] = [x, Infinity, -1];
  for (let right = x; right <= x + width; right++) {
    let isEmpty = true;
    for (let row = y; row < y + height && right < x + width; row++)
      if (isInk(image, right, row, ink))
        [isEmpty, top, bottom] = [false, Math.min(top, row), Math.max(bottom, row + 1)];
    if (!isEmpty) continue;
    if (left < right) {
      const levels = Array(35).fill(0);
      for (let down = 0; down < 21; down++) {
        for (let across = 0; across < 15; across++) {
          const [column, row] = [
            left + ((across + 0.5) * (right - left)) / 15,
            top + ((down + 0.5) * (bottom - top)) / 21,
          ];
          if (isInk(image, column | 0, row | 0, ink)) levels[5 * ((down / 3) | 0) + ((across / 3) | 0)]++;
        }
      }
      glyphs.push({ left, right, height: bottom - top, shape: levels.join("") });
    }
    [left, top, bottom] = [right + 1, Infinity, -1];
  }
  return glyphs;
};
/** @type {(one: string, other: string) => number} */
export const shapeDistance = (one, other) =>
  [...one].reduce((sum, level, at) => sum + Math.abs(Number(level) - Number(other[at])), 0);
// `shapes` are of 0 to 9.
/** @type {(region: number[], ink: number[], shapes: string[], image?: ImageData) => number} */
export const digitsOnScreen = (region, ink, shapes, image = screenImage()) => {
  const digits = glyphsIn(image, region, ink).map(({ shape }) => {
    const distances = shapes.map((known) => (known ? shapeDistance(shape, known) : Infinity));
    return Math.min(...distances) <= 50 ? distances.indexOf(Math.min(...distances)) : "?";
  });
  return Number(digits.join("") || NaN);
};
