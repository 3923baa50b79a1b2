// Tic-tac-toe for one player.

import { readOptions } from "../families/classic/options.js";

const CELLS = 9;

export class TicTacToe {
  /** @type {number[]} */
  board = Array(CELLS).fill(0);
  marks = 0;
  /** The cell that was chosen twice. @type {number | null} */
  mistake = null;
  truncated = false;

  /** @param {Record<string, unknown>} options */
  constructor(options) {
    readOptions(options, {});
  }

  get done() {
    return this.marks === CELLS || this.mistake !== null;
  }

  get score() {
    const hundredths = this.marks === CELLS ? 5 * (CELLS - 1) + 100 : 5 * this.marks;
    return (hundredths - (this.mistake === null ? 0 : 100)) / 100;
  }

  /** @param {number} cell */
  choose(cell) {
    if (this.board[cell]) {
      this.mistake = cell;
    } else {
      this.board[cell] = 1;
      this.marks++;
    }
  }

  state() {
    return { board: this.board, marks: this.marks };
  }
}
