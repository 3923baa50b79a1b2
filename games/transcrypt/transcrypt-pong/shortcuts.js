// A restart makes a new game on a new canvas, and keeps the compiled Fabric.js.

muniverse.restart = (options, tools) => {
  tools.clearTimersAndListeners();
  const canvas = Object.assign(document.createElement("canvas"), { id: "canvas" });
  document.getElementById("canvas_frame")?.replaceChildren(canvas);
  window.pong = { Game: pong.Game, game: pong.Game() };
  return muniverse.init(options, tools);
};
