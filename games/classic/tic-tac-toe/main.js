import { stage } from "../families/classic/stage.js";
import { cellAt, draw, SCREEN } from "./drawing.js";
import { TicTacToe } from "./rules.js";

stage({
  screen: SCREEN,
  create: (options) => new TicTacToe(options),
  onKey(game, code) {
    if (/^Digit[1-9]$/.test(code)) game.choose(Number(code.at(-1)) - 1);
  },
  onClick: (game, x, y) => game.choose(cellAt(x, y)),
  draw,
});
