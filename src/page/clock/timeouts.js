// Timeouts and intervals on a virtual clock, by HTML's rules.

/** @import { Clock, Task } from "./clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

// HTML raises short timeouts to 4 ms once they are nested more than five deep.
const MAX_UNCLAMPED_NESTING = 5;
const NESTED_MINIMUM_MS = 4;

/**
 * Makes `setTimeout`, `setInterval` and their `clear` functions, which run on `clock`.
 * @param {Realm} realm
 * @param {Clock} clock
 * @param {(realm: Realm) => boolean} isClosed
 */
export function makeTimers(realm, clock, isClosed = () => false) {
  const RealmFunction = realm.Function;
  /** @type {Map<number, Task>} */
  let active = new Map();
  let lastId = 0;
  // A page with frames is never saved, and a saver would keep a removed frame alive.
  if (realm === globalThis) {
    clock.onSave(() => {
      const [timers, id] = [[...active], lastId];
      return () => {
        [active, lastId] = [new Map(timers), id];
      };
    });
  }

  /** @type {(repeats: boolean) => (handler: unknown, timeout?: any, ...args: unknown[]) => number} */
  const makeSetter =
    (repeats) =>
    (handler, timeout, ...args) => {
      const id = ++lastId;
      const millis = Math.max(timeout | 0, 0);
      const callback =
        typeof handler === "function"
          ? handler
          : new RealmFunction("source", "(0, eval)(source)").bind(realm, String(handler));
      const schedule = () => {
        const nesting = clock.timerNesting;
        const delay = nesting > MAX_UNCLAMPED_NESTING ? Math.max(millis, NESTED_MINIMUM_MS) : millis;
        const fire = () => {
          clock.timerNesting = nesting + 1;
          try {
            // A frame that has been removed runs nothing more.
            if (isClosed(realm)) active.delete(id);
            else callback.apply(realm, args);
          } finally {
            if (repeats && active.has(id)) schedule();
            else active.delete(id);
          }
        };
        active.set(id, clock.after(delay, fire));
      };
      schedule();
      return id;
    };

  /** @type {() => (id: any) => void} */
  const makeClearer = () => (id) => {
    clock.cancel(active.get(id | 0));
    active.delete(id | 0);
  };
  return {
    setTimeout: makeSetter(false),
    setInterval: makeSetter(true),
    clearTimeout: makeClearer(),
    clearInterval: makeClearer(),
  };
}
