// Every way of waiting for time.

import { TICKS_PER_MS } from "../clock/clock.js";
import { replaceMethod } from "../support/replace-builtins.js";

/** @import { Clock, Task } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

// HTML raises short timeouts to 4 ms once they are nested more than five deep.
const FREE_NESTING = 5;
const NESTED_MINIMUM_MS = 4;
const IDLE_READS = 10;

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

/**
 * `setTimeout` and its kin, on `clock`.
 * @param {Realm} realm
 * @param {Clock} clock
 */
export function makeTimers(realm, clock) {
  /** @type {Map<number, Task>} */
  const active = new Map();
  let lastId = 0;

  /** @type {(repeats: boolean) => (handler: unknown, timeout?: any, ...args: unknown[]) => number} */
  const starter =
    (repeats) =>
    (handler, timeout, ...args) => {
      const id = ++lastId;
      const millis = Math.max(timeout | 0, 0);
      const callback =
        typeof handler === "function"
          ? handler
          : new realm.Function("source", "(0, eval)(source)").bind(realm, String(handler));
      const arm = () => {
        const nesting = clock.timerNesting;
        const delay = nesting > FREE_NESTING ? Math.max(millis, NESTED_MINIMUM_MS) : millis;
        const fire = () => {
          clock.timerNesting = nesting + 1;
          try {
            // A frame that has been removed runs nothing more.
            if (realm.closed) active.delete(id);
            else callback.apply(realm, args);
          } finally {
            if (repeats && active.has(id)) arm();
            else active.delete(id);
          }
        };
        active.set(id, clock.after(delay, fire));
      };
      arm();
      return id;
    };

  /** @type {() => (id: any) => void} */
  const stopper = () => (id) => {
    clock.cancel(active.get(id | 0));
    active.delete(id | 0);
  };
  return { setTimeout: starter(false), setInterval: starter(true), clearTimeout: stopper(), clearInterval: stopper() };
}

/**
 * @param {Realm} realm a window or a worker
 * @param {Clock} clock
 * @param {{animation: FrameQueue, idle: FrameQueue}} frames
 */
export function installTimers(realm, clock, frames) {
  for (const [name, method] of Object.entries(makeTimers(realm, clock))) replaceMethod(realm, name, () => method);

  /** @type {(queue: FrameQueue, callback: unknown, argument: (time: number) => unknown) => number} */
  const request = (queue, callback, argument) => {
    if (typeof callback !== "function")
      throw new realm.TypeError("The callback provided as parameter 1 is not a function.");
    return queue.add((time) => realm.closed || callback(argument(time)));
  };
  for (const name of ["requestAnimationFrame", "webkitRequestAnimationFrame"]) {
    replaceMethod(realm, name, () => (callback) => request(frames.animation, callback, Number));
  }
  for (const name of ["cancelAnimationFrame", "webkitCancelAnimationFrame"]) {
    replaceMethod(realm, name, () => (id) => frames.animation.cancel(id | 0));
  }
  replaceMethod(realm, "requestIdleCallback", () => (callback) => request(frames.idle, callback, idleDeadline));
  replaceMethod(realm, "cancelIdleCallback", () => (id) => frames.idle.cancel(id | 0));

  replaceMethod(realm.AbortSignal, "timeout", (native) => (millis) => {
    native.call(realm.AbortSignal, millis); // Throws what the standard says for a bad delay.
    const controller = new realm.AbortController();
    clock.after(Number(millis), () => controller.abort(new realm.DOMException("signal timed out", "TimeoutError")));
    return controller.signal;
  });
  installScheduler(realm, clock);
}

/** Idle work goes on until no time remains, so each question uses up a millisecond. */
function idleDeadline() {
  let remaining = IDLE_READS;
  return { didTimeout: false, timeRemaining: () => Math.max(remaining--, 0) };
}

/**
 * @param {any} realm
 * @param {Clock} clock
 */
function installScheduler(realm, clock) {
  /** @type {(callback: () => unknown, options?: SchedulerPostTaskOptions) => Promise<unknown>} */
  const postTask = (callback, { delay = 0, signal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const task = clock.after(delay, () => new Promise((finish) => finish(callback())).then(resolve, reject));
      signal?.addEventListener("abort", () => {
        clock.cancel(task);
        reject(signal.reason);
      });
    });
  replaceMethod(realm.Scheduler.prototype, "postTask", () => postTask);
  replaceMethod(realm.Scheduler.prototype, "yield", () => () => postTask(() => {}));
}
