// The globals that the original μniverse's pages expect. Many pages bring their own, which replace these.

import { TICKS_PER_MS } from "../clock/clock.js";
import { makeTimers } from "../clock/timeouts.js";

/** @import { Loop } from "../clock/event-loop.js" */
/** @import { Backstage } from "./adapter-clock.js" */

const POLL_MS = 100;

/**
 * @param {Backstage} backstage
 * @param {Loop} loop
 */
export function makeOriginalGlobals(backstage, loop) {
  const { now } = Date;
  const faketime = {
    pause() {
      backstage.gameSpeed = 0;
    },
    play(speed = 1) {
      backstage.gameSpeed = speed;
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
    _backups: { ...makeTimers(window, backstage.clock), Date },
  };
  /** @type {(timeoutMillis: number, check: () => unknown) => Promise<void>} */
  const pollAndWait = (timeoutMillis, check) => backstage.poll(check, POLL_MS, timeoutMillis);
  return { faketime, pollAndWait };
}
