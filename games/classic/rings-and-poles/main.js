import { stage } from "../families/classic/stage.js";
import { draw, placeOf, poleAt, SCREEN, TRAY_TOP } from "./drawing.js";
import { POLES, RingsAndPoles } from "./rules.js";

/** @type {(game: RingsAndPoles, x: number, y: number) => number | undefined} */
const ringAt = (game, x, y) =>
  Array.from({ length: game.rings }, (_, index) => index + 1).find((ring) => {
    const [left, top, width, height] = placeOf(game, ring);
    return x >= left && x <= left + width && y >= top && y <= top + height;
  });

stage({
  screen: SCREEN,
  create: (options) => new RingsAndPoles(options),
  onKey(game, code) {
    const pole = POLES.find((name) => code === `Key${name}`);
    if (pole) game.putSelectedOn(pole);
    else if (/^Digit[1-9]$/.test(code)) game.selected = Number(code.at(-1));
  },
  onClick(game, x, y) {
    if (y >= TRAY_TOP) game.selected = ringAt(game, x, y) ?? null;
    else if (game.selected) game.putSelectedOn(poleAt(x));
    else game.selected = ringAt(game, x, y) ?? game.poles[poleAt(x)].at(-1) ?? null;
  },
  draw,
});
