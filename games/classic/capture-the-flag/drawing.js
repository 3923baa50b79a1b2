// The battle, as blue sees it.

import { Layout, MOVES } from "../families/classic/grid.js";
import * as paint from "../families/classic/paint.js";
import { CODES, OBSTACLE, TEAMS } from "./board.js";
import { REMEMBERED, SEEN } from "./sight.js";

/** @import { Pen } from "../families/classic/paint.js" */
/** @import { CaptureTheFlag } from "./orders.js" */
/** @import { Battle, Unit } from "./rules.js" */

const { box, disc, polygon, GOLD, LIGHT, NIGHT } = paint;

export const SCREEN = { width: 320, height: 348 };
const COLOURS = { blue: "#1668dc", red: "#d92b3a" };
const FOG = ["#1b2333", "#1e2738"];
/** For light and dark squares. @type {Record<number, string[]>} */
const GROUNDS = {
  [CODES.blue.territory]: ["#c5ddf7", "#bad5f3"],
  [CODES.red.territory]: ["#f7d2cc", "#f3c7c1"],
  [OBSTACLE]: ["#4c576f", "#505c75"],
};
const FLAG_GROUND = ["#fff3c9", "#fff3c9"];

/** @type {(game: CaptureTheFlag) => [string, string]} */
const message = ({ battle, next, score }) => {
  if (battle.winner === "draw") return [LIGHT, "A draw"];
  if (battle.winner) return battle.winner === "blue" ? [paint.GREEN, "Blue wins!"] : [paint.RED, "Red wins"];
  const lead = battle.settings.RESPAWN_FLAG ? `, lead ${score}` : "";
  if (!next) return [LIGHT, `No unit is left${lead}`];
  const name = `${next.team === "blue" ? "Blue" : "Red"} ${next.kind} ${battle.units[next.team].indexOf(next)}`;
  return [next.team === "blue" ? paint.BLUE : paint.RED, name + lead];
};

/** @type {(pen: Pen, battle: Battle, layout: Layout) => void} */
const drawTerrain = (pen, { sights: { blue: sight }, settings }, layout) => {
  sight.visibility.forEach((cells, row) => {
    cells.forEach((visibility, column) => {
      const isDim = visibility === REMEMBERED && settings.RENDER_TEAM_MEMORY;
      const shades = visibility === SEEN || isDim ? (GROUNDS[sight.terrain[row][column]] ?? FLAG_GROUND) : FOG;
      box(pen, shades[(row + column) % 2], layout.square([row, column]));
      if (isDim) box(pen, `${NIGHT}90`, layout.square([row, column]));
    });
  });
};

/** Draws with a cell's centre at 0, 0 and its sides at ±1. @type {(pen: Pen, layout: Layout, unit: {pos: Unit["pos"]}, draw: () => void) => void} */
const inCell = (pen, layout, { pos }, draw) => {
  pen.save();
  pen.translate(...layout.centre(pos));
  pen.scale(layout.cell / 2, layout.cell / 2);
  draw();
  pen.restore();
};

// biome-ignore format: pairs read best on one line
const [PENNANT, WING] = [[[-0.5, -0.85], [0.85, -0.3], [-0.5, 0.25]], [[0, -1], [0.95, 0.85], [0, 0.4], [-0.95, 0.85]]];

/** @type {(pen: Pen, unit: Unit, order: number | undefined) => void} */
const drawUnit = (pen, { team, kind }, order) => {
  if (kind === "ground") {
    disc(pen, NIGHT, 0, 0, 0.85);
    disc(pen, COLOURS[team], 0, 0, 0.7);
  } else {
    polygon(pen, COLOURS[team], WING);
    Object.assign(pen, { strokeStyle: LIGHT, lineWidth: 0.14, lineJoin: "round" });
    pen.closePath();
    pen.stroke();
  }
  if (order !== undefined) disc(pen, GOLD, MOVES[order][1] * 0.7, MOVES[order][0] * 0.7, 0.3);
};

/** @type {(pen: Pen, game: CaptureTheFlag) => void} */
export const draw = (pen, game) => {
  const { battle, next } = game;
  const [layout, sight] = [new Layout(battle.terrain, SCREEN), battle.sights.blue];
  paint.header(pen, SCREEN.width, message(game), `Turn ${battle.step}/${battle.settings.MAX_STEP}`);
  drawTerrain(pen, battle, layout);
  if (next && !game.done) box(pen, GOLD, layout.square(next.pos, -2), 4);
  for (const team of TEAMS.filter((each) => sight.sees(battle.flags[each]))) {
    inCell(pen, layout, { pos: battle.flags[team] }, () => {
      box(pen, NIGHT, [-0.7, -0.9, 0.22, 1.8]);
      polygon(pen, COLOURS[team], PENNANT);
    });
  }
  const units = [
    ...TEAMS.flatMap((team) => battle.living(team, "ground")),
    ...TEAMS.flatMap((team) => battle.living(team, "air")),
  ];
  for (const unit of units.filter((each) => sight.sees(each.pos) || each === next)) {
    inCell(pen, layout, unit, () => drawUnit(pen, unit, game.orders.get(unit)));
  }
};
