// Every WebGL drawing buffer is preserved, so that it can be read whenever we like. A page that did
// not ask for that expects each frame to start blank, so we clear before the frame's first drawing.

import { replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { DeferredCalls, DRAW } from "./deferred-gl.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const DRAW_CALLS = [
  ...["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "drawRangeElements"],
  ...["blitFramebuffer", "clearBufferfv", "clearBufferiv", "clearBufferuiv", "clearBufferfi"],
];
/** These tell how long the browser took to compile or draw. */
const REAL_TIME_EXTENSION = /^(KHR_parallel_shader_compile|EXT_disjoint_timer_query)/i;
const WRITE_MASKS = { colorMask: 0x4000, depthMask: 0x100, stencilMask: 0x400, stencilMaskSeparate: 0x400 };
/** NONE; PACK_ROW_LENGTH, _SKIP_ROWS, _SKIP_PIXELS and _ALIGNMENT; PIXEL_PACK_BUFFER. */
const READ_SETTINGS = [0, 0x0d02, 0x0d03, 0x0d04, 0x0d05, 0x88eb];

/**
 * @typedef {object} DrawingBuffer
 * @property {number} drawnInFrame
 * @property {number} used the buffers that the page has ever drawn to, as a mask for `clear`
 * @property {number} masked the buffers whose write masks may make the page's own `clear` incomplete
 */

export class DrawingBuffers {
  deferred;
  #frame = 0;
  /** @type {WeakMap<object, DrawingBuffer>} */
  #buffers = new WeakMap();
  /** @type {WeakSet<object>} */
  #customReaders = new WeakSet();

  /**
   * @param {Clock} clock a clock that already has its phase for animation frame callbacks
   * @param {Log} log
   */
  constructor(clock, log) {
    this.deferred = new DeferredCalls(log);
    clock.onFrame(() => {
      this.endFrame();
      return [];
    });
    clock.onSave(() => () => this.endFrame());
  }

  endFrame() {
    this.#frame++;
  }

  /**
   * Whether `readPixels` gives what is shown: the page has not changed how it packs or where it reads.
   * @param {WebGLRenderingContext} gl
   */
  canReadPixels(gl) {
    return !this.#customReaders.has(gl) && !gl.isContextLost();
  }

  /** @param {WebGLRenderingContext} gl */
  clearEachFrame(gl) {
    this.#buffers.set(gl, { drawnInFrame: this.#frame, used: gl.COLOR_BUFFER_BIT, masked: 0 });
    this.deferred.allowDeferring(gl);
  }

  /** @param {Realm} realm */
  install(realm) {
    const buffers = this;
    /** @type {WeakSet<object>} */
    const seenExtensions = new WeakSet();
    this.deferred.install(realm);
    for (const { prototype } of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
      watchMembers(prototype, DRAW_CALLS, (gl) => this.#beforeDrawing(gl, 0));
      watchMembers(prototype, ["clear"], (gl, [mask]) => this.#beforeDrawing(gl, mask));
      watchMembers(prototype, ["enable"], (gl, [test]) => {
        const buffer = this.#buffers.get(gl);
        if (buffer && test === gl.DEPTH_TEST) buffer.used |= gl.DEPTH_BUFFER_BIT;
        if (buffer && test === gl.STENCIL_TEST) buffer.used |= gl.STENCIL_BUFFER_BIT;
      });
      for (const [name, bit] of Object.entries(WRITE_MASKS)) {
        watchMembers(prototype, [name], (gl, masks) => {
          const buffer = this.#buffers.get(gl);
          if (buffer && (name.startsWith("stencil") || !masks.every(Boolean))) buffer.masked |= bit;
        });
      }
      watchMembers(prototype, ["pixelStorei", "bindBuffer", "readBuffer"], (gl, [first]) => {
        if (READ_SETTINGS.includes(first)) this.#customReaders.add(gl);
      });
      replaceMethod(
        prototype,
        "getExtension",
        (native) =>
          function (name) {
            if (REAL_TIME_EXTENSION.test(name)) return null;
            const extension = native.call(this, name);
            if (!extension || seenExtensions.has(extension)) return extension;
            seenExtensions.add(extension);
            const members = Object.getPrototypeOf(extension);
            buffers.deferred.wrap(extension, members, () => this);
            const draws = Object.keys(members).filter((key) => DRAW.test(key));
            watchMembers(extension, draws, () => buffers.#beforeDrawing(this, 0));
            return extension;
          },
      );
    }
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} clearing the mask of the `clear` that the page is about to call, or 0 for any other call
   */
  #beforeDrawing(gl, clearing) {
    const buffer = this.#buffers.get(gl);
    if (!buffer || buffer.drawnInFrame === this.#frame) return;
    this.deferred.dropDraws(gl);
    if (gl.isContextLost() || gl.getParameter(gl.FRAMEBUFFER_BINDING)) return;
    buffer.drawnInFrame = this.#frame;
    const stale = gl.isEnabled(gl.SCISSOR_TEST) ? buffer.used : buffer.used & ~(clearing & ~buffer.masked);
    if (stale) clearAsBrowser(gl, stale);
  }
}

/**
 * Clears to the initial values, and leaves the context's state as it was.
 * @param {any} gl
 * @param {number} mask
 */
function clearAsBrowser(gl, mask) {
  /** @type {[number, string, number, ...unknown[]][]} A buffer, a setter, its parameter and its initial value. */
  const settings = [
    [gl.COLOR_BUFFER_BIT, "clearColor", gl.COLOR_CLEAR_VALUE, 0, 0, 0, 0],
    [gl.COLOR_BUFFER_BIT, "colorMask", gl.COLOR_WRITEMASK, true, true, true, true],
    [gl.DEPTH_BUFFER_BIT, "clearDepth", gl.DEPTH_CLEAR_VALUE, 1],
    [gl.DEPTH_BUFFER_BIT, "depthMask", gl.DEPTH_WRITEMASK, true],
    [gl.STENCIL_BUFFER_BIT, "clearStencil", gl.STENCIL_CLEAR_VALUE, 0],
    [gl.STENCIL_BUFFER_BIT, "stencilMask", gl.STENCIL_WRITEMASK, 0xff],
  ];
  const changed = settings.filter(([buffer]) => buffer & mask);
  const saved = changed.map(([, , parameter]) => gl.getParameter(parameter));
  const scissored = gl.isEnabled(gl.SCISSOR_TEST);
  for (const [, setter, , ...initial] of changed) gl[setter](...initial);
  gl.disable(gl.SCISSOR_TEST);
  gl.clear(mask);
  if (scissored) gl.enable(gl.SCISSOR_TEST);
  for (const [index, [, setter]] of changed.entries())
    gl[setter](...(saved[index].length ? saved[index] : [saved[index]]));
}

/**
 * Reads the drawing buffer as RGBA, bottom row first, and leaves the context's state as it was.
 * @param {any} gl
 * @param {Uint8Array} pixels
 */
export function readDrawingBuffer(gl, pixels) {
  const target = gl.READ_FRAMEBUFFER ?? gl.FRAMEBUFFER;
  const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING);
  if (framebuffer) gl.bindFramebuffer(target, null);
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (framebuffer) gl.bindFramebuffer(target, framebuffer);
}
