import { Layout, MOVE_KEYS } from "../families/classic/grid.js";
import { stage } from "../families/classic/stage.js";
import { draw, SCREEN } from "./drawing.js";
import { CaptureTheFlag } from "./orders.js";

stage({
  screen: SCREEN,
  create: (options) => new CaptureTheFlag(options),
  onKey(game, code) {
    if (MOVE_KEYS.includes(code)) game.order(MOVE_KEYS.indexOf(code));
  },
  onClick(game, x, y) {
    game.order(game.next ? new Layout(game.battle.terrain, SCREEN).moveTowards(game.next.pos, x, y) : 0);
  },
  draw,
});
