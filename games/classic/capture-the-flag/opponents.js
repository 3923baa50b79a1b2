// The policies that can play red. agents/src/ctf/ has the same two, for playing through the keyboard.

import { between, happens, pick } from "../families/classic/chance.js";
import { MOVES, moved, same } from "../families/classic/grid.js";
import { CODES, ENEMY, OBSTACLE, TEAMS } from "./board.js";
import { within } from "./sight.js";

/** @import { Battle, Unit } from "./rules.js" */

/** @typedef {(battle: Battle, unit: Unit) => number} Policy */

const DIRECTIONS = [1, 2, 3, 4];
const [LEFT, DOWN, RIGHT] = DIRECTIONS;
const REVERSE = [0, 3, 4, 1, 2];
const FLAG_DISTANCE = 5;
const ENEMY_DISTANCE = 4;
const WHIM = 0.05;

/** @type {Record<string, () => Policy>} */
export const OPPONENTS = {
  random: () => () => between(0, 4),
  roomba() {
    /** @type {Map<Unit, number>} */
    const headings = new Map();
    return (battle, unit) => {
      const heading = steer(battle, unit, headings.get(unit) ?? between(0, 4));
      headings.set(unit, heading);
      return heading;
    };
  },
};

/** @type {(battle: Battle, unit: Unit, heading: number) => number} */
const steer = (battle, { team, pos }, heading) => {
  const [sight, flag] = [battle.sights[team], battle.flags[ENEMY[team]]];
  /** How far a place lies ahead, and how far to the side. @type {(place: number[], move: number) => number[]} */
  const bearing = ([row, column], move) => {
    const [[down, right], [rows, columns]] = [MOVES[move], [row - pos[0], column - pos[1]]];
    return [rows * down + columns * right, Math.abs(rows * right + columns * down)];
  };
  if (sight.sees(flag) && within(flag, pos, FLAG_DISTANCE))
    heading = pick(DIRECTIONS.filter((move) => bearing(flag, move)[0] > 0)) ?? 0;

  const seen = TEAMS.flatMap((each) => battle.living(each, "ground")).filter((unit) => sight.sees(unit.pos));
  const enemies = seen.filter((unit) => unit.team !== team && within(unit.pos, pos, ENEMY_DISTANCE));
  for (const enemy of enemies.map((unit) => unit.pos).sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    if (battle.terrainAt(pos) !== CODES[team].territory) {
      const [ahead, aside] = bearing(enemy, heading);
      if (ahead > 0 && aside <= 1) heading = REVERSE[heading];
    } else if (enemy[1] !== pos[1]) heading = enemy[1] < pos[1] ? LEFT : RIGHT;
    else if (enemy[0] > pos[0]) heading = DOWN;
  }

  if (heading === 0 || happens(WHIM)) heading = pick(DIRECTIONS);
  const open = DIRECTIONS.filter((move) => {
    const next = moved(pos, move);
    return (battle.terrainAt(next) ?? OBSTACLE) !== OBSTACLE && !seen.some((unit) => same(unit.pos, next));
  });
  if (!open.includes(heading)) heading = pick(open) ?? 0;
  return happens(WHIM) ? between(0, 4) : heading;
};
