// Makes a small canvas's 2D context take the coordinates of the full-size canvas that it stands for.

import { replaceAccessor, replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {{canvas: HTMLCanvasElement, small: HTMLCanvasElement, context: any, scaleX: number, scaleY: number}} Scaled
 * @typedef {{of: (target: unknown) => Scaled | undefined, refuse: (target: unknown, does: string) => void}} Scaling
 */

/** Their answers, or their effects, are in the canvas's own pixels. */
const IN_PIXELS = {
  getImageData: "reads its pixels",
  putImageData: "writes single pixels",
  getTransform: "reads its transform",
  isPointInPath: "tests points against paths",
  isPointInStroke: "tests points against paths",
};
/** Such a size depends on the canvas's place in the document, and the small one has none. */
const RELATIVE_FONT = /\d(em|ex|ch|%)|larger|smaller/;

/**
 * @param {Realm} realm
 * @param {Scaling} scaling
 * @returns {(pair: Scaled) => void} what to do once a canvas has been resized
 */
export function install2dScaling(realm, scaling) {
  const { prototype } = realm.CanvasRenderingContext2D;
  const { setTransform, transform } = prototype;
  const setSmoothing = Object.getOwnPropertyDescriptor(prototype, "imageSmoothingQuality")?.set;
  /** @param {Scaled} pair */
  const setUp = ({ context, scaleX, scaleY }) => {
    setTransform.call(context, { a: scaleX, d: scaleY });
    // This quality averages over area, so an image's thin lines survive.
    setSmoothing?.call(context, "medium");
  };
  for (const name of ["reset", "resetTransform"]) {
    replaceMethod(
      prototype,
      name,
      (native) =>
        function () {
          native.call(this);
          const pair = scaling.of(this);
          if (pair) setUp(pair);
        },
    );
  }
  replaceMethod(
    prototype,
    "setTransform",
    (native) =>
      function (...args) {
        const pair = scaling.of(this);
        if (!pair) return native.apply(this, args);
        const matrix = args.length < 6 ? numbersOf(DOMMatrix.fromMatrix(args[0])) : args;
        if (!matrix.every((number) => Number.isFinite(Number(number)))) return;
        setUp(pair);
        Reflect.apply(transform, this, matrix);
      },
  );
  for (const name of ["imageSmoothingEnabled", "imageSmoothingQuality"]) {
    replaceAccessor(prototype, name, ({ set }) => ({
      set(value) {
        if (!scaling.of(this)) set.call(this, value);
      },
    }));
  }
  // Transforms do not apply to shadows.
  for (const [name, across, down] of /** @type {const} */ ([
    ["shadowOffsetX", 1, 0],
    ["shadowOffsetY", 0, 1],
    ["shadowBlur", 0.5, 0.5],
  ])) {
    const scaleOf = (/** @type {unknown} */ context) => {
      const pair = scaling.of(context);
      return pair ? across * pair.scaleX + down * pair.scaleY : 1;
    };
    replaceAccessor(prototype, name, ({ get, set }) => ({
      get() {
        return get.call(this) / scaleOf(this);
      },
      set(value) {
        set.call(this, value * scaleOf(this));
      },
    }));
  }
  for (const [name, does] of Object.entries(IN_PIXELS)) {
    watchMembers(prototype, [name], (context) => scaling.refuse(context, does));
  }
  watchMembers(
    prototype,
    ["filter"],
    (context, [filter]) => /px|url/.test(filter) && scaling.refuse(context, "uses a filter"),
  );
  watchMembers(
    prototype,
    ["font"],
    (context, [font]) => RELATIVE_FONT.test(font) && scaling.refuse(context, "uses a relative font size"),
  );
  for (const type of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    watchMembers(type.prototype, ["createPattern"], (_, [source]) => scaling.refuse(source, "copies a canvas"));
    replaceMethod(
      type.prototype,
      "drawImage",
      (native) =>
        function (...args) {
          const source = scaling.of(args[0]);
          if (source && !scaling.of(this)) scaling.refuse(args[0], "copies a canvas");
          native.apply(this, source ? fromSmallCanvas(source, args.slice(1)) : args);
        },
    );
  }
  return setUp;
}

/** @param {DOMMatrix} matrix */
const numbersOf = ({ a, b, c, d, e, f }) => [a, b, c, d, e, f];

/** @type {(source: Scaled, numbers: number[]) => unknown[]} The arguments of `drawImage`. */
function fromSmallCanvas({ canvas, small, scaleX, scaleY }, numbers) {
  const whole = [canvas.width, canvas.height];
  const [x, y, width, height, ...target] =
    numbers.length >= 8 ? numbers : [0, 0, ...whole, ...numbers, ...(numbers.length === 2 ? whole : [])];
  return [small, x * scaleX, y * scaleY, width * scaleX, height * scaleY, ...target];
}
