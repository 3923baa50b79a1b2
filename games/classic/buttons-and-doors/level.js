// Levels, read from text or made at random.

import { between, pick, take } from "../families/classic/chance.js";
import { OptionError, quoted, refuseLine } from "../families/classic/options.js";

/** @import { Position } from "../families/classic/grid.js" */
/** @import { Line } from "../families/classic/options.js" */

/** @typedef {{grid: string[][], start: Position, wiring: Map<string, Set<string>>, target: string}} Level */

export const LETTERS = 26;
export const ROOM_SIDE = 5;
const MAX_SIDE = 160;

/** @param {string} cell */
export const isButton = (cell) => /^[a-z]$/.test(cell);
/** @param {string} cell */
export const isDoor = (cell) => /^[A-Z]$/.test(cell);

/**
 * @param {Line[]} lines
 * @returns {Level}
 */
export function parseLevel(lines) {
  const { grid, places } = parseGrid(lines.filter(({ text }) => !text.includes(":")));
  const start = places.get("@");
  if (!start) throw new OptionError("level has no start, @");
  grid[start[0]][start[1]] = ".";
  /** @type {Level["wiring"]} */
  const wiring = new Map();
  let target = "";
  for (const line of lines.filter(({ text }) => text.includes(":"))) {
    const name = line.text.slice(0, line.text.indexOf(":")).trim();
    const doors = [...line.text.slice(line.text.indexOf(":") + 1).replace(/[\s,;]/g, "")];
    const absent = doors.find((door) => !isDoor(door) || !places.has(door));
    if (absent) refuseLine("level", line, `the grid has no door ${quoted(absent)}; doors are A to Z`);
    if (name.toLowerCase() === "target") {
      if (target || doors.length !== 1) refuseLine("level", line, "there must be one target door");
      target = doors[0];
    } else if (isButton(name) && places.has(name)) {
      wiring.set(name, new Set([...(wiring.get(name) ?? []), ...doors]));
    } else {
      refuseLine("level", line, `the grid has no button ${quoted(name)}; buttons are a to z`);
    }
  }
  if (!target) throw new OptionError("level has no line such as `target: T`");
  return { grid, start, wiring, target };
}

/** @param {Line[]} rows */
function parseGrid(rows) {
  /** @type {Map<string, Position>} */
  const places = new Map();
  const grid = rows.map((line, row) => {
    const [cells, width] = [[...line.text], rows[0].text.length];
    if (row >= MAX_SIDE || cells.length > MAX_SIDE) refuseLine("level", line, `a side may have ${MAX_SIDE} cells`);
    for (const [column, cell] of cells.entries()) {
      if (cell === "#" || cell === ".") continue;
      if (!/^[@a-zA-Z]$/.test(cell)) refuseLine("level", line, `${quoted(cell)} is not #, ., @ or a letter`);
      if (places.has(cell)) refuseLine("level", line, `there is a second ${cell}`);
      places.set(cell, [row, column]);
    }
    if (cells.length !== width) refuseLine("level", line, `it has ${cells.length} cells, but the first has ${width}`);
    return cells;
  });
  return { grid, places };
}

/**
 * Rooms in a row. One of each room's buttons opens its exit.
 * @param {number} rooms
 * @param {number} buttons in each room
 * @returns {Level}
 */
export function randomLevel(rooms, buttons) {
  if (rooms * buttons > LETTERS)
    throw new OptionError(`rooms × buttons is ${rooms * buttons}, but there are only ${LETTERS} letters for buttons`);
  const grid = Array.from({ length: ROOM_SIDE + 2 }, () => Array(rooms * (ROOM_SIDE + 1) + 1).fill("#"));
  /** @type {Level} */
  const level = { grid, start: [0, 0], wiring: new Map(), target: "" };
  for (let room = 0; room < rooms; room++) {
    const wall = room * (ROOM_SIDE + 1);
    /** @type {Position[]} */
    const floor = Array.from({ length: ROOM_SIDE ** 2 }, (_, index) => [
      1 + Math.floor(index / ROOM_SIDE),
      wall + 1 + (index % ROOM_SIDE),
    ]);
    for (const [row, column] of floor) grid[row][column] = ".";
    if (room === 0) level.start = take(floor);
    const names = Array.from({ length: buttons }, (_, index) => String.fromCharCode(97 + room * buttons + index));
    for (const name of names) {
      const [row, column] = take(floor);
      grid[row][column] = name;
    }
    level.target = String.fromCharCode(65 + room);
    grid[between(1, ROOM_SIDE)][wall + ROOM_SIDE + 1] = level.target;
    level.wiring.set(pick(names), new Set(level.target));
  }
  return level;
}
