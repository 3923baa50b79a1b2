// Each input changes the score by an amount of its own, so rewards show what the page received.
const game = { points: 0, ticks: 0, held: new Set(), x: 0, y: 0, luck: Math.random() };
const WORTH_OF_A_HELD_KEY = 0;

const earn = (...parts) => {
  game.points += 1 + [...parts.join(" ")].reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) % 97, 0);
};
onkeydown = onkeyup = ({ type, code, key, shiftKey, ctrlKey }) => {
  game.held[type === "keydown" ? "add" : "delete"](code);
  earn(type, code, key, shiftKey, ctrlKey);
};
onmousemove = onmousedown = onmouseup = onwheel = ({ type, x, y, button, shiftKey, deltaX, deltaY }) => {
  Object.assign(game, { x, y });
  earn(type, x, y, button, shiftKey, deltaX, deltaY);
};

// Whole, opaque pixels are the same on every machine.
const draw = () => {
  const pen = document.querySelector("canvas").getContext("2d");
  const fill = (color, ...box) => Object.assign(pen, { fillStyle: `rgb(${color})` }).fillRect(...box);
  fill([Math.floor(game.luck * 256), 40, 90], 0, 0, 48, 32);
  fill([250, game.points % 256, 0], 4 * (game.ticks % 12), 4, 4, 8);
  fill([0, 200, 255], Math.floor(game.x), Math.floor(game.y), 4, 4);
};
draw();
setInterval(() => {
  game.ticks++;
  game.points += WORTH_OF_A_HELD_KEY * game.held.size;
  draw();
}, 66);
