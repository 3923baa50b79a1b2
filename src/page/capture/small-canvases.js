// `draw_at_size`. A canvas that may be shown keeps its size but gets no pixels: the context that the game is given
// belongs to a hidden canvas of about the observation's size. At any use of a canvas that could tell, the host plays the
// episode again at full size.

import { replaceAccessor, replaceConstructor, replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { install2dScaling } from "./small-2d.js";
import { installGlScaling } from "./small-gl.js";

/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { Scaled } from "./small-2d.js" */

/**
 * @typedef {{width: number, height: number}} Size
 * @typedef {Scaled & {isGl: boolean}} Pair
 */

const WITH_SMALL_CANVAS = ["2d", "webgl", "webgl2", "experimental-webgl"];
/** Multisampling gives a pixel this many samples, at as many places across it and down it. */
const GL_SAMPLES = 4;
const nativeGetContext = globalThis.HTMLCanvasElement?.prototype.getContext;

export class SmallCanvases {
  /** @type {Size | null} The observation's size, if this episode is drawn at it. */
  size = null;
  /** @type {string | undefined} The first thing that the game has done that needs all its pixels. */
  needsFullSize;
  /** @type {WeakMap<object, Pair | undefined>} By the page's canvas, and by its context. */
  #pairs = new WeakMap();
  #isScaling = true;
  #viewport;
  /** @type {((pair: Pair) => void)[]} */
  #afterResize = [];

  /** @param {Size | null} viewport null if no episode of this page is drawn small */
  constructor(viewport) {
    this.#viewport = viewport;
  }

  /** @param {any} canvasOrContext */
  of(canvasOrContext) {
    return this.#isScaling ? this.#pairs.get(canvasOrContext) : undefined;
  }

  /**
   * While `work` runs, a context behaves as that of its small canvas.
   * @template T
   * @param {() => T} work
   */
  unscaled(work) {
    this.#isScaling = false;
    try {
      return work();
    } finally {
      this.#isScaling = true;
    }
  }

  /**
   * Notes that the game `does` something that needs the full size, if `target` is drawn small.
   * @param {unknown} target
   * @param {string} does
   */
  refuse(target, does) {
    if (this.of(target)) this.needsFullSize ??= does;
  }

  /** Gives the page's canvases their pictures, for a screenshot. */
  show() {
    if (!this.size) return;
    for (const canvas of document.getElementsByTagName("canvas")) {
      const small = this.of(canvas)?.small;
      if (!small?.width || !small.height) continue;
      const context = /** @type {CanvasRenderingContext2D} */ (nativeGetContext.call(canvas, "2d"));
      context.reset();
      context.drawImage(small, 0, 0, canvas.width, canvas.height);
    }
  }

  /** @param {Realm} realm in which nothing else has replaced a canvas's methods yet */
  install(realm) {
    if (!this.#viewport) return;
    const afterResize = [install2dScaling(realm, this), installGlScaling(realm, this)];
    if (realm === globalThis) this.#afterResize = afterResize;
    const canvases = this;
    const { prototype } = realm.HTMLCanvasElement;
    replaceMethod(
      prototype,
      "getContext",
      (native) =>
        function (name, options) {
          const pair = canvases.#pairFor(this, String(name));
          if (!pair) return native.call(this, name, options);
          const context = native.call(pair.small, name, pair.isGl ? { ...options, antialias: true } : options);
          if (!context || pair.context) return context;
          canvases.#pairs.set(context, Object.assign(pair, { context })).set(this, pair);
          canvases.#resize(this);
          return context;
        },
    );
    for (const side of ["width", "height"]) {
      replaceAccessor(prototype, side, ({ set }) => ({
        set(size) {
          set.call(this, size);
          canvases.#resize(this);
        },
      }));
    }
    for (const method of ["setAttribute", "removeAttribute"]) {
      replaceMethod(
        prototype,
        method,
        (native) =>
          function (...args) {
            native.apply(this, args);
            if (/^(width|height)$/i.test(args[0])) canvases.#resize(this);
          },
      );
    }
    for (const type of [realm.CanvasRenderingContext2D, realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
      replaceAccessor(type.prototype, "canvas", ({ get }) => ({
        get() {
          return canvases.of(this)?.canvas ?? get.call(this);
        },
      }));
    }
    watchMembers(prototype, ["toDataURL", "toBlob", "captureStream"], (canvas) =>
      this.refuse(canvas, "reads its pixels"),
    );
    watchMembers(realm, ["createImageBitmap"], (_, [source]) => this.refuse(source, "copies a canvas"));
    replaceConstructor(realm, "VideoFrame", (build, args) => {
      this.refuse(args[0], "copies a canvas");
      return build(args);
    });
  }

  /** @type {(canvas: HTMLCanvasElement, kind: string) => Pair | undefined} */
  #pairFor(canvas, kind) {
    if (!this.size || !WITH_SMALL_CANVAS.includes(kind) || this.#pairs.has(canvas)) return this.#pairs.get(canvas);
    const isGl = kind !== "2d";
    const fillsViewport = canvas.width === this.#viewport?.width && canvas.height === this.#viewport.height;
    if (canvas.ownerDocument === document && (isGl || canvas.isConnected || fillsViewport))
      return { canvas, small: document.createElement("canvas"), context: null, isGl, scaleX: 1, scaleY: 1 };
    this.#pairs.set(canvas, undefined);
    return undefined;
  }

  /** @param {HTMLCanvasElement} canvas */
  #resize(canvas) {
    const [pair, size, viewport] = [this.#pairs.get(canvas), this.size, this.#viewport];
    if (!pair || !size || !viewport) return;
    for (const side of /** @type {const} */ (["width", "height"])) {
      const full = canvas[side];
      // WebGL covers a sample or misses it, so samples must lie at most a pixel of the viewport apart.
      const wanted = Math.max(size[side], pair.isGl ? Math.ceil(viewport[side] / GL_SAMPLES) : 0);
      pair.small[side] = Math.min(full, Math.round(wanted * Math.max(1, full / viewport[side])));
    }
    pair.scaleX = pair.small.width / canvas.width || 1;
    pair.scaleY = pair.small.height / canvas.height || 1;
    this.#afterResize[Number(pair.isGl)](pair);
  }
}
