// Runs the clock's tasks so that nothing real can race them. After each task the browser finishes
// all that the task started, while virtual time stands still; the results then join the queue in
// the order they were asked for.

import { Clock } from "./clock.js";

const postNativeTask = scheduler.postTask.bind(scheduler);
const reportUncaught = reportError.bind(globalThis);
const doNothing = () => {};
/** @type {SchedulerPostTaskOptions} */
const AFTER_ALL_OTHERS = { priority: "background" };

/** @typedef {() => void} Delivery */

export class Loop {
  clock = new Clock();
  /** Set when the page has started a request that only the host can see the end of. */
  networkBusy = false;
  /** @type {Promise<Delivery[]>[]} */
  #expected = [];
  /** @type {(() => Delivery[])[]} */
  #sources = [];
  #waitForNetwork;

  /** @param {() => Promise<void>} waitForNetwork */
  constructor(waitForNetwork) {
    this.#waitForNetwork = waitForNetwork;
  }

  /**
   * Stops the clock until `arrival` resolves, which must not depend on any task of the clock.
   * @param {Promise<Delivery[]>} arrival
   */
  expect(arrival) {
    this.#expected.push(arrival);
  }

  /**
   * A promise like `native`, but settled by a task of the clock.
   * @template T
   * @param {Promise<T>} native
   * @returns {Promise<T>}
   */
  hold(native) {
    return new Promise((resolve, reject) => {
      this.expect(
        native.then(
          (value) => [() => resolve(value)],
          (error) => [() => reject(error)],
        ),
      );
    });
  }

  /**
   * Asks `source` for its deliveries whenever the browser has gone quiet.
   * @param {() => Delivery[]} source
   */
  collectFrom(source) {
    this.#sources.push(source);
  }

  async settle() {
    /** @type {Delivery[][]} */
    const arrived = [];
    for (;;) {
      await postNativeTask(doNothing, AFTER_ALL_OTHERS);
      if (this.#expected.length > 0) {
        for (const arrival of this.#expected.splice(0)) arrived.push(await arrival);
      } else if (this.networkBusy) {
        this.networkBusy = false;
        await this.#waitForNetwork();
      } else break;
    }
    for (const source of this.#sources) for (const delivery of source()) this.clock.after(0, delivery);
    for (const deliveries of arrived) for (const delivery of deliveries) this.clock.after(0, delivery);
  }

  /**
   * Runs page code as the browser would: an exception is reported, and the page goes on.
   * @param {() => void} callback
   */
  run(callback) {
    try {
      callback();
    } catch (error) {
      reportUncaught(error);
    }
  }

  /** @param {number} limit in ticks */
  async advanceTo(limit) {
    for (let task = this.clock.next(limit); task; task = this.clock.next(limit)) {
      this.run(task);
      await this.settle();
    }
  }

  /** Finishes whatever has been started or is due now. */
  async catchUp() {
    await this.settle();
    await this.advanceTo(this.clock.now);
  }
}
