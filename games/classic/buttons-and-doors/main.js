import { Layout, MOVE_KEYS } from "../families/classic/grid.js";
import { stage } from "../families/classic/stage.js";
import { draw, SCREEN } from "./drawing.js";
import { ButtonsAndDoors } from "./rules.js";

stage({
  screen: SCREEN,
  create: (options) => new ButtonsAndDoors(options),
  onKey(game, code) {
    if (MOVE_KEYS.includes(code)) game.act(MOVE_KEYS.indexOf(code));
  },
  onClick: (game, x, y) => game.act(new Layout(game.level.grid, SCREEN).moveTowards(game.pos, x, y)),
  draw,
});
