// Makes a small canvas's WebGL context take the coordinates of the full-size canvas that it stands for. The game's own
// framebuffers keep their size.

import { replaceAccessor, replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { Scaled, Scaling } from "./small-2d.js" */

/** Each box's setter, and its name for `getParameter`. */
const BOXES = { viewport: 0x0ba2, scissor: 0x0c10 };
const READERS = ["readPixels", "copyTexImage2D", "copyTexSubImage2D", "copyTexSubImage3D"];
const UPLOADERS = ["texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"];
const SHADER_IN_PIXELS = /gl_(FragCoord|PointSize)/;

/**
 * @param {Realm} realm
 * @param {Scaling} scaling
 * @returns {(pair: Scaled) => void} what to do once a canvas has been resized
 */
export function installGlScaling(realm, scaling) {
  /** @type {WeakMap<Scaled, Record<number, Int32Array>>} The boxes as the game has set them. */
  const given = new WeakMap();
  /** @type {Map<unknown, any>} */
  const natives = new Map();

  /** @param {Scaled} pair */
  const boxesOf = (pair) => {
    if (!given.has(pair)) {
      const whole = Int32Array.of(0, 0, pair.canvas.width, pair.canvas.height);
      given.set(pair, { [BOXES.viewport]: whole, [BOXES.scissor]: whole });
    }
    return /** @type {Record<number, Int32Array>} */ (given.get(pair));
  };
  /** @param {Scaled} pair */
  const setBoxes = (pair) => {
    const gl = pair.context;
    const native = natives.get(gl[Symbol.toStringTag]);
    const { scaleX, scaleY } = native.getParameter.call(gl, gl.FRAMEBUFFER_BINDING) ? { scaleX: 1, scaleY: 1 } : pair;
    for (const [name, key] of Object.entries(BOXES)) {
      const [x, y, width, height] = boxesOf(pair)[key];
      const [left, bottom] = [Math.round(x * scaleX), Math.round(y * scaleY)];
      const [right, top] = [Math.round((x + width) * scaleX), Math.round((y + height) * scaleY)];
      Reflect.apply(native[name], gl, [left, bottom, right - left, top - bottom]);
    }
  };

  for (const { prototype } of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
    const { getParameter, viewport, scissor } = prototype;
    natives.set(Reflect.get(prototype, Symbol.toStringTag), { getParameter, viewport, scissor });
    for (const name of ["viewport", "scissor", "bindFramebuffer", "deleteFramebuffer"]) {
      const key = Reflect.get(BOXES, name);
      replaceMethod(
        prototype,
        name,
        (native) =>
          function (...args) {
            const pair = scaling.of(this);
            if (pair && key && args[2] >= 0 && args[3] >= 0) boxesOf(pair)[key] = Int32Array.from(args);
            else native.apply(this, args);
            if (pair) setBoxes(pair);
          },
      );
    }
    replaceMethod(
      prototype,
      "getParameter",
      (native) =>
        function (key) {
          const pair = scaling.of(this);
          return (pair && boxesOf(pair)[key]?.slice()) ?? native.call(this, key);
        },
    );
    for (const [name, side] of /** @type {const} */ ([
      ["drawingBufferWidth", "width"],
      ["drawingBufferHeight", "height"],
    ])) {
      replaceAccessor(prototype, name, ({ get }) => ({
        get() {
          return scaling.of(this)?.canvas[side] ?? get.call(this);
        },
      }));
    }
    /** @type {(gl: any, binding: number) => boolean} */
    const usesCanvas = (gl, binding) => !getParameter.call(gl, binding);
    const reading = (/** @type {any} */ gl) => gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING;
    watchMembers(prototype, READERS, (gl) => usesCanvas(gl, reading(gl)) && scaling.refuse(gl, "reads its pixels"));
    watchMembers(prototype, ["blitFramebuffer"], (gl) => {
      if (usesCanvas(gl, reading(gl)) || usesCanvas(gl, gl.FRAMEBUFFER_BINDING))
        scaling.refuse(gl, "copies a framebuffer");
    });
    watchMembers(prototype, UPLOADERS, (_, args) => scaling.refuse(args.at(-1), "copies a canvas"));
    watchMembers(prototype, ["shaderSource"], (gl, [, source]) => {
      if (SHADER_IN_PIXELS.test(source)) scaling.refuse(gl, "has a shader that counts in pixels");
    });
  }
  return setBoxes;
}
