// Canvases that hand their drawing to an `OffscreenCanvas`. The browser would show its picture whenever a real frame
// happened to find one. So the two stay apart, and the picture is copied across at the end of each step.

import { replaceMethod } from "../support/replace-builtins.js";

/** @import { CanvasContexts } from "../capture/contexts.js" */
/** @import { Clock } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { Ports } from "./ports.js" */

export class OffscreenCanvases {
  /** @type {MessagePort[]} One for each canvas in the page, to wherever its offscreen canvas is now. */
  #screens = [];
  #clock;
  #ports;
  #contexts;

  /**
   * @param {Clock} clock
   * @param {Ports} ports
   * @param {CanvasContexts} contexts
   */
  constructor(clock, ports, contexts) {
    this.#clock = clock;
    this.#ports = ports;
    this.#contexts = contexts;
    ports.onEscorted = (canvas, port) => this.#answerWithPictures(canvas, port);
  }

  /** @param {Realm} realm a window, whose `MessageChannel` has been replaced */
  install(realm) {
    const canvases = this;
    const { DOMException, MessageChannel, OffscreenCanvas } = realm;
    replaceMethod(
      realm.HTMLCanvasElement.prototype,
      "transferControlToOffscreen",
      () =>
        function () {
          if (canvases.#contexts.of(this))
            throw new DOMException("Cannot transfer control from a canvas that has a context.", "InvalidStateError");
          const [offscreen, { port1, port2 }] = [new OffscreenCanvas(this.width, this.height), new MessageChannel()];
          const screen = this.getContext("2d");
          port1.onmessage = ({ data }) => showPicture(screen, data);
          canvases.#screens.push(port1);
          canvases.#answerWithPictures(offscreen, port2);
          return offscreen;
        },
    );
  }

  /** Returns whether there are any. They are on their canvases once the event loop has caught up. */
  requestPictures() {
    for (const screen of this.#screens) screen.postMessage(null);
    return this.#screens.length > 0;
  }

  /**
   * @param {OffscreenCanvas} canvas
   * @param {MessagePort} port
   */
  #answerWithPictures(canvas, port) {
    this.#ports.escorts.set(canvas, port);
    this.#contexts.shownOffscreen.add(canvas);
    /** @type {OffscreenCanvasRenderingContext2D | null} */
    let copy = null;
    port.onmessage = () => {
      const { width, height } = canvas;
      if (width === 0 || height === 0) return;
      copy ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
      Object.assign(copy.canvas, { width, height });
      copy.drawImage(canvas, 0, 0);
      const picture = copy.canvas.transferToImageBitmap();
      port.postMessage(picture, [picture]);
      // A worker that draws without animation frames has no others.
      if (this.#clock.frameRate === 0) this.#contexts.drawingBuffers.endFrame();
    };
  }
}

/**
 * @param {CanvasRenderingContext2D} screen
 * @param {ImageBitmap} picture
 */
function showPicture(screen, picture) {
  const { width, height } = picture;
  if (screen.canvas.width !== width || screen.canvas.height !== height) Object.assign(screen.canvas, { width, height });
  screen.clearRect(0, 0, width, height);
  screen.drawImage(picture, 0, 0);
  picture.close();
}
