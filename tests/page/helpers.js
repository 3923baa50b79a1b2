import { TICKS_PER_MS } from "../../src/page/clock/clock.js";
import { EventLoop } from "../../src/page/clock/event-loop.js";

/** Runs everything that is due in the next `ticks`. */
export function advanceTicks(clock, ticks) {
  const limit = clock.now + ticks;
  for (let task = clock.next(limit); task; task = clock.next(limit)) task();
}

export const advance = (clock, millis) => advanceTicks(clock, millis * TICKS_PER_MS);

export const millisOf = (clock) => clock.now / TICKS_PER_MS;

/** Resolves after all promise callbacks, as the browser's pump does. */
export const nextNodeTask = () => new Promise(setImmediate);

/** The real event loop, with Node's tasks in place of the browser's. */
export function makeLoop() {
  const uncaught = [];
  const loop = new EventLoop({
    pump: { active: true, next: nextNodeTask },
    nativeTasksDone: nextNodeTask,
    reportUncaught: (error) => uncaught.push(error),
  });
  return { loop, clock: loop.clock, uncaught };
}
