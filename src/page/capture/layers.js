// Works out how the browser would paint a page that shows only canvases.

import { selfAndAncestors } from "../support/ancestors.js";

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box in whole pixels of the viewport
 * @typedef {{box: Box, color: string} | {box: Box, canvas: HTMLCanvasElement, smooth: boolean}} Layer
 */

const TRANSPARENT = "rgba(0, 0, 0, 0)";
const MAX_QUOTED = 60;
/** Styles that we cannot reproduce unless they have these values. */
const PLAIN_STYLE = Object.entries({
  "background-image": "none",
  "border-radius": "0px",
  "border-width": "0px",
  "box-shadow": "none",
  "clip-path": "none",
  filter: "none",
  "mask-image": "none",
  "mix-blend-mode": "normal",
  opacity: "1",
  "outline-style": "none",
  rotate: "none",
  scale: "none",
});
const PLAIN_CANVAS_STYLE = [...PLAIN_STYLE, ...Object.entries({ padding: "0px", "object-fit": "fill" })];
const MOVE_OR_SCALE = /^(none|matrix\([\d.]+, 0, 0, [\d.]+, .*)$/;

/** Thrown when only a screenshot can show the page. Its message says why. */
export class NeedsScreenshot extends Error {}

/**
 * @param {Element} element
 * @returns {Box}
 */
export function boxOf(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [x, y] = [Math.round(left), Math.round(top)];
  return { x, y, width: Math.round(right) - x, height: Math.round(bottom) - y };
}

/** @type {(a: Box, b: Box) => Box} */
function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

/** @type {(a: Box, b: Box) => boolean} */
export const sameBox = (a, b) => a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function requirePlain(element, style) {
  const rules = element.localName === "canvas" ? PLAIN_CANVAS_STYLE : PLAIN_STYLE;
  let [unusual] = rules.find(([name, plain]) => style.getPropertyValue(name) !== plain) ?? [];
  if (!MOVE_OR_SCALE.test(style.transform)) unusual = "transform";
  if (Number(style.zIndex) < 0) unusual = "z-index";
  if (!unusual) return;
  // An image may be a data URL of any length.
  const value = style.getPropertyValue(unusual).slice(0, MAX_QUOTED);
  throw new NeedsScreenshot(`<${element.localName}> has ${unusual}: ${value}`);
}

/**
 * The backgrounds and canvases to paint over white, bottom first.
 * @param {Box} viewport
 * @returns {Layer[]}
 */
export function pageLayers(viewport) {
  const root = document.documentElement;
  // The body's background covers the viewport, unless the root has one of its own.
  const backdrop = getComputedStyle(root).backgroundColor === TRANSPARENT ? document.body : root;
  /** @type {Map<Element, {depths: number[], layers: Layer[]}>} In document order. */
  const painted = new Map();

  for (const canvas of document.getElementsByTagName("canvas")) {
    if (!canvas.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const box = boxOf(canvas);
    const shown = overlap(box, viewport);
    if (shown.width <= 0 || shown.height <= 0 || canvas.width === 0 || canvas.height === 0) continue;
    /** @type {number[]} */
    let depths = [];
    for (const element of selfAndAncestors(canvas).reverse()) {
      const style = getComputedStyle(element);
      const clips = element !== canvas && element !== root && element !== document.body && style.overflow !== "visible";
      if (clips && !sameBox(overlap(boxOf(element), shown), shown))
        throw new NeedsScreenshot(`<${element.localName}> cuts a canvas off`);
      const known = painted.get(element);
      if (known) {
        depths = known.depths;
        continue;
      }
      requirePlain(element, style);
      depths = stackingDepths(depths, style);
      /** @type {Layer[]} */
      const layers = [];
      const color = style.backgroundColor;
      if (color !== TRANSPARENT) layers.push({ box: element === backdrop ? viewport : boxOf(element), color });
      if (element === canvas) layers.push({ box, canvas, smooth: style.imageRendering === "auto" });
      painted.set(element, { depths, layers });
    }
  }
  if (painted.size === 0) throw new NeedsScreenshot("no canvas is visible");
  return [...painted.values()].sort((a, b) => compareDepths(a.depths, b.depths)).flatMap(({ layers }) => layers);
}

/**
 * An element's depth in each stacking context around it, outermost first, then 0 if it is in the
 * normal flow of the innermost, or 1 if it is positioned there.
 * @param {number[]} parent
 * @param {CSSStyleDeclaration} style
 */
function stackingDepths(parent, style) {
  const outer = parent.slice(0, -1);
  const { position, zIndex } = style;
  if (position === "static" && style.transform === "none") return parent.length > 0 ? parent : [0];
  return zIndex === "auto" || zIndex === "0" || position === "static"
    ? [...outer, 1]
    : [...outer, 1 + Number(zIndex), 0];
}

/** @type {(a: number[], b: number[]) => number} */
function compareDepths(a, b) {
  const differs = a.findIndex((depth, index) => depth !== b[index]);
  return differs < 0 ? 0 : a[differs] - (b[differs] ?? 0);
}
