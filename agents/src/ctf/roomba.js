// Lets the game's `opponents.js` steer a team outside the page. This module stands in for the game's `chance.js`, so
// that the policy draws from the generator of `roomba.rs`.

/**
 * @typedef {[row: number, column: number]} Position
 * @typedef {{index(count: number): number, happens(probability: number): boolean}} Random
 * @typedef {object} Turn What a team knows. Units and the flag are those that it sees.
 * @property {"blue" | "red"} team
 * @property {number[][]} terrain
 * @property {Position[]} positions Of all its own units.
 * @property {number[]} headings Their headings in the turn before.
 * @property {Position[]} friends
 * @property {Position[]} enemies
 * @property {Position | null} flag The enemy's.
 */

/** @type {Random} */
let random;

/** @type {(least: number, most: number) => number} */
export const between = (least, most) => least + random.index(most - least + 1);

/** @param {number} probability */
export const happens = (probability) => random.happens(probability);

/** @type {<T>(items: T[]) => T | undefined} */
export const pick = (items) => (items.length ? items[random.index(items.length)] : undefined);

/** Only making a board takes items, but the module that does so is imported all the same. */
export const take = undefined;

/**
 * @param {Turn} turn
 * @param {(battle: object, unit: object, heading: number) => number} steer
 * @param {Random} generator
 */
export function steerTeam({ team, terrain, positions, headings, friends, enemies, flag }, steer, generator) {
  random = generator;
  const enemy = team === "blue" ? "red" : "blue";
  const battle = {
    sights: { [team]: { sees: Boolean } },
    flags: { [enemy]: flag },
    living: (/** @type {string} */ side) => (side === team ? friends : enemies).map((pos) => ({ team: side, pos })),
    terrainAt: (/** @type {Position} */ [row, column]) => terrain[row]?.[column],
  };
  return positions.map((pos, index) => steer(battle, { team, pos }, headings[index] ?? between(0, 4)));
}
