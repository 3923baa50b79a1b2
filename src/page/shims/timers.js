// Puts every API that waits for time on the virtual clock.

import { makeTimers } from "../clock/timeouts.js";
import { isClosed } from "../support/is-closed.js";
import { replaceMethod } from "../support/replace-builtins.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { FrameQueue } from "../clock/frame-queue.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const IDLE_READS = 10;

/**
 * @param {Realm} realm a window or a worker
 * @param {Clock} clock
 * @param {{animation: FrameQueue, idle: FrameQueue}} frames
 */
export function installTimers(realm, clock, frames) {
  const { AbortController, AbortSignal, DOMException } = realm;
  for (const [name, method] of Object.entries(makeTimers(realm, clock, isClosed)))
    replaceMethod(realm, name, () => method);

  /** @type {(queue: FrameQueue, callback: unknown, argument: (time: number) => unknown) => number} */
  const request = (queue, callback, argument) => {
    if (typeof callback !== "function") throw new TypeError("The callback provided as parameter 1 is not a function.");
    return queue.add((time) => isClosed(realm) || callback(argument(time)));
  };
  for (const name of ["requestAnimationFrame", "webkitRequestAnimationFrame"]) {
    replaceMethod(realm, name, () => (callback) => request(frames.animation, callback, Number));
  }
  for (const name of ["cancelAnimationFrame", "webkitCancelAnimationFrame"]) {
    replaceMethod(realm, name, () => (id) => frames.animation.cancel(id | 0));
  }
  replaceMethod(realm, "requestIdleCallback", () => (callback) => request(frames.idle, callback, idleDeadline));
  replaceMethod(realm, "cancelIdleCallback", () => (id) => frames.idle.cancel(id | 0));

  replaceMethod(AbortSignal, "timeout", (native) => (millis) => {
    native.call(AbortSignal, millis); // Throws what the standard says for a bad delay.
    const controller = new AbortController();
    clock.after(Number(millis), () => controller.abort(new DOMException("signal timed out", "TimeoutError")));
    return controller.signal;
  });
  installScheduler(realm, clock);
}

/** Idle callbacks work until no time remains, so each call of `timeRemaining` uses up a millisecond. */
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
