// Skips the WebGL draws of frames that nobody sees. A step has several frames, and only the last is seen. While a
// frame draws, it is not known whether another will follow, so a context's calls are queued from its first draw on.
// If the next frame clears the canvas before anything has read it, the queued calls are made without the draws,
// which are nearly all the cost of WebGL in software.

import { describe } from "../support/describe.js";
import { replaceConstructor, replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Log } from "../support/log.js" */
/** @import { Method, Realm } from "../support/replace-builtins.js" */

/** @typedef {{native: Method, target: object, args: unknown[], isDraw: boolean}} Call */

export const DRAW = /^(multiD|d)raw(Range)?(Arrays|Elements)/;
/** Calls that can be queued: they return nothing, and read nothing but their arguments and the context's state. */
const DEFERRABLE = new RegExp(
  "^(uniform(Matrix)?\\d|vertexAttrib|(en|dis)able(VertexAttribArray)?$|blend|color|cull|depth|stencil|frontFace|" +
    "lineWidth|polygonOffset|scissor|viewport|useProgram|activeTexture|texParameter|flush|clear(Color|Depth|Stencil)?$|" +
    "buffer(Sub)?Data|bind(Buffer|Texture|VertexArray|Sampler))",
);
/** Queries whose answers no queued call can change. */
const NEEDS_NO_FLUSH = /^(get(Uniform|Attrib)Location|getContextAttributes|isContextLost)$/;
/** After these calls, a draw may do more than colour the canvas, or a clear may not clear all of it. */
const ENDS_DEFERRING = /^(begin(Query|TransformFeedback)|drawBuffers)/;
const NEED_PIXELS = [
  "toDataURL",
  "toBlob",
  "convertToBlob",
  "transferToImageBitmap",
  "captureStream",
  "setAttribute",
  "removeAttribute",
];
const RASTERIZER_DISCARD = 0x8c89;
const MAX_QUEUE_BYTES = 16 << 20;
const BYTES_PER_CALL = 128;
const ARRAY_KINDS = ["", "Float32", "Int8", "Int16", "Int32", "Uint8", "Uint16", "Uint32"];
/** @type {WeakSet<object>} The prototypes of `ARRAY_KINDS`. A subclass's `slice` may not copy (Node's `Buffer`). */
const plainArrays = new WeakSet();

export class DeferredCalls {
  /** Calls are queued only during a step or `init`, whose end makes all that are left. */
  #isOn = false;
  /** @type {WeakSet<object>} */
  #eligible = new WeakSet();
  /** @type {Map<any, {calls: Call[], bytes: number}>} A context is here only while it draws to its canvas. */
  #queues = new Map();
  #log;

  /** @param {Log} log */
  constructor(log) {
    this.#log = log;
  }

  /** @param {object} gl a context whose canvas is cleared in each frame that draws to it */
  allowDeferring(gl) {
    this.#eligible.add(gl);
  }

  begin() {
    this.#isOn = true;
  }

  end() {
    this.#isOn = false;
    this.#flushAll();
  }

  /** @param {object} gl a context whose canvas, if it has queued calls, is about to be cleared */
  dropDraws(gl) {
    this.#flush(gl, false);
  }

