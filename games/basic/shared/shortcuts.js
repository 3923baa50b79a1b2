// Each game is one script, which keeps all its state in its own variables. A restart runs it again, in a function.

const findCanvas = () => /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
/** @type {{width: number, height: number} | undefined} */
let sizeInPage;
/** @type {Function | undefined} */
let runScript;

const shrink = shrunkCanvas;
window.shrunkCanvas = (scale) => {
  sizeInPage ??= { width: findCanvas().width, height: findCanvas().height };
  return shrink(scale);
};

muniverse.restart = (options, tools) => {
  tools.clearTimersAndListeners();
  const canvas = findCanvas();
  Object.assign(canvas, sizeInPage ?? { width: canvas.width });
  runScript ??= new Function(document.scripts[0].text);
  runScript();
  return muniverse.init(options, tools);
};
