const SCALE = 0.4;

/** The renderer sets the transform anew for each sprite, so that is where the picture shrinks. */
function shrink() {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const setTransform = context.setTransform.bind(context);
  Object.assign(canvas, { width: innerWidth, height: innerHeight });
  Object.assign(context, {
    setTransform: (/** @type {number[]} */ ...matrix) => setTransform(new DOMMatrix(matrix.map((n) => n * SCALE))),
  });
}

window.muniverse = {
  async init(_options, tools) {
    await tools.until(phaserStars);
    shrink();
    await tools.frame();
  },
  score: () => phaserStars().score,
  done: () => phaserStars().stars.length === 0,
  state: () => phaserStars(),
};
