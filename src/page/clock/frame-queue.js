import { TICKS_PER_MS } from "./clock.js";

/** @import { Clock } from "./clock.js" */

/** Callbacks that wait for one phase of the next frame. */
export class FrameQueue {
  /** @type {Map<number, (time: number) => void>} */
  #waiting = new Map();
  #lastId = 0;

  /** @param {Clock} clock */
  constructor(clock) {
    clock.onFrame(() =>
      Array.from(this.#waiting, ([id, callback]) => () => {
        if (this.#waiting.delete(id)) callback(clock.now / TICKS_PER_MS);
      }),
    );
    clock.onSave(() => {
      const [waiting, lastId] = [[...this.#waiting], this.#lastId];
      return () => {
        [this.#waiting, this.#lastId] = [new Map(waiting), lastId];
      };
    });
  }

  /** @param {(time: number) => void} callback */
  add(callback) {
    this.#waiting.set(++this.#lastId, callback);
    return this.#lastId;
  }

  /** @param {number} id */
  cancel(id) {
    this.#waiting.delete(id);
  }
}
