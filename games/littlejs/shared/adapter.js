/** Runs the example from `shorts` that the page has loaded, on a canvas as large as the viewport. */
window.startShort = (unitPixels, renderer) => {
  setCanvasFixedSize(vec2(innerWidth, innerHeight));
  setCameraScale(unitPixels);
  setTileDefaultBleed(0.5);
  setSoundEnable(false);
  glSetAntialias(false);
  setGLEnable(renderer === "webgl");
  return engineInit(gameInit, window.gameUpdate, null, window.gameRender, null, ["examples/shorts/tiles.png"]);
};

window.motionOf = ({ pos, velocity }) => ({ x: pos.x, y: pos.y, vx: velocity.x, vy: velocity.y });
