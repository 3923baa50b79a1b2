// Canvas contexts, set up so that their pixels can be read at any time.

import { replaceMethod } from "../support/replace-builtins.js";
import { DrawingBuffers } from "./drawing-buffers.js";
import { skipOverdraw } from "./overdraw.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { SmallCanvases } from "./small-canvases.js" */

export class CanvasContexts {
  /** @type {WeakSet<object>} The offscreen canvases that a canvas in the page shows. */
  shownOffscreen = new WeakSet();
  /** @type {WeakMap<object, {kind: string, context: any}>} */
  #byCanvas = new WeakMap();
  drawingBuffers;
  small;

  /**
   * @param {Clock} clock
   * @param {Log} log
   * @param {SmallCanvases} small
   */
  constructor(clock, log, small) {
    this.small = small;
    this.drawingBuffers = new DrawingBuffers(clock, log);
  }

  /** @param {object} canvas */
  of(canvas) {
    return this.#byCanvas.get(canvas);
  }

  /** @param {Realm} realm a window or a worker */
  install(realm) {
    this.small.install(realm);
    this.drawingBuffers.install(realm);
    this.#watch(realm.HTMLCanvasElement?.prototype, () => true);
    this.#watch(realm.OffscreenCanvas.prototype, (canvas) => this.shownOffscreen.has(canvas));
    if (realm.document) skipOverdraw(realm, this.small);
  }

  /**
   * @param {object | undefined} prototype
   * @param {(canvas: object) => boolean} isShown
   */
  #watch(prototype, isShown) {
    const contexts = this;
    replaceMethod(
      prototype,
      "getContext",
      (native) =>
        function (name, options) {
          if (!isShown(this)) return native.call(this, name, options);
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
  }
}
