// Boards, read from text or made at random, as rows of the codes below.

import { between, happens, take } from "../families/classic/chance.js";
import { OptionError, quoted, refuseLine } from "../families/classic/options.js";
import { MAX_UNITS } from "./settings.js";

/** @import { Position } from "../families/classic/grid.js" */
/** @import { Line } from "../families/classic/options.js" */
/** @import { Settings } from "./settings.js" */

/** @typedef {"blue" | "red"} Team */

/** @type {Team[]} */
export const TEAMS = ["blue", "red"];
/** @type {Record<Team, Team>} */
export const ENEMY = { blue: "red", red: "blue" };
export const CODES = {
  blue: { territory: 0, ground: 2, air: 3, flag: 6 },
  red: { territory: 1, ground: 4, air: 5, flag: 7 },
};
export const OBSTACLE = 8;
export const MAX_SIDE = 100;
const MAX_TRIES = 100;

/** In reading order. @type {(grid: number[][], code: number) => Position[]} */
export const placesOf = (grid, code) =>
  grid.flatMap((cells, row) =>
    cells.flatMap((cell, column) => (cell === code ? [/** @type {Position} */ ([row, column])] : [])),
  );

/** @param {Line[]} lines */
export function parseBoard(lines) {
  /** @type {number[][]} */
  const board = [];
  for (const line of lines) {
    // A spreadsheet adds separators at the end, and NumPy comments at the start.
    const text = line.text.split("#")[0].match(/^.*[^\s,;]/s)?.[0];
    if (!text) continue;
    const words = text.split(/[,;]/).flatMap((field) => field.trim().split(/\s+/));
    if (board.length === MAX_SIDE || words.length > MAX_SIDE)
      refuseLine("board", line, `a side may have ${MAX_SIDE} cells`);
    const wrong = words.find((word) => word === "" || ![0, 1, 2, 3, 4, 5, 6, 7, 8].includes(Number(word)));
    if (wrong !== undefined) refuseLine("board", line, `${quoted(wrong)} is not a code from 0 to 8`);
    const width = board[0]?.length ?? words.length;
    if (words.length !== width) refuseLine("board", line, `it has ${words.length} cells, but the first has ${width}`);
    board.push(words.map(Number));
  }
  for (const team of TEAMS) {
    for (const [what, code, least, most] of /** @type {const} */ ([
      ["flags", CODES[team].flag, 1, 1],
      ["ground units", CODES[team].ground, 1, MAX_UNITS],
      ["air units", CODES[team].air, 0, MAX_UNITS],
    ])) {
      const count = placesOf(board, code).length;
      const wanted = least === most ? least : `${least} to ${most}`;
      if (count < least || count > most)
        throw new OptionError(`board has ${count} ${team} ${what} (code ${code}), but needs ${wanted}`);
    }
  }
  return board;
}

/**
 * @param {number} size
 * @param {Settings} settings
 */
export function randomBoard(size, { NUM_BLUE, NUM_RED, NUM_BLUE_UAV, NUM_RED_UAV, STOCH_ZONES }) {
  const counts = { blue: [NUM_BLUE, NUM_BLUE_UAV], red: [NUM_RED, NUM_RED_UAV] };
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const board = randomTerrain(size, STOCH_ZONES);
    const fits = TEAMS.every((team) => {
      const { territory, ground, air, flag } = CODES[team];
      const free = placesOf(board, territory);
      const pieces = [flag, ...Array(counts[team][0]).fill(ground), ...Array(counts[team][1]).fill(air)];
      if (pieces.length > free.length) return false;
      for (const piece of pieces) {
        const [row, column] = take(free);
        board[row][column] = piece;
      }
      return true;
    });
    if (fits) return board;
  }
  throw new OptionError(
    `the units do not fit on a map_size of ${size}; raise it, or lower the NUM_ keys of [elements]`,
  );
}

/** @type {(size: number, hasRandomZones: boolean) => number[][]} */
const randomTerrain = (size, hasRandomZones) => {
  const [inner, half] = [Number(happens(0.5)), Math.floor(size / 2)];
  const terrain = Array.from({ length: size }, () => Array(size).fill(1 - inner));
  /** @type {(code: number, top: number, left: number, height: number, width: number) => void} */
  const paint = (code, top, left, height, width) => {
    for (const row of terrain.slice(top, top + height)) row.fill(code, left, left + width);
  };
  /** @type {(least: number, most: number) => number[]} */
  const pair = (least, most) => [between(least, most), between(least, most)];
  if (hasRandomZones) {
    const [height, width] = pair(half, Math.floor((4 * size) / 5) - 1);
    const [top, left] = pair(0, size - Math.max(height, width) - 2);
    paint(inner, top, left, height, width);
  } else {
    paint(inner, 0, 0, size, half);
  }
  for (let count = Math.floor(Math.sqrt(size)); count > 0; count--) {
    const [[row, column], [up, across]] = [pair(0, size - 1), pair(1, Math.floor(size / 5))];
    if (row >= up && column >= across) paint(OBSTACLE, row - up, column - across, 2 * up, 2 * across);
  }
  return terrain;
};
