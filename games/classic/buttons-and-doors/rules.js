// A maze whose doors answer to buttons, by wiring that the player cannot see.

import { moved } from "../families/classic/grid.js";
import { lines, readOptions, whole } from "../families/classic/options.js";
import { isButton, isDoor, LETTERS, parseLevel, ROOM_SIDE, randomLevel } from "./level.js";

/** @import { Position } from "../families/classic/grid.js" */

export class ButtonsAndDoors {
  /** @type {Set<string>} */
  open = new Set();
  /** In reading order. @type {Position[]} */
  visible = [];
  steps = 0;
  score = 0;

  /** @param {Record<string, unknown>} options */
  constructor(options) {
    const { level, rooms, buttons, view, max_steps } = readOptions(options, {
      level: [lines, null],
      rooms: [whole(1, LETTERS), 3],
      buttons: [whole(1, ROOM_SIDE ** 2 - 1), 3],
      view: [whole(1, 1000), 4],
      max_steps: [whole(1, 1e9), 2000],
    });
    this.level = level ? parseLevel(level) : randomLevel(rooms, buttons);
    this.pos = this.level.start;
    this.view = view;
    this.maxSteps = max_steps;
    /** Each cell that has been seen, and whether it was open then. @type {(boolean | undefined)[][]} */
    this.memory = this.level.grid.map(() => []);
    this.#look();
  }

  get truncated() {
    return this.score === 0 && this.steps >= this.maxSteps;
  }

  get done() {
    return this.score === 1 || this.truncated;
  }

  /** @param {number} move a direction, or 0 to press */
  act(move) {
    const next = moved(this.pos, move);
    if (this.#isPassable(next)) this.pos = next;
    for (const door of (move === 0 && this.level.wiring.get(this.cellAt(this.pos))) || []) {
      if (!this.open.delete(door)) this.open.add(door);
    }
    this.steps++;
    this.#look();
  }

  /** @type {(position: Position) => string} */
  cellAt([row, column]) {
    return this.level.grid[row]?.[column] ?? "";
  }

  state() {
    const entities = this.visible.flatMap((pos) => {
      const id = this.cellAt(pos);
      if (!isDoor(id) && !isButton(id)) return [];
      return { id, type: isDoor(id) ? "door" : "button", pos, open: isDoor(id) ? this.open.has(id) : null };
    });
    const cells = this.visible.map((position) => [...position, this.cellAt(position)]);
    return { pos: this.pos, target: this.level.target, steps: this.steps, cells, entities };
  }

  /** @param {Position} position */
  #isPassable(position) {
    const cell = this.cellAt(position);
    return isDoor(cell) ? this.open.has(cell) : cell !== "#" && cell !== "";
  }

  #look() {
    const reached = new Map([[`${this.pos}`, { position: this.pos, distance: 0 }]]);
    for (const { position, distance } of reached.values()) {
      if (distance === this.view || !this.#isPassable(position)) continue;
      for (const next of [1, 2, 3, 4].map((move) => moved(position, move))) {
        if (this.cellAt(next) && !reached.has(`${next}`))
          reached.set(`${next}`, { position: next, distance: distance + 1 });
      }
    }
    this.visible = Array.from(reached.values(), ({ position }) => position).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    for (const position of this.visible) {
      const cell = this.cellAt(position);
      this.memory[position[0]][position[1]] = this.open.has(cell);
      if (cell === this.level.target && this.open.has(cell)) this.score = 1;
    }
  }
}
