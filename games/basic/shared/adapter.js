/** Stands in for the canvas, whose size is part of the rules, so that the real one can be as small as the viewport. */
window.shrunkCanvas = (scale) => {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const standIn = {
    width: canvas.width,
    height: canvas.height,
    getContext: canvas.getContext.bind(canvas),
    addEventListener: canvas.addEventListener.bind(canvas),
  };
  Object.assign(canvas, { width: innerWidth, height: innerHeight }).getContext("2d")?.scale(scale, scale);
  return standIn;
};

window.muniverse = {
  /** @param {{ serve?: string, frames?: number }} options */
  async init({ serve, frames = 1 }, tools) {
    if (serve) await tools.press(serve);
    for (let frame = 0; frame < frames; frame++) await tools.frame();
  },
  score: () => basicGame().score,
  done: () => basicGame().over,
  state: () => basicGame(),
};