  /** @param {Realm} realm */
  install(realm) {
    // A worker has no steps, so it queues nothing.
    if (!realm.document) return;
    for (const kind of ARRAY_KINDS) plainArrays.add(Reflect.get(realm, `${kind}Array`).prototype);
    for (const { prototype } of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
      this.wrap(prototype, prototype, (gl) => gl);
    }
    /** @type {(target: unknown, args: unknown[]) => void} */
    const flushSource = (_, [source]) => this.#flushCanvas(source);
    for (const { prototype } of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
      watchMembers(prototype, ["drawImage", "createPattern"], flushSource);
    }
    watchMembers(realm, ["createImageBitmap"], flushSource);
    replaceConstructor(realm, "VideoFrame", (build, args) => {
      this.#flushCanvas(args[0]);
      return build(args);
    });
    for (const { prototype } of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) {
      watchMembers(prototype, NEED_PIXELS, (canvas) => this.#flushCanvas(canvas));
      for (const side of ["width", "height"]) {
        watchMembers(prototype, [side], (canvas, [size]) => size === canvas[side] || this.#flushCanvas(canvas));
      }
    }
  }

  /**
   * Takes over the methods of a context's prototype, or of one extension.
   * @param {object} owner
   * @param {object} prototype the object that lists the methods
   * @param {(target: any) => any} contextOf
   */
  wrap(owner, prototype, contextOf) {
    const deferred = this;
    // Keys that start with a capital are constants, which are slow to inspect.
    for (const name of Object.keys(prototype).filter((key) => key[0] >= "a" && !NEEDS_NO_FLUSH.test(key))) {
      if (typeof Object.getOwnPropertyDescriptor(prototype, name)?.value !== "function") continue;
      const [isDraw, isDeferrable, endsDeferring] = [DRAW, DEFERRABLE, ENDS_DEFERRING].map((kind) => kind.test(name));
      replaceMethod(
        owner,
        name,
        (native) =>
          function (...args) {
            const gl = contextOf(this);
            if (endsDeferring || (name === "enable" && args[0] === RASTERIZER_DISCARD)) deferred.#eligible.delete(gl);
            else if (isDraw || isDeferrable || (name === "bindFramebuffer" && args[1] === null)) {
              if (deferred.#add(gl, { native, target: this, args, isDraw })) return undefined;
            }
            // A `tex...` call may read another context's canvas into a texture.
            if (name.startsWith("tex")) deferred.#flushAll();
            else deferred.#flush(gl, true);
            return native.apply(this, args);
          },
      );
    }
  }

  /**
   * @param {any} gl
   * @param {Call} call
   * @returns {boolean} false if the call has to be made now
   */
  #add(gl, call) {
    let queue = this.#queues.get(gl);
    if (!queue) {
      if (!call.isDraw || !this.#isOn || !this.#eligible.has(gl) || gl.getParameter(gl.FRAMEBUFFER_BINDING))
        return false;
      queue = { calls: [], bytes: 0 };
      this.#queues.set(gl, queue);
    }
    const bytes = copyArrays(call, MAX_QUEUE_BYTES - queue.bytes, "TEXTURE_3D" in gl);
    if (bytes === null) return false;
    queue.bytes += bytes + BYTES_PER_CALL;
    queue.calls.push(call);
    return true;
  }

  /** @param {unknown} canvas */
  #flushCanvas(canvas) {
    if (this.#queues.size === 0) return;
    for (const gl of this.#queues.keys()) if (gl.canvas === canvas) this.#flush(gl, true);
  }

  #flushAll() {
    for (const gl of this.#queues.keys()) this.#flush(gl, true);
  }

  /**
   * @param {object} gl
   * @param {boolean} withDraws
   */
  #flush(gl, withDraws) {
    const queue = this.#queues.get(gl);
    if (!queue) return;
    this.#queues.delete(gl);
    for (const { native, target, args, isDraw } of queue.calls) {
      try {
        if (withDraws || !isDraw) native.apply(target, args);
      } catch (error) {
        // An argument had the wrong type. From now on the page gets such an error at once, as it expects.
        this.#eligible.delete(gl);
        this.#log.add(`uncaught: ${describe(error)}`, "uncaught");
      }
    }
  }
}

/**
 * The page may change an array as soon as the call has returned, so the call gets a copy of the part that it uses.
 * @param {Call} call
 * @param {number} room in bytes
 * @param {boolean} isWebGl2 WebGL 2's calls may take a range after an array
 * @returns {number | null} the bytes copied; null if the call cannot be kept
 */
function copyArrays({ native, args }, room, isWebGl2) {
  if (room < 0 || args.length < native.length) return null;
  const index = args.findIndex((arg) => typeof arg === "object" && arg !== null && !isHandle(arg));
  if (index < 0) return 0;
  const array = /** @type {Float32Array} */ (args[index]);
  if (!plainArrays.has(Object.getPrototypeOf(array))) return null;
  const after = /** @type {number[]} */ (args.slice(index + 1));
  const isWhole = after.length === (native.name === "bufferData" ? 1 : 0);
  const hasRange = isWebGl2 && after.length === 2 && /^(uniform|bufferSub)/.test(native.name);
  const [start, length] = hasRange ? after : [0, array.length];
  const fits = after.every(Number.isInteger) && start >= 0 && length > 0 && start + length <= array.length;
  const bytes = length * (array.BYTES_PER_ELEMENT ?? 8);
  if (!(isWhole || hasRange) || !fits || bytes > room) return null;
  args[index] = array.slice(start, start + length);
  if (hasRange) args.length = index + 1;
  return bytes;
}

/** @param {any} value */
function isHandle(value) {
  return value[Symbol.toStringTag]?.startsWith("WebGL");
}
