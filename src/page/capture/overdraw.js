// Chrome records 2D drawing and paints it when it is read, but forgets the record at a full `clearRect`. Clearing
// before an opaque full `fillRect` leaves the same pixels, so frames that nobody observes are never painted.

import { replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { SmallCanvases } from "./small-canvases.js" */

/** @type {WeakSet<object>} Contexts that have used `clip`, whose soft edge would show the added `clearRect`. */
const everClipped = new WeakSet();
/** @type {WeakMap<object, string[]>} The colours of each gradient whose shape reaches every point. */
const colorsOf = new WeakMap();
/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let colorReader;

/**
 * @param {Realm} realm
 * @param {SmallCanvases} small
 */
export function skipOverdraw(realm, small) {
  const { prototype } = realm.CanvasRenderingContext2D;
  const { clearRect } = prototype;
  watchMembers(prototype, ["clip"], (context) => everClipped.add(context));
  watchGradients(realm);
  replaceMethod(
    prototype,
    "fillRect",
    (native) =>
      function (x, y, width, height) {
        if (x === 0 && y === 0 && Number.isFinite(width + height)) {
          const covers = width >= this.canvas.width && height >= this.canvas.height;
          if (covers && paintsOpaquely(this) && isUntransformed(this, small)) clearRect.call(this, 0, 0, width, height);
        }
        native.call(this, x, y, width, height);
      },
  );
}

/** @param {Realm} realm */
function watchGradients(realm) {
  /** @type {Record<string, (...args: number[]) => boolean>} The margins allow for Chrome's rounding. */
  const reachesEverywhere = {
    createLinearGradient: (x0, y0, x1, y1) => Math.hypot(x1 - x0, y1 - y0) > 1,
    createRadialGradient: (x0, y0, r0, x1, y1, r1) => Math.hypot(x1 - x0, y1 - y0) + 1 < 0.9 * Math.abs(r1 - r0),
  };
  for (const [name, fillsPlane] of Object.entries(reachesEverywhere)) {
    replaceMethod(
      realm.CanvasRenderingContext2D.prototype,
      name,
      (native) =>
        function (...args) {
          const gradient = native.apply(this, args);
          if (args.every((arg) => typeof arg === "number" && Math.abs(arg) < 1e6) && fillsPlane(...args)) {
            colorsOf.set(gradient, []);
          }
          return gradient;
        },
    );
  }
  watchMembers(realm.CanvasGradient.prototype, ["addColorStop"], (gradient, [at, color]) => {
    if (at >= 0 && at <= 1 && typeof color === "string") colorsOf.get(gradient)?.push(color);
    else colorsOf.delete(gradient);
  });
}

/** @param {CanvasRenderingContext2D} context */
function paintsOpaquely(context) {
  return (
    isOpaque(context.fillStyle) &&
    context.globalAlpha === 1 &&
    context.globalCompositeOperation === "source-over" &&
    context.filter === "none" &&
    !everClipped.has(context)
  );
}

/** @type {(context: CanvasRenderingContext2D, small: SmallCanvases) => boolean} */
function isUntransformed(context, small) {
  const pair = small.of(context);
  if (!pair) return context.getTransform().isIdentity;
  const { a, b, c, d, e, f } = small.unscaled(() => context.getTransform());
  return (
    Math.fround(a) === Math.fround(pair.scaleX) && Math.fround(d) === Math.fround(pair.scaleY) && !(b || c || e || f)
  );
}

/** @param {CanvasRenderingContext2D["fillStyle"]} style as read from a context: `#` starts only opaque colours */
function isOpaque(style) {
  if (typeof style === "string") return style.startsWith("#");
  const colors = colorsOf.get(style) ?? [];
  return colors.length > 0 && colors.every(isOpaqueColor);
}

/** @param {string} color */
function isOpaqueColor(color) {
  colorReader ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  colorReader.fillStyle = "transparent";
  colorReader.fillStyle = color;
  return colorReader.fillStyle.startsWith("#");
}
