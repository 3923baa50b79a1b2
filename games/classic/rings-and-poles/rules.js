// The Towers of Hanoi.

import { oneOf, readOptions, whole } from "../families/classic/options.js";

/** @typedef {"A" | "B" | "C"} Pole */
/** @typedef {{type: string, rings?: number, ring?: number, pole?: Pole, from?: Pole, to?: Pole}} GameEvent */

/** @type {Pole[]} */
export const POLES = ["A", "B", "C"];

export class RingsAndPoles {
  /** Bottom first. @type {Record<Pole, number[]>} */
  poles = { A: [], B: [], C: [] };
  /** @type {number | null} */
  selected = null;
  actions = 0;

  /** @param {Record<string, unknown>} options */
  constructor(options) {
    const { rings, start, max_actions } = readOptions(options, {
      rings: [whole(3, 9), 3],
      start: [oneOf("stacked", "empty"), "stacked"],
      max_actions: [whole(1, 1e9), 2000],
    });
    this.rings = rings;
    this.maxActions = max_actions;
    if (start === "stacked") this.poles.A = Array.from({ length: rings }, (_, index) => rings - index);
    /** @type {GameEvent} */
    this.lastEvent = { type: "PlayGame", rings };
  }

  get score() {
    return Number(this.poles.C.length === this.rings);
  }

  get truncated() {
    return this.score === 0 && this.actions >= this.maxActions;
  }

  get done() {
    return this.score === 1 || this.truncated;
  }

  /** @param {number} ring */
  poleOf(ring) {
    return POLES.find((pole) => this.poles[pole].includes(ring));
  }

  /** @type {(ring: number, pole: Pole) => void} */
  placeRing(ring, pole) {
    const succeeds = ring >= 1 && ring <= this.rings && !this.poleOf(ring) && this.#fits(ring, pole);
    if (succeeds) this.poles[pole].push(ring);
    this.#report({ type: succeeds ? "RingPlaced" : "RingFailedToPlace", ring, pole });
  }

  /** @type {(ring: number, from: Pole, to: Pole) => void} */
  moveRing(ring, from, to) {
    const succeeds = this.poles[from].at(-1) === ring && this.#fits(ring, to);
    if (succeeds) this.poles[to].push(...this.poles[from].splice(-1));
    this.#report({ type: succeeds ? "RingMoved" : "RingFailedToMove", ring, from, to });
  }

  /** Places or moves the selected ring, if there is one. @param {Pole} pole */
  putSelectedOn(pole) {
    const ring = this.selected;
    if (ring === null) return;
    this.selected = null;
    const from = this.poleOf(ring);
    if (from) this.moveRing(ring, from, pole);
    else this.placeRing(ring, pole);
  }

  state() {
    const { rings, poles, selected, actions, lastEvent } = this;
    return { rings, poles, selected, actions, last_event: lastEvent };
  }

  /** @type {(ring: number, pole: Pole) => boolean} */
  #fits(ring, pole) {
    return this.poles[pole].every((other) => other >= ring);
  }

  /** @param {GameEvent} event */
  #report(event) {
    this.lastEvent = event;
    this.actions++;
  }
}
