// The globals that the original μniverse's pages expect. Many pages bring their own, which replace these.

import { TICKS_PER_MS } from "../clock/clock.js";
import { makeTimers } from "../clock/timeouts.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { AdapterClock } from "./adapter-clock.js" */

const POLL_MS = 100;

/**
 * @param {AdapterClock} adapterClock
 * @param {EventLoop} loop
 */
export function makeOriginalGlobals(adapterClock, loop) {
  const { now } = Date;
  const faketime = {
    pause() {
      adapterClock.gameSpeed = 0;
    },
    play(speed = 1) {
      adapterClock.gameSpeed = speed;
    },
    /** @param {number} millis */
    advance(millis) {
      if (!(millis >= 0 && millis < Infinity))
        throw new RangeError(`faketime.advance(${millis}) needs a time from 0 up`);
      const limit = loop.clock.now + Math.round(millis * TICKS_PER_MS);
      for (let task = loop.clock.next(limit); task; task = loop.clock.next(limit)) loop.run(task);
    },
    get animationFrameRate() {
      return loop.clock.frameRate;
    },
    set animationFrameRate(rate) {
      if (!(rate > 0 && rate <= 1000))
        throw new RangeError(`faketime.animationFrameRate is ${rate}, not from 1 to 1000`);
      loop.clock.frameRate = rate;
    },
    get _currentTime() {
      return now();
    },
    _backups: { ...makeTimers(window, adapterClock.clock), Date },
  };
  /** @type {(timeoutMillis: number, check: () => unknown) => Promise<void>} */
  const pollAndWait = (timeoutMillis, check) => adapterClock.poll(check, POLL_MS, timeoutMillis);
  return { faketime, pollAndWait };
}
