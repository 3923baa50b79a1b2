// Finds where a frame shows a number in one colour, and learns the shapes of its digits from frames of known numbers.

import { digitsOnScreen, glyphsIn, shapeDistance } from "../readers/screen-digits.js";
import { isInk } from "../readers/screen-ink.js";

/** @import { Glyph } from "../readers/screen-digits.js" */
/** @import { Place } from "./expressions.js" */
/** @typedef {{image: ImageData, text: string}} Sample */

const MAX_INKS = 24;
const MAX_MARKS = 400;
const MIN_HEIGHT = 5;
/** In heights of a digit: how far a number may reach from its first digit, and grow past those that were seen. */
const [REACH, GROWTH] = [9, 4];
const MIN_SHAPE_DISTANCE = 6;

/** @param {Sample[]} samples The commonest colours that every frame has, unlike each other. */
function inksOf(samples) {
  const counts = samples.map(({ image }) => {
    /** @type {Map<number, number>} */
    const count = new Map();
    for (const color of new Uint32Array(image.data.buffer)) count.set(color, (count.get(color) ?? 0) + 1);
    return count;
  });
  const common = [...counts[0]].filter(([color]) => counts.every((count) => count.has(color)));
  const inks = [
    [255, 255, 255],
    [0, 0, 0],
  ];
  for (const [color] of common.sort((a, b) => b[1] - a[1])) {
    const pixel = new ImageData(new Uint8ClampedArray(Uint32Array.of(color).buffer), 1);
    if (inks.length < MAX_INKS && !inks.some((ink) => isInk(pixel, 0, 0, ink)))
      inks.push([...pixel.data.subarray(0, 3)]);
  }
  return inks;
}

/** @type {(image: ImageData, ink: number[]) => {left: number, top: number, height: number}[]} Patches of a digit's size. */
function marksOf(image, ink) {
  const { width, height } = image;
  const isLeft = new Uint8Array(width * height);
  const marks = [];
  for (let at = 0; at < isLeft.length; at++) isLeft[at] = Number(isInk(image, at, 0, ink));
  for (let start = isLeft.indexOf(1); start >= 0; start = isLeft.indexOf(1, start)) {
    let [left, right, bottom] = [width, 0, 0];
    isLeft[start] = 0;
    for (const queue = [start]; queue.length > 0; ) {
      const at = Number(queue.pop());
      [left, right, bottom] = [
        Math.min(left, at % width),
        Math.max(right, at % width),
        Math.max(bottom, (at / width) | 0),
      ];
      for (const step of [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1])
        if (isLeft[at + step]) isLeft[queue[queue.push(at + step) - 1]] = 0;
    }
    const top = Math.floor(start / width);
    const tall = bottom + 1 - top;
    if (tall >= MIN_HEIGHT && tall <= height / 2 && right - left <= 1.5 * tall) marks.push({ left, top, height: tall });
  }
  return marks.slice(0, MAX_MARKS);
}

/** @type {(glyphs: Glyph[], length: number, height: number) => Glyph[][]} Each stretch that could be such a number. */
const runsOf = (glyphs, length, height) =>
  glyphs
    .map((_, start) => glyphs.slice(start, start + length))
    .filter((run) => run.length === length && run.every((each) => Math.abs(each.height - height) <= height / 5))
    .filter((run) => run.every((each, index) => index === 0 || each.left - run[index - 1].right <= height));

/** @type {(samples: Sample[], ink: number[], mark: {left: number, top: number, height: number}) => Place | undefined} */
function learnAt(samples, ink, { left, top, height }) {
  const { width, height: frameHeight } = samples[0].image;
  const margin = Math.ceil(height / 12);
  const [y, bottom] = [Math.max(top - margin, 0), Math.min(top + height + margin, frameHeight)];
  /** @type {(from: number, to: number) => number[]} */
  const between = (from, to) => [Math.max(from, 0), y, Math.min(to, width) - Math.max(from, 0), bottom - y];
  /** @type {Glyph[][][]} */
  const allRuns = [];
  for (const { image, text } of samples) {
    allRuns.push(
      runsOf(glyphsIn(image, between(left - REACH * height, left + REACH * height), ink), text.length, height),
    );
    if (allRuns.at(-1)?.length === 0) return undefined;
  }
  const first = allRuns[0].find((run) => run[0].left === left);
  // A number keeps its left end, its right end or its middle in place.
  for (const share of first ? [0, 1, 0.5] : []) {
    const anchor = (/** @type {Glyph[]} */ run) => run[0].left + share * (run[run.length - 1].right - run[0].left);
    const offset = (/** @type {Glyph[]} */ run) => Math.abs(anchor(run) - anchor(first ?? run));
    const runs = allRuns.map((each) => each.reduce((best, run) => (offset(run) < offset(best) ? run : best)));
    const shapes = Array(10).fill("");
    for (const [index, run] of runs.entries())
      for (const [place, { shape }] of run.entries()) shapes[Number(samples[index].text[place])] ||= shape;
    const known = shapes.filter(Boolean);
    const areDistinct = known.every((a, i) =>
      known.every((b, j) => i === j || shapeDistance(a, b) >= MIN_SHAPE_DISTANCE),
    );
    /** @type {(from: number, to: number) => boolean} */
    const readsAll = (from, to) =>
      samples.every(({ image, text }) => digitsOnScreen(between(from, to), ink, shapes, image) === Number(text));
    const [from, to] = [
      Math.min(...runs.map((run) => run[0].left)),
      Math.max(...runs.flat().map((each) => each.right)),
    ];
    if (runs.some((run) => offset(run) > height / 2) || !areDistinct || !readsAll(from, to)) continue;
    const growths = Array.from({ length: GROWTH * height + 1 }, (_, less) => GROWTH * height - less);
    const start = from - (growths.find((more) => readsAll(from - more, to)) ?? 0);
    const end = to + (growths.find((more) => readsAll(start, to + more)) ?? 0);
    const list = (/** @type {unknown[]} */ values) => `[${values.map((each) => JSON.stringify(each)).join(", ")}]`;
    return {
      expression: `digitsOnScreen(${[between(start, end), ink, shapes].map(list).join(", ")})`,
      kind: "picture",
      lacks: [...shapes.keys()].filter((digit) => !shapes[digit]).join(", "),
    };
  }
  return undefined;
}

/** @type {(samples: Sample[]) => Place[]} */
export function learnDigits(given) {
  const samples = given.filter(({ text }) => /^\d+$/.test(text)).sort((a, b) => b.text.length - a.text.length);
  // Any two marks that differ could be two digits.
  if (new Set(samples.map(({ text }) => text)).size < 3) return [];
  return inksOf(samples).flatMap((ink) =>
    marksOf(samples[0].image, ink).flatMap((mark) => learnAt(samples, ink, mark) ?? []),
  );
}
