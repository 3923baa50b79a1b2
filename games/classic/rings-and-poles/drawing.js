// Where the rings and poles are on the screen, and how they look.

import { box, GOLD, GREEN, header, LIGHT, label, MUTED, NIGHT, PANEL, RED, SLATE } from "../families/classic/paint.js";
import { POLES } from "./rules.js";

/** @import { Pen } from "../families/classic/paint.js" */
/** @import { Pole, RingsAndPoles } from "./rules.js" */

export const SCREEN = { width: 360, height: 240 };
export const TRAY_TOP = 210;
const COLUMN = SCREEN.width / POLES.length;
const POLE_TOP = 42;
const FLOOR = 186;

/** @param {Pole} pole */
const middleOf = (pole) => (POLES.indexOf(pole) + 0.5) * COLUMN;

/** @param {number} x */
export const poleAt = (x) => POLES[Math.max(0, Math.min(POLES.length - 1, Math.floor(x / COLUMN)))];

/** @type {(game: RingsAndPoles, ring: number) => [x: number, y: number, width: number, height: number]} */
export const placeOf = (game, ring) => {
  const pole = game.poleOf(ring);
  if (!pole) return [SCREEN.width / 2 + (ring - 1 - game.rings / 2) * 38 + 2, TRAY_TOP + 5, 34, 20];
  const width = 36 + (72 * (ring - 1)) / (game.rings - 1);
  const height = Math.min(24, Math.floor(135 / game.rings));
  return [middleOf(pole) - width / 2, FLOOR - (game.poles[pole].indexOf(ring) + 1) * height, width, height - 1];
};

/** @type {(game: RingsAndPoles) => [string, string]} */
const message = ({ score, truncated, selected, lastEvent: { type, ring, pole, to } }) => {
  if (score) return [GREEN, "Solved!"];
  if (truncated) return [RED, "Out of actions"];
  if (selected) return [GOLD, `Ring ${selected}: choose a pole`];
  return type.includes("Failed") ? [RED, `Ring ${ring} cannot go to ${pole ?? to}`] : [LIGHT, "Bring every ring to C"];
};

/** @type {(pen: Pen, game: RingsAndPoles) => void} */
export const draw = (pen, game) => {
  header(pen, SCREEN.width, message(game), `Actions ${game.actions}`);
  box(pen, PANEL, [0, TRAY_TOP, SCREEN.width, SCREEN.height - TRAY_TOP]);
  for (const pole of POLES) {
    const [x, isGoal] = [middleOf(pole), pole === "C"];
    box(pen, SLATE, [x - 4, POLE_TOP, 8, FLOOR - POLE_TOP + 4], 4);
    box(pen, isGoal ? "#23694f" : SLATE, [x - 56, FLOOR, 112, 18], 5);
    label(pen, LIGHT, pole, x, FLOOR + 9, 12);
  }
  for (let ring = 1; ring <= game.rings; ring++) {
    const [x, y, width, height] = placeOf(game, ring);
    if (ring === game.selected) box(pen, LIGHT, [x - 3, y - 2, width + 6, height + 4], height);
    box(pen, `hsl(${(ring - 1) * (290 / game.rings)} 85% 66%)`, [x, y, width, height], height);
    label(pen, NIGHT, `${ring}`, x + width / 2, y + height / 2, 11);
  }
  const isTrayEmpty = POLES.flatMap((pole) => game.poles[pole]).length === game.rings;
  const hint = game.done ? "Enter: again" : "Choose a ring, then a pole";
  if (isTrayEmpty) label(pen, MUTED, hint, SCREEN.width / 2, (TRAY_TOP + SCREEN.height) / 2, 11);
};
