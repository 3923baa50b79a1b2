// The board fills the screen, so that a 3 × 3 grid of clicks meets its cells.

import { BLUE, box, GREEN, label, MUTED, PANEL, RED } from "../families/classic/paint.js";

/** @import { Pen } from "../families/classic/paint.js" */
/** @import { TicTacToe } from "./rules.js" */

export const SCREEN = { width: 240, height: 240 };
const SIDE = SCREEN.width / 3;

/** @param {number} along */
const third = (along) => Math.max(0, Math.min(2, Math.floor(along / SIDE)));

/** @type {(x: number, y: number) => number} */
export const cellAt = (x, y) => 3 * third(y) + third(x);

/** @type {(pen: Pen, game: TicTacToe) => void} */
export const draw = (pen, { board, mistake, done }) => {
  for (const [cell, isMarked] of board.entries()) {
    const [x, y] = [((cell % 3) + 0.5) * SIDE, (Math.floor(cell / 3) + 0.5) * SIDE];
    box(pen, cell === mistake ? "#5a2730" : PANEL, [x - 36, y - 36, 72, 72], 12);
    if (!isMarked) {
      label(pen, MUTED, `${cell + 1}`, x, y, 16);
      continue;
    }
    const strokeStyle = cell === mistake ? RED : done && mistake === null ? GREEN : BLUE;
    Object.assign(pen, { strokeStyle, lineWidth: 10, lineCap: "round" });
    pen.beginPath();
    for (const lean of [-18, 18]) {
      pen.moveTo(x - lean, y - 18);
      pen.lineTo(x + lean, y + 18);
    }
    pen.stroke();
  }
};
