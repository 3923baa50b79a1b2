// Games on a grid: directions, and where cells are on the screen.

import { HEADER_HEIGHT } from "./paint.js";

/** @typedef {[row: number, column: number]} Position */

/** By number: stay, left, down, right, up. */
export const MOVES = [
  [0, 0],
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
export const MOVE_KEYS = ["Space", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"];
const MAX_CELL = 40;

/** @type {(from: Position, move: number) => Position} */
export const moved = ([row, column], move) => [row + MOVES[move][0], column + MOVES[move][1]];

/** @type {(a: Position, b: Position) => boolean} */
export const same = (a, b) => a[0] === b[0] && a[1] === b[1];

/** A grid, as large as fits below the header. */
export class Layout {
  /**
   * @param {unknown[][]} grid
   * @param {{width: number, height: number}} screen
   */
  constructor(grid, { width, height }) {
    const [rows, columns, room] = [grid.length, grid[0].length, height - HEADER_HEIGHT];
    const largest = Math.min(MAX_CELL, width / columns, room / rows);
    this.cell = Math.floor(largest) || largest;
    this.left = Math.floor((width - columns * this.cell) / 2);
    this.top = HEADER_HEIGHT + Math.floor((room - rows * this.cell) / 2);
  }

  /** @type {(position: Position, inset?: number) => [number, number, number, number]} */
  square([row, column], inset = 0) {
    const side = this.cell - 2 * inset;
    return [this.left + column * this.cell + inset, this.top + row * this.cell + inset, side, side];
  }

  /** @type {(position: Position) => [x: number, y: number]} */
  centre([row, column]) {
    return [this.left + (column + 0.5) * this.cell, this.top + (row + 0.5) * this.cell];
  }

  /** The move that leads most towards a point, or 0 for a point in the cell. @type {(from: Position, x: number, y: number) => number} */
  moveTowards(from, x, y) {
    const [centreX, centreY] = this.centre(from);
    const [right, down] = [x - centreX, y - centreY];
    if (Math.max(Math.abs(right), Math.abs(down)) <= this.cell / 2) return 0;
    if (Math.abs(right) >= Math.abs(down)) return right < 0 ? 1 : 3;
    return down > 0 ? 2 : 4;
  }
}
