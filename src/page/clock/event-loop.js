// Runs the clock's tasks so that the browser's real-time work cannot race them. When a task starts background
// work, and at the end of each step, virtual time stands still until the browser has finished all its work.
// The results then join the clock's queue in the order they were asked for.

import { Clock } from "./clock.js";

/** @import { MicrotaskPump } from "./microtask-pump.js" */

/**
 * @typedef {object} LoopPlatform what the loop needs from the browser
 * @property {MicrotaskPump} pump
 * @property {() => Promise<unknown>} nativeTasksDone resolves once the browser has run all its queued tasks
 * @property {(error: unknown) => void} reportUncaught
 */
/** @typedef {() => void} Delivery a callback that gives the page a result of background work */
/**
 * @template T
 * @typedef {{what: string, arrival: Promise<T>}} Wait `what` names the work in the message of a timeout
 */
/**
 * @typedef {object} WorkSource a kind of background work that the loop must poll for
 * @property {() => Wait<unknown> | null} pending returns some unfinished work, or null if none is left
 * @property {() => Delivery[]} deliveries returns the results; called once no work is under way
 */

export class EventLoop {
  clock = new Clock();
  pump;
  /** The background work for which the clock stands still, or "". */
  waitingFor = "";
  #nativeTasksDone;
  #reportUncaught;
  /** @type {Wait<Delivery[]>[]} */
  #awaited = [];
  /** @type {WorkSource[]} */
  #sources = [];
  #hasBackgroundWork = false;

  /** @param {LoopPlatform} platform */
  constructor({ pump, nativeTasksDone, reportUncaught }) {
    this.pump = pump;
    this.#nativeTasksDone = nativeTasksDone;
    this.#reportUncaught = reportUncaught;
  }

  /** Records that the current task gave the browser work, so that the loop settles before the next task. */
  noteBackgroundWork() {
    this.#hasBackgroundWork = true;
  }

  /**
   * Stops the clock until `arrival` resolves, which must not depend on any task of the clock.
   * @param {string} what
   * @param {Promise<Delivery[]>} arrival
   */
  waitFor(what, arrival) {
    this.#awaited.push({ what, arrival });
    this.noteBackgroundWork();
  }

  /**
   * Returns a promise with the outcome of `native`, but settled by a task of the clock.
   * @template T
   * @param {string} what
   * @param {Promise<T>} native
   * @returns {Promise<T>}
   */
  deferToClock(what, native) {
    return new Promise((resolve, reject) => {
      this.waitFor(
        what,
        native.then(
          (value) => [() => resolve(value)],
          (error) => [() => reject(error)],
        ),
      );
    });
  }

  /** @param {WorkSource} source */
  addSource(source) {
    this.#sources.push(source);
  }

  /** Waits for all background work, then queues its results on the clock. */
  async settle() {
    /** @type {Delivery[][]} */
    const arrived = [];
    for (let busy = true; busy; ) {
      this.waitingFor = "the browser's own queue of tasks to empty";
      await this.#nativeTasksDone();
      busy = this.#awaited.length > 0;
      for (const { what, arrival } of this.#awaited.splice(0)) {
        this.waitingFor = what;
        arrived.push(await arrival);
      }
      for (const source of this.#sources) {
        for (let pending = source.pending(); pending; pending = source.pending()) {
          busy = true;
          this.waitingFor = pending.what;
          await pending.arrival;
        }
      }
    }
    this.waitingFor = "";
    this.#hasBackgroundWork = false;
    for (const source of this.#sources) for (const delivery of source.deliveries()) this.clock.after(0, delivery);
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
      this.#reportUncaught(error);
    }
  }

  /**
   * Runs a callback, then its promise callbacks, then any background work that we know it started.
   * @param {() => void} callback
   */
  async runAndSettle(callback) {
    if (!this.pump.active) await this.pump.begin();
    this.run(callback);
    await this.pump.next();
    if (this.#hasBackgroundWork || !this.pump.active) await this.settle();
  }

  /** @param {number} limit in ticks */
  async advanceTo(limit) {
    for (let task = this.clock.next(limit); task; task = this.clock.next(limit)) await this.runAndSettle(task);
  }

  /** Finishes all background work and runs every task that is due now. Time does not move. */
  async catchUp() {
    await this.settle();
    while (this.clock.nextDeadline <= this.clock.now) {
      await this.advanceTo(this.clock.now);
      await this.settle();
    }
  }
}
