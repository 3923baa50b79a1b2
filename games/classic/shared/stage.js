// Puts a game on the page: its canvas, keys, clicks and options.

import { OptionError } from "./options.js";
import { box, NIGHT } from "./paint.js";

/**
 * @template {ClassicGame} Game
 * @param {object} parts
 * @param {{width: number, height: number}} parts.screen the size that `draw` and `onClick` assume
 * @param {(options: Record<string, unknown>) => Game} parts.create
 * @param {(game: Game, code: string) => void} parts.onKey
 * @param {(game: Game, x: number, y: number) => void} parts.onClick
 * @param {(pen: CanvasRenderingContext2D, game: Game) => void} parts.draw
 */
export function stage({ screen: { width, height }, create, onKey, onClick, draw }) {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  const zoom = Math.min(innerWidth / width, innerHeight / height);
  canvas.width = Math.round(width * zoom * devicePixelRatio);
  canvas.height = Math.round(height * zoom * devicePixelRatio);
  canvas.style.cssText = `display: block; margin: auto; width: ${Math.round(width * zoom)}px`;
  document.body.style.cssText = `margin: 0; overflow: hidden; background: ${NIGHT}; color: white`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(canvas.width / width, canvas.height / height);

  /** @type {Game} */
  let game;
  let lastOptions = {};
  let isStale = false;

  function redraw() {
    isStale = false;
    box(pen, NIGHT, [0, 0, width, height]);
    draw(pen, game);
  }

  /** @param {Record<string, unknown>} options */
  function start(options) {
    try {
      game = create(options);
    } catch (error) {
      if (error instanceof OptionError) return error.message;
      throw error;
    }
    lastOptions = options;
    redraw();
  }

  /** @param {() => void} input */
  function respond(input) {
    if (game.done) return;
    input();
    // Once for all the events of a step. An animation frame would miss a step that is shorter than a frame.
    if (!isStale) setTimeout(redraw);
    isStale = true;
  }

  addEventListener("keydown", (event) => {
    const [code, { ctrlKey, metaKey }] = [event.code.replace(/^Numpad(?=\d)/, "Digit"), event];
    // A person who holds a key a little too long does not mean it twice. An agent does.
    if (event.repeat && !window.muniverse && !code.startsWith("Arrow")) return;
    if (event.key === "Enter" && game.done) start(lastOptions);
    else if (!ctrlKey && !metaKey) respond(() => onKey(game, code));
  });
  canvas.addEventListener("mousedown", ({ button, clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    if (button === 0) respond(() => onClick(game, (clientX - left) / zoom, (clientY - top) / zoom));
  });
  window.classic = {
    start,
    get game() {
      return game;
    },
  };
  // Under μniverse, the adapter starts the game.
  const problem = window.muniverse ? undefined : start(optionsInQuery());
  if (problem) canvas.replaceWith(problem);
}

function optionsInQuery() {
  const given = [...new URLSearchParams(location.search)];
  return Object.fromEntries(given.map(([name, text]) => [name, text.startsWith("{") ? JSON.parse(text) : text]));
}
