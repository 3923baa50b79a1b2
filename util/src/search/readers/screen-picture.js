import { isInk, screenImage } from "./screen-ink.js";

// A region at 8×8 points, `#` for the ink.
/** @type {(image: ImageData, region: number[], ink: number[]) => string} */
export const sketchOf = (image, [x, y, width, height], ink) =>
  Array.from({ length: 64 }, (_, at) =>
    isInk(image, x + (((at & 7) * width) >> 3), y + (((at >> 3) * height) >> 3), ink) ? "#" : ".",
  ).join("");
/** @type {(region: number[], ink: number[], sketch: string) => boolean} */
export const screenShows = (region, ink, sketch) =>
  [...sketchOf(screenImage(), region, ink)].filter((mark, at) => mark !== sketch[at]).length <= 2;
