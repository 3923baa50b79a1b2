// Each example is one script that makes its own canvas and world. A restart runs it again, and keeps the compiled engine.

/** @type {Function | undefined} */
let runExample;

muniverse.restart = async (options, tools) => {
  runExample ??= new Function(await (await fetch(document.scripts[1].src)).text());
  tools.clearTimersAndListeners();
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  // The garbage collector is slow to free a canvas's pixels.
  canvas.width = 0;
  canvas.remove();
  runExample();
  return muniverse.init(options, tools);
};
