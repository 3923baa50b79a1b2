// Canvas contexts, set up so that their pixels can be read at any time.

import { replaceMethod, watchMembers } from "./patch.js";
import { DrawingBuffers } from "./webgl.js";

/** @import { Clock } from "./clock.js" */
/** @import { Realm } from "./patch.js" */

export class Contexts {
  /** @type {WeakMap<object, {kind: string, context: any}>} */
  #byCanvas = new WeakMap();
  drawingBuffers;

  /** @param {Clock} clock */
  constructor(clock) {
    this.drawingBuffers = new DrawingBuffers(clock);
  }

  /** @param {object} canvas */
  of(canvas) {
    return this.#byCanvas.get(canvas);
  }

  /** @param {Realm} realm */
  install(realm) {
    const contexts = this;
    this.drawingBuffers.install(realm);
    replaceMethod(
      realm.HTMLCanvasElement.prototype,
      "getContext",
      (native) =>
        function (name, options) {
          const readable = { ...options, willReadFrequently: true, preserveDrawingBuffer: true, desynchronized: false };
          const context = native.call(this, name, readable);
          if (context && !contexts.of(this)) {
            const kind = String(name).includes("webgl") ? "webgl" : name;
            contexts.#byCanvas.set(this, { kind, context });
            if (kind === "webgl" && !options?.preserveDrawingBuffer) contexts.drawingBuffers.clearEachFrame(context);
          }
          return context;
        },
    );
    watchMembers(realm.HTMLCanvasElement.prototype, ["transferControlToOffscreen"], (canvas) => {
      this.#byCanvas.set(canvas, { kind: "offscreen", context: null });
    });
    skipCoveredDrawing(realm);
  }
}

/**
 * Chrome records 2D drawing and paints it when it is read, but forgets the record at a full
 * `clearRect`. Clearing before an opaque full `fillRect` leaves the same pixels, so frames that
 * nobody observes are never painted.
 * @param {Realm} realm
 */
function skipCoveredDrawing(realm) {
  const { prototype } = realm.CanvasRenderingContext2D;
  const { clearRect } = prototype;
  /** @type {WeakSet<object>} A clip's soft edge would show the clearing. */
  const everClipped = new WeakSet();
  watchMembers(prototype, ["clip"], (pen) => everClipped.add(pen));

  /** @param {CanvasRenderingContext2D} pen */
  const paintsOpaquely = (pen) =>
    typeof pen.fillStyle === "string" &&
    pen.fillStyle.startsWith("#") &&
    pen.globalAlpha === 1 &&
    pen.globalCompositeOperation === "source-over" &&
    pen.filter === "none" &&
    !everClipped.has(pen) &&
    pen.getTransform().isIdentity;

  replaceMethod(
    prototype,
    "fillRect",
    (native) =>
      function (x, y, width, height) {
        if (x === 0 && y === 0 && Number.isFinite(width + height)) {
          const covers = width >= this.canvas.width && height >= this.canvas.height;
          if (covers && paintsOpaquely(this)) clearRect.call(this, 0, 0, width, height);
        }
        native.call(this, x, y, width, height);
      },
  );
}
