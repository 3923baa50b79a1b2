// What a team, or one unit, sees and remembers.

import { CODES, ENEMY, OBSTACLE, TEAMS } from "./board.js";

/** @import { Position } from "../families/classic/grid.js" */
/** @import { Team } from "./board.js" */
/** @import { Battle, Unit } from "./rules.js" */

export const [SEEN, UNSEEN, REMEMBERED] = [0, 1, -1];
const RADIUS = { ground: 5, air: 7 };
const CHANNEL = { ground: 4, air: 5 };

/** @type {(a: Position, b: Position, distance: number) => boolean} */
export const within = (a, b, distance) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 <= distance ** 2;

export class Sight {
  #battle;
  #team;

  /**
   * @param {Battle} battle
   * @param {Team} team
   */
  constructor(battle, team) {
    this.#battle = battle;
    this.#team = team;
    this.visibility = battle.terrain.map((row) => row.map(() => UNSEEN));
    /** As it was last seen. */
    this.terrain = battle.terrain.map((row) => [...row]);
  }

  /** @param {Unit[]} eyes */
  look(eyes) {
    const { terrain, settings } = this.#battle;
    const isPartial = this.#team === "blue" ? settings.BLUE_PARTIAL : settings.RED_PARTIAL;
    const faded = settings.TEAM_MEMORY === "fog" ? REMEMBERED : UNSEEN;
    this.visibility = this.visibility.map((row) => row.map((was) => (was === UNSEEN ? UNSEEN : faded)));
    const circles = isPartial ? eyes.map(({ kind, pos }) => [...pos, RADIUS[kind]]) : [[0, 0, Infinity]];
    for (const [middleRow, middleColumn, radius] of circles) {
      for (let row = Math.max(0, middleRow - radius); row < terrain.length && row <= middleRow + radius; row++) {
        const reach = Math.floor(Math.sqrt(radius ** 2 - (row - middleRow) ** 2));
        const last = Math.min(terrain[row].length - 1, middleColumn + reach);
        for (let column = Math.max(0, middleColumn - reach); column <= last; column++) {
          this.visibility[row][column] = SEEN;
          this.terrain[row][column] = terrain[row][column];
        }
      }
    }
  }

  /** @param {Position} position */
  sees([row, column]) {
    return this.visibility[row][column] === SEEN;
  }

  /** Rows × columns × visibility, territory, flag, obstacle, ground unit and air unit. */
  view() {
    const [own, enemy] = [CODES[this.#team], CODES[ENEMY[this.#team]]];
    const view = this.visibility.map((cells, row) =>
      cells.map((visibility, column) => {
        if (visibility === UNSEEN) return [UNSEEN, 0, 0, 0, 0, 0];
        const code = this.terrain[row][column];
        const territory = Number(code === own.territory) - Number(code === enemy.territory);
        const flag = visibility === SEEN ? Number(code === own.flag) - Number(code === enemy.flag) : 0;
        return [visibility, territory, flag, Number(code === OBSTACLE), 0, 0];
      }),
    );
    for (const { team, kind, pos } of TEAMS.flatMap((each) => this.#battle.living(each))) {
      if (this.sees(pos)) view[pos[0]][pos[1]][CHANNEL[kind]] = team === this.#team ? 1 : -1;
    }
    return view;
  }
}
