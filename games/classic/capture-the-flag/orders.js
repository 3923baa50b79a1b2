// A battle as a player meets it: one order at a time, until a turn is complete.

import { lines, OptionError, oneOf, readOptions, whole } from "../families/classic/options.js";
import { MAX_SIDE, parseBoard, randomBoard } from "./board.js";
import { OPPONENTS } from "./opponents.js";
import { Battle } from "./rules.js";
import { readSettings } from "./settings.js";

/** @import { Unit } from "./rules.js" */

/** So that the units' views fit in a state. */
const MAX_VIEWED_CELLS = 800_000;

export class CaptureTheFlag {
  /** This turn's, so far. @type {Map<Unit, number>} */
  orders = new Map();
  #opponent;

  /** @param {Record<string, unknown>} options */
  constructor(options) {
    const { board, config, map_size, red_policy, observation } = readOptions(options, {
      board: [lines, null],
      config: [readSettings, {}],
      map_size: [whole(5, MAX_SIDE), 20],
      red_policy: [oneOf(...Object.keys(OPPONENTS)), "random"],
      observation: [oneOf("team", "unit"), "team"],
    });
    this.battle = new Battle(board ? parseBoard(board) : randomBoard(map_size, config), config, observation === "unit");
    const [{ blue, red }, cells] = [this.battle.units, this.battle.terrain.flat().length];
    if (observation === "unit" && (blue.length + red.length) * cells > MAX_VIEWED_CELLS)
      throw new OptionError(`observation "unit" allows ${MAX_VIEWED_CELLS} units × cells; use fewer, or "team"`);
    this.#opponent = OPPONENTS[red_policy]();
  }

  get score() {
    return this.battle.captures.blue - this.battle.captures.red;
  }

  get done() {
    return this.battle.winner !== null;
  }

  get truncated() {
    return this.battle.truncated;
  }

  /** The unit that the next order is for. With none left to order, any order ends the turn. */
  get next() {
    const { battle } = this;
    return [...battle.living("blue"), ...(battle.settings.CONTROL_ALL ? battle.living("red") : [])].at(
      this.orders.size,
    );
  }

  /** @param {number} move */
  order(move) {
    const { battle, orders, next } = this;
    if (next) orders.set(next, move);
    if (this.next) return;
    for (const unit of battle.living("red")) orders.set(unit, orders.get(unit) ?? this.#opponent(battle, unit));
    battle.playTurn(orders);
    orders.clear();
  }

  state() {
    return this.battle.state();
  }
}
