// Reads frames straight from a page's canvases, which is far quicker than a screenshot.

import { DeltaEncoder } from "./delta.js";
import { NeedsScreenshot, pageLayers, sameBox } from "./layers.js";
import { readDrawingBuffer } from "./webgl.js";

/** @import { Contexts } from "./contexts.js" */
/** @import { Layer } from "./layers.js" */
/** @import { Log } from "./log.js" */

/**
 * @typedef {{width: number, height: number, capture: "page" | "canvases" | "firstCanvas", jpegQuality: number | null}} CaptureConfig
 * @typedef {{frame: "screenshot" | "delta" | "jpeg", payload?: Uint8Array}} Frame
 * @typedef {{pixels: Int32Array, bottomUp: boolean}} Pixels
 */

export class Capture {
  #config;
  #contexts;
  #log;
  #viewport;
  /** @type {DeltaEncoder | undefined} */
  #encoder;
  /** @type {CanvasRenderingContext2D | undefined} */
  #sheet;
  /** @type {Uint8Array | undefined} */
  #glPixels;
  /** @type {any} The last 2D read, kept only to be freed. */
  #readBuffer;
  #seenTransparency = false;
  #explainedScreenshots = false;

  /**
   * @param {CaptureConfig} config
   * @param {Contexts} contexts
   * @param {Log} log
   */
  constructor(config, contexts, log) {
    this.#config = config;
    this.#contexts = contexts;
    this.#log = log;
    this.#viewport = { x: 0, y: 0, width: config.width, height: config.height };
  }

  /** @returns {Frame} */
  frame() {
    return this.#fromLayers((layers) => this.#encode(layers)) ?? { frame: "screenshot" };
  }

  /** Reads the pixels and drops them. Returns false if the page needs a screenshot. */
  rehearse() {
    return Boolean(this.#fromLayers((layers) => this.#readAlone(layers) ?? this.#read2d(this.#composite(layers))));
  }

  /**
   * @template T
   * @param {(layers: Layer[]) => T} read
   */
  #fromLayers(read) {
    if (this.#config.capture === "page") return null;
    try {
      const layers = this.#config.capture === "canvases" ? pageLayers(this.#viewport) : this.#firstCanvasLayers();
      if (layers.some((layer) => "canvas" in layer && this.#contexts.of(layer.canvas)?.kind === "offscreen")) {
        throw new NeedsScreenshot("a canvas is drawn off screen");
      }
      return read(layers);
    } catch (/** @type {any} */ error) {
      if (!(error instanceof NeedsScreenshot) && error.name !== "SecurityError") throw error;
      if (!this.#explainedScreenshots) this.#log.add(`slow: frames need screenshots, because ${error.message}`);
      this.#explainedScreenshots = true;
      // A canvas that could not be read has made the sheet unreadable too.
      this.#sheet = undefined;
      return null;
    }
  }

  /** @returns {Layer[]} */
  #firstCanvasLayers() {
    const canvas = document.querySelector("canvas");
    if (!canvas?.width || !canvas.height) throw new NeedsScreenshot("there is no canvas");
    const box = this.#viewport;
    const backgrounds = [document.documentElement, document.body, canvas].map((element) => getComputedStyle(element).backgroundColor);
    return [...backgrounds.map((color) => ({ box, color })), { box, canvas, smooth: true }];
  }

  /**
   * @param {Layer[]} layers
   * @returns {Frame}
   */
  #encode(layers) {
    const { width, height, jpegQuality } = this.#config;
    if (jpegQuality !== null) {
      const url = this.#composite(layers).canvas.toDataURL("image/jpeg", jpegQuality / 100);
      return { frame: "jpeg", payload: new TextEncoder().encode(url.slice(url.indexOf(",") + 1)) };
    }
    this.#encoder ??= new DeltaEncoder(width, height);
    const alone = this.#readAlone(layers);
    let payload = alone && this.#encoder.encode(alone.pixels, alone.bottomUp);
    if (!payload) {
      this.#seenTransparency ||= Boolean(alone);
      payload = this.#encoder.encode(this.#read2d(this.#composite(layers)).pixels, false);
    }
    return { frame: "delta", payload: /** @type {Uint8Array} */ (payload) };
  }

  /**
   * The top canvas's own pixels, if it fills the viewport unscaled. They are the frame if all are opaque.
   * @param {Layer[]} layers
   * @returns {Pixels | null}
   */
  #readAlone(layers) {
    const top = layers[layers.length - 1];
    if (this.#seenTransparency || !("canvas" in top) || !sameBox(top.box, this.#viewport)) return null;
    const { width, height } = this.#viewport;
    const { kind, context } = this.#contexts.of(top.canvas) ?? {};
    if (top.canvas.width !== width || top.canvas.height !== height) return null;
    if (kind === "2d") return this.#read2d(context);
    if (kind !== "webgl" || context.isContextLost() || !this.#contexts.drawingBuffers.readsPlainly(context)) return null;
    this.#glPixels ??= new Uint8Array(4 * width * height);
    readDrawingBuffer(context, this.#glPixels);
    return { pixels: new Int32Array(this.#glPixels.buffer), bottomUp: true };
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @returns {Pixels}
   */
  #read2d(pen) {
    // Freed now, its memory serves the next read; left to the collector, each read faults in new pages.
    this.#readBuffer?.transfer(0);
    this.#readBuffer = pen.getImageData(0, 0, this.#viewport.width, this.#viewport.height, { colorSpace: "srgb" }).data.buffer;
    return { pixels: new Int32Array(this.#readBuffer), bottomUp: false };
  }

  /** @param {Layer[]} layers */
  #composite(layers) {
    const { width, height } = this.#viewport;
    this.#sheet ??= /** @type {CanvasRenderingContext2D} */ (
      Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")
    );
    const sheet = this.#sheet;
    sheet.fillStyle = "#ffffff";
    sheet.fillRect(0, 0, width, height);
    for (const layer of layers) {
      const { box } = layer;
      if ("color" in layer) {
        sheet.fillStyle = layer.color;
        sheet.fillRect(box.x, box.y, box.width, box.height);
        continue;
      }
      sheet.imageSmoothingEnabled = layer.smooth;
      // As the browser does: averaged over area when shrinking, and bilinear when growing.
      sheet.imageSmoothingQuality = "medium";
      sheet.drawImage(layer.canvas, box.x, box.y, box.width, box.height);
    }
    return sheet;
  }
}
