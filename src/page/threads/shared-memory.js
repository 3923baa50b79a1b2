// Memory that threads share. Such threads may block until another acts, so they cannot just take turns.

import { replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/** Engines put their memory near the top of a small message, so the search is short. */
const MAX_VALUES = 2000;

/** @param {unknown} data */
export function sharesMemory(data) {
  const values = [data];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value !== "object" || value === null) continue;
    const isView = ArrayBuffer.isView(value) || value instanceof WebAssembly.Memory;
    if ((isView ? value.buffer : value) instanceof SharedArrayBuffer) return true;
    if (isView) continue;
    const inner = value instanceof Map ? [...value.values()] : Array.isArray(value) ? value : Object.values(value);
    values.push(...inner.slice(0, MAX_VALUES - values.length));
  }
  return false;
}

/**
 * Puts the timeout of `Atomics.waitAsync` on the clock.
 * @param {Realm} realm a window or a worker
 * @param {EventLoop} loop
 */
export function installAsyncWaits(realm, loop) {
  watchMembers(realm.Atomics, ["notify"], () => loop.noteBackgroundWork());
  const { notify } = realm.Atomics;
  replaceMethod(realm.Atomics, "waitAsync", (native) => (cells, index, expected, timeout) => {
    const result = native(cells, index, expected, timeout <= 0 ? 0 : Infinity);
    if (!result.async) return result;
    const value = new Promise((resolve) => {
      let hasTimedOut = false;
      const timeOut = () => {
        hasTimedOut = true;
        resolve("timed-out");
      };
      const timer = timeout < Infinity ? loop.clock.after(timeout, timeOut) : undefined;
      result.value.then(() => {
        // The browser cannot withdraw a waiter, so one that has timed out passes its notice on.
        if (hasTimedOut) notify(cells, index, 1);
        loop.clock.cancel(timer);
        resolve("ok");
      });
    });
    return { async: true, value };
  });
}
