// Reads frames straight from a page's canvases, which is far quicker than a screenshot.

import { DeltaEncoder } from "./delta.js";
import { readDrawingBuffer } from "./drawing-buffers.js";
import { boxOf, NeedsScreenshot, pageLayers, sameBox } from "./layers.js";

/** @import { Log } from "../support/log.js" */
/** @import { Stopwatch } from "../support/stopwatch.js" */
/** @import { CanvasContexts } from "./contexts.js" */
/** @import { PixelOrder } from "./delta.js" */
/** @import { Layer } from "./layers.js" */
/** @import { StyleChanges } from "./style-changes.js" */

/**
 * @typedef {{width: number, height: number, capture: "page" | "canvases" | "firstCanvas", jpegQuality: number | null,
 *   deltaCode: string}} CaptureConfig
 * @typedef {{frame: "screenshot" | "delta" | "bottomUpDelta" | "jpeg", payload?: Uint8Array}} Frame
 */

/** The page's `copyTo` waits for the clock. */
const copyFrameTo = VideoFrame.prototype.copyTo;

export class Capture {
  #config;
  #contexts;
  #log;
  #stylesMayHaveChanged;
  #isStill;
  #stopwatch;
  #viewport;
  /** Of the frames that are sent. */
  #size;
  /** @type {Layer[] | null} */
  #layers = null;
  #encoder;
  /** @type {CanvasRenderingContext2D | undefined} */
  #scratch;
  #framesRead = 0;
  /** A top canvas that was not opaque may only have been blank, so reading it alone is retried at growing intervals. */
  #retryTopCanvasAt = 0;
  #explainedScreenshots = false;

  /**
   * @param {CaptureConfig} config
   * @param {{contexts: CanvasContexts, log: Log, styleChanges: StyleChanges, stopwatch: Stopwatch}} runtime
   */
  constructor(config, { contexts, log, styleChanges, stopwatch }) {
    this.#stopwatch = stopwatch;
    this.#stylesMayHaveChanged = styleChanges.makeChangeCheck();
    this.#isStill = styleChanges.makeStillCheck();
    this.#config = config;
    this.#contexts = contexts;
    this.#log = log;
    this.#size = contexts.small.size ?? config;
    this.#encoder = new DeltaEncoder(this.#size.width * this.#size.height, config.deltaCode);
    this.#viewport = { x: 0, y: 0, width: config.width, height: config.height };
  }

  /** @returns {Promise<Frame>} */
  async frame() {
    const frame = await this.#fromLayers((layers) => this.#encode(layers));
    this.#stopwatch.lap("coding");
    return frame ?? { frame: "screenshot" };
  }

  /** Reads the pixels and drops them. Returns false if the page needs a screenshot. */
  async rehearse() {
    return Boolean(
      await this.#fromLayers((layers) => this.#readTopCanvas(layers) ?? this.#read2d(this.#composite(layers))),
    );
  }

  /**
   * @template T
   * @param {(layers: Layer[]) => Promise<T>} read
   */
  async #fromLayers(read) {
    if (this.#config.capture === "page") return null;
    try {
      const layers = this.#currentLayers();
      for (const layer of layers) if ("canvas" in layer) this.#checkReadable(layer.canvas);
      return await read(layers);
    } catch (/** @type {any} */ error) {
      if (!(error instanceof NeedsScreenshot) && error.name !== "SecurityError") throw error;
      if (!this.#explainedScreenshots)
        this.#log.add(`slow: frames need screenshots, because ${error.message}`, "slowFrames");
      this.#explainedScreenshots = true;
      // Drawing an unreadable canvas has tainted the scratch canvas too.
      this.#scratch = undefined;
      return null;
    }
  }

  /** @param {HTMLCanvasElement} canvas */
  #checkReadable(canvas) {
    const { kind, context } = this.#contexts.of(canvas) ?? {};
    // `drawImage` would convert the canvas's colours, and the browser's compositor does not.
    const colorSpace = kind === "2d" ? context.getContextAttributes().colorSpace : context?.drawingBufferColorSpace;
    if (colorSpace && colorSpace !== "srgb") throw new NeedsScreenshot(`a canvas has the colour space ${colorSpace}`);
  }

