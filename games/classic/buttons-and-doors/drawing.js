// What the player sees, and dimly, what it saw before.

import { Layout } from "../families/classic/grid.js";
import { BLUE, box, disc, GOLD, GREEN, header, LIGHT, label, NIGHT, RED } from "../families/classic/paint.js";
import { isButton, isDoor } from "./level.js";

/** @import { Position } from "../families/classic/grid.js" */
/** @import { Pen } from "../families/classic/paint.js" */
/** @import { ButtonsAndDoors } from "./rules.js" */

/** Levels come in every shape, so the screen takes the window's. */
export const SCREEN = (() => {
  const zoom = Math.max(1, Math.min(innerWidth / 456, innerHeight / 200));
  return { width: innerWidth / zoom, height: innerHeight / zoom };
})();
const MIN_LETTERED_CELL = 12;

/** @type {(game: ButtonsAndDoors) => [string, string]} */
const message = ({ score, truncated, level }) => {
  if (score) return [GREEN, `Door ${level.target} is open!`];
  return truncated ? [RED, "Out of steps"] : [LIGHT, `Open door ${level.target}`];
};

/** @type {(pen: Pen, game: ButtonsAndDoors, layout: Layout, position: Position, isOpen: boolean) => void} */
const drawCell = (pen, game, layout, position, isOpen) => {
  const [cell, { cell: size }, [x, y]] = [game.cellAt(position), layout, layout.centre(position)];
  const floor = (position[0] + position[1]) % 2 ? "#d9d2c0" : "#e4decd";
  box(pen, cell === "#" ? "#56627d" : floor, layout.square(position));
  if (cell === "#") box(pen, "#697693", layout.square(position, size / 8));
  if (isButton(cell)) {
    disc(pen, "#8f2d3b", x, y + size * 0.04, size * 0.4);
    disc(pen, RED, x, y - size * 0.02, size * 0.36);
  } else if (isDoor(cell)) {
    box(pen, cell === game.level.target ? GOLD : "#c98a55", layout.square(position), size / 8);
    if (isOpen) box(pen, GREEN, layout.square(position, size / 8), size / 8);
  } else return;
  if (size >= MIN_LETTERED_CELL) label(pen, NIGHT, cell, x, y - size * 0.03, size / 2);
};

/** @type {(pen: Pen, game: ButtonsAndDoors) => void} */
export const draw = (pen, game) => {
  const layout = new Layout(game.level.grid, SCREEN);
  header(pen, SCREEN.width, message(game), `Steps ${game.steps}`);
  const visible = new Set(game.visible.map(String));
  game.memory.forEach((cells, row) => {
    cells.forEach((wasOpen, column) => {
      drawCell(pen, game, layout, [row, column], Boolean(wasOpen));
      if (!visible.has(`${row},${column}`)) box(pen, `${NIGHT}b0`, layout.square([row, column]));
    });
  });
  // Smaller than a button, which must show from under it.
  const [x, y] = layout.centre(game.pos);
  disc(pen, NIGHT, x, y, layout.cell * 0.3);
  disc(pen, BLUE, x, y, layout.cell * 0.24);
  for (const side of [-1, 1]) disc(pen, NIGHT, x + side * layout.cell * 0.09, y - layout.cell * 0.04, layout.cell / 22);
};
