// Capture the flag: the turns of two teams.

import { between, happens, pick } from "../families/classic/chance.js";
import { moved, same } from "../families/classic/grid.js";
import { CODES, ENEMY, OBSTACLE, placesOf, TEAMS } from "./board.js";
import { Sight, within } from "./sight.js";

/** @import { Position } from "../families/classic/grid.js" */
/** @import { Team } from "./board.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {{team: Team, kind: "air" | "ground", pos: Position, alive: boolean, sight?: Sight}} Unit */

const SPEED = { ground: 1, air: 3 };
/** It covers the eight neighbours of a cell, and no others. */
const FIGHTING_DISTANCE = 1.5;

/** @type {<T>(make: (team: Team) => T) => Record<Team, T>} */
const byTeam = (make) => ({ blue: make("blue"), red: make("red") });

export class Battle {
  step = 0;
  captures = { blue: 0, red: 0 };
  /** @type {Team | "draw" | null} */
  winner = null;
  truncated = false;

  /**
   * @param {number[][]} board
   * @param {Settings} settings
   * @param {boolean} hasUnitViews
   */
  constructor(board, settings, hasUnitViews) {
    this.settings = settings;
    this.terrain = board.map((row) => [...row]);
    /** @type {Record<Team, Unit[]>} */
    this.units = byTeam((team) =>
      /** @type {const} */ (["air", "ground"]).flatMap((kind) =>
        placesOf(board, CODES[team][kind]).map((pos) => ({ team, kind, pos, alive: true })),
      ),
    );
    const units = Object.values(this.units).flat();
    for (const { team, pos } of units) this.#setTerrain(pos, CODES[team].territory);
    for (const unit of hasUnitViews ? units : []) unit.sight = new Sight(this, unit.team);
    this.flags = byTeam((team) => placesOf(board, CODES[team].flag)[0]);
    /** @type {Record<Team, Sight>} */
    this.sights = byTeam((team) => new Sight(this, team));
    this.#look();
  }

  /** @type {(team: Team, kind?: Unit["kind"]) => Unit[]} */
  living(team, kind) {
    return this.units[team].filter((unit) => unit.alive && (kind ?? unit.kind) === unit.kind);
  }

  /** Undefined off the board. @type {(position: Position) => number | undefined} */
  terrainAt([row, column]) {
    return this.terrain[row]?.[column];
  }

  /** @param {Map<Unit, number>} orders a move for each living unit */
  playTurn(orders) {
    const { STOCH_TRANSITIONS, STOCH_TRANSITIONS_EPS } = this.settings;
    for (const unit of TEAMS.flatMap((team) => this.living(team))) {
      this.#move(unit, STOCH_TRANSITIONS && happens(STOCH_TRANSITIONS_EPS) ? between(0, 4) : (orders.get(unit) ?? 0));
    }
    const fallen = TEAMS.flatMap((team) => this.living(team, "ground")).filter((unit) => !this.#survives(unit));
    for (const unit of fallen) unit.alive = false;
    for (const team of TEAMS) this.#capture(team);
    this.step++;
    this.#judge();
    this.#look();
  }

  state() {
    const { step, terrain, captures, winner } = this;
    const units = byTeam((team) =>
      this.units[team].map(({ kind, pos, alive, sight }) => ({
        kind,
        pos,
        alive,
        ...(sight && { view: sight.view() }),
      })),
    );
    return { step, terrain, units, views: byTeam((team) => this.sights[team].view()), captures, winner };
  }

  /** @type {(position: Position, code: number) => void} */
  #setTerrain([row, column], code) {
    this.terrain[row][column] = code;
  }

  /** @type {(unit: Unit, move: number) => void} */
  #move(unit, move) {
    const others = TEAMS.flatMap((team) => this.living(team, unit.kind));
    for (let cells = 0; cells < SPEED[unit.kind]; cells++) {
      const next = moved(unit.pos, move);
      const code = this.terrainAt(next);
      if (code === undefined || (code === OBSTACLE && unit.kind === "ground")) return;
      if (others.some(({ pos }) => same(pos, next))) return;
      unit.pos = next;
      if (code === CODES[ENEMY[unit.team]].flag) return;
    }
  }

  /** @param {Unit} unit */
  #survives({ team, pos }) {
    const { BLUE_ADV_BIAS, RED_ADV_BIAS, STOCH_ATTACK, STOCH_ATTACK_BIAS } = this.settings;
    const strength = { blue: 1 + BLUE_ADV_BIAS, red: 1 + RED_ADV_BIAS };
    /** @param {Team} side */
    const force = (side) =>
      strength[side] * this.living(side, "ground").filter((unit) => within(unit.pos, pos, FIGHTING_DISTANCE)).length;
    let [friends, enemies] = [force(team) - 1, force(ENEMY[team])];
    if (enemies === 0) return true;
    if (this.terrainAt(pos) === CODES[team].territory) friends += STOCH_ATTACK_BIAS;
    else enemies += STOCH_ATTACK_BIAS;
    return STOCH_ATTACK ? happens(friends / (friends + enemies)) : friends > enemies;
  }

  /** @param {Team} team */
  #capture(team) {
    const owner = ENEMY[team];
    if (!this.living(team, "ground").some(({ pos }) => same(pos, this.flags[owner]))) return;
    this.captures[team]++;
    if (!this.settings.RESPAWN_FLAG) return;
    const [{ territory, flag }, guards] = [CODES[owner], this.living(owner, "ground")];
    const free = placesOf(this.terrain, territory).filter((place) => !guards.some(({ pos }) => same(pos, place)));
    if (free.length === 0) return;
    this.#setTerrain(this.flags[owner], territory);
    this.flags[owner] = pick(free);
    this.#setTerrain(this.flags[owner], flag);
  }

  #judge() {
    const { RESPAWN_FLAG, MAX_STEP } = this.settings;
    const hasEliminated = byTeam((team) => this.living(ENEMY[team], "ground").length === 0);
    const lead = byTeam((team) => this.captures[team] - this.captures[ENEMY[team]]);
    const winners = TEAMS.filter((team) => {
      if (RESPAWN_FLAG) return lead[team] > 0 || (lead[team] === 0 && hasEliminated[team]);
      return this.captures[team] > 0 || hasEliminated[team];
    });
    const isDecided = !RESPAWN_FLAG && winners.length > 0;
    this.truncated = !isDecided && this.step >= MAX_STEP;
    if (isDecided || this.truncated) this.winner = winners.length === 1 ? winners[0] : "draw";
  }

  #look() {
    const { COM_GROUND, COM_AIR, COM_DISTANCE, COM_FREQUENCY } = this.settings;
    const [speaks, range] = [{ ground: COM_GROUND, air: COM_AIR }, COM_DISTANCE < 0 ? Infinity : COM_DISTANCE];
    for (const team of TEAMS) {
      const living = this.living(team);
      this.sights[team].look(living);
      const speakers = living.filter(({ kind }) => speaks[kind]);
      for (const unit of this.units[team]) {
        // Drawn with or without unit views, so that asking for them does not change the game.
        const heard = speakers.filter(
          (other) => other !== unit && within(other.pos, unit.pos, range) && happens(COM_FREQUENCY),
        );
        unit.sight?.look(unit.alive ? [unit, ...heard] : []);
      }
    }
  }
}
