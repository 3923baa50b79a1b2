// Canvas contexts, set up so that their pixels can be read at any time.

import { replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { DrawingBuffers } from "./drawing-buffers.js";
import { skipOverdraw } from "./overdraw.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

export class CanvasContexts {
  /** @type {WeakMap<object, {kind: string, context: any}>} */
  #byCanvas = new WeakMap();
  drawingBuffers;

  /**
   * @param {Clock} clock
   * @param {Log} log
   */
  constructor(clock, log) {
    this.drawingBuffers = new DrawingBuffers(clock, log);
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
    skipOverdraw(realm);
  }
}