  #currentLayers() {
    if (this.#isStill() && this.#layers) return this.#layers;
    /** @type {(layer: Layer) => boolean} */
    const hasMoved = (layer) => "canvas" in layer && !sameBox(boxOf(layer.canvas), layer.box);
    if (this.#stylesMayHaveChanged() || this.#layers?.some(hasMoved)) this.#layers = null;
    this.#layers ??= this.#config.capture === "canvases" ? pageLayers(this.#viewport) : this.#firstCanvasLayers();
    return this.#layers;
  }

  /** @returns {Layer[]} */
  #firstCanvasLayers() {
    const canvas = document.querySelector("canvas");
    if (!canvas?.width || !canvas.height) throw new NeedsScreenshot("there is no canvas");
    const box = this.#viewport;
    const backgrounds = [document.documentElement, document.body, canvas].map(
      (element) => getComputedStyle(element).backgroundColor,
    );
    return [...backgrounds.map((color) => ({ box, color })), { box, canvas, smooth: true }];
  }

  /**
   * @param {Layer[]} layers
   * @returns {Promise<Frame>}
   */
  async #encode(layers) {
    const { jpegQuality } = this.#config;
    if (jpegQuality !== null) {
      const url = this.#composite(layers).toDataURL("image/jpeg", jpegQuality / 100);
      return { frame: "jpeg", payload: new TextEncoder().encode(url.slice(url.indexOf(",") + 1)) };
    }
    let order = await this.#readTopCanvas(layers);
    let payload = order && this.#encoder.encode(order);
    if (!order || !payload) {
      if (order) this.#retryTopCanvasAt = 4 * this.#framesRead;
      order = await this.#read2d(this.#composite(layers));
      payload = this.#encoder.encode(order);
      // The browser blends such pixels with the page, but copies them as they are.
      if (!payload) throw new NeedsScreenshot("a canvas with alpha: false has pixels that are not opaque");
    }
    return { frame: order.bottomUp ? "bottomUpDelta" : "delta", payload };
  }

  /**
   * The top canvas's own pixels, if it fills the viewport unscaled. They are the frame if all are opaque.
   * @param {Layer[]} layers
   * @returns {Promise<PixelOrder> | null}
   */
  #readTopCanvas(layers) {
    const top = layers[layers.length - 1];
    if (++this.#framesRead < this.#retryTopCanvasAt || !("canvas" in top) || !sameBox(top.box, this.#viewport))
      return null;
    const { kind, context } = this.#contexts.of(top.canvas) ?? {};
    const drawn = this.#drawnFor(top.canvas);
    if (drawn.width !== this.#size.width || drawn.height !== this.#size.height) return null;
    if (kind === "2d") return this.#read2d(drawn);
    if (kind !== "webgl" || !this.#contexts.drawingBuffers.canReadPixels(context)) return null;
    this.#contexts.small.unscaled(() => readDrawingBuffer(context, this.#encoder.pixels));
    // The GPU process does the drawing, and only this read waits for it.
    this.#stopwatch.lap("drawing");
    return Promise.resolve({ bottomUp: true, blueFirst: false });
  }

  /**
   * A `VideoFrame` hands over the canvas's memory as it is, ten times as fast as `getImageData` converts it.
   * @param {HTMLCanvasElement} canvas
   * @returns {Promise<PixelOrder>}
   */
  async #read2d(canvas) {
    const frame = new VideoFrame(canvas, { timestamp: 0 });
    this.#stopwatch.lap("drawing");
    try {
      await copyFrameTo.call(frame, this.#encoder.pixels);
      this.#stopwatch.lap("readback");
      return { bottomUp: false, blueFirst: frame.format === "BGRA" || frame.format === "BGRX" };
    } finally {
      frame.close();
    }
  }

  /** @param {HTMLCanvasElement} canvas */
  #drawnFor(canvas) {
    return this.#contexts.small.of(canvas)?.small ?? canvas;
  }

  /** @param {Layer[]} layers */
  #composite(layers) {
    const { width, height } = this.#size;
    this.#scratch ??= /** @type {CanvasRenderingContext2D} */ (
      Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")
    );
    const scratch = this.#scratch;
    scratch.fillStyle = "#ffffff";
    scratch.fillRect(0, 0, width, height);
    const [scaleX, scaleY] = [width / this.#viewport.width, height / this.#viewport.height];
    for (const layer of layers) {
      const { x, y, width, height } = layer.box;
      const box = { x: x * scaleX, y: y * scaleY, width: width * scaleX, height: height * scaleY };
      if ("color" in layer) {
        scratch.fillStyle = layer.color;
        scratch.fillRect(box.x, box.y, box.width, box.height);
        continue;
      }
      scratch.imageSmoothingEnabled = layer.smooth || this.#contexts.small.size !== null;
      // Scale as the browser does: averaged over area when shrinking, and bilinear when growing.
      scratch.imageSmoothingQuality = "medium";
      scratch.drawImage(this.#drawnFor(layer.canvas), box.x, box.y, box.width, box.height);
    }
    return scratch.canvas;
  }
}
