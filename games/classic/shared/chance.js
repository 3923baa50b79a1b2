// Random choices. μniverse seeds `Math.random` from the episode's seed.

/** Both ends are included. @type {(least: number, most: number) => number} */
export const between = (least, most) => least + Math.floor(Math.random() * (most - least + 1));

/** @param {number} probability */
export const happens = (probability) => Math.random() < probability;

/** @type {<T>(items: T[]) => T} */
export const pick = (items) => items[between(0, items.length - 1)];

/** Removes the item that it picks. @type {<T>(items: T[]) => T} */
export const take = (items) => items.splice(between(0, items.length - 1), 1)[0];
