// A second virtual clock, for the adapter. An adapter must be able to wait for a menu while the game's clock is
// paused. This clock runs only while the runtime waits for one of the adapter's promises.

import { Clock, TICKS_PER_MS } from "../clock/clock.js";

/** @import { EventLoop } from "../clock/event-loop.js" */

export class AdapterClock {
  clock = new Clock();
  /** How fast the game's clock runs relative to this one during `init`; 0 when paused. */
  gameSpeed = 1;
  #loop;

  /** @param {EventLoop} loop */
  constructor(loop) {
    this.#loop = loop;
    loop.clock.onSave(() => {
      const [restoreClock, speed] = [this.clock.save(), this.gameSpeed];
      return () => {
        restoreClock();
        this.gameSpeed = speed;
      };
    });
  }

  /**
   * @param {number} millis
   * @returns {Promise<void>}
   */
  wait(millis) {
    return new Promise((resolve) => this.clock.after(millis, resolve));
  }

  /**
   * @param {() => unknown} check
   * @param {number} intervalMillis
   * @param {number} timeoutMillis
   */
  async poll(check, intervalMillis, timeoutMillis) {
    for (let waited = 0; !check(); waited += intervalMillis) {
      if (waited >= timeoutMillis) throw new Error(`waited ${timeoutMillis / 1000} s of game time for ${check}`);
      await this.wait(intervalMillis);
    }
  }

  /**
   * Runs the adapter's clock, and the game's too if `withGame`, until `promise` settles.
   * @template T
   * @param {Promise<T>} promise
   * @param {{withGame: boolean, limitSeconds: number, afterEach?: () => Promise<void>}} options
   */
  async runUntil(promise, { withGame, limitSeconds, afterEach }) {
    const loop = this.#loop;
    const limit = this.clock.now + limitSeconds * 1000 * TICKS_PER_MS;
    let pending = true;
    const settled = () => {
      pending = false;
    };
    promise.then(settled, settled);
    await loop.catchUp();
    while (pending) {
      const speed = withGame ? this.gameSpeed : 0;
      const untilGame = speed > 0 ? Math.ceil((loop.clock.nextDeadline - loop.clock.now) / speed) : Infinity;
      const ticks = Math.min(untilGame, this.clock.nextDeadline - this.clock.now);
      if (ticks === Infinity) throw new Error("its promise waits for game time, which is standing still");
      const until = this.clock.now + ticks;
      if (until > limit) throw new Error(`its promise was still pending after ${limitSeconds} s of game time`);
      await loop.advanceTo(loop.clock.now + Math.round(ticks * speed));
      await loop.catchUp();
      await afterEach?.();
      for (let task = this.clock.next(until); task; task = this.clock.next(until)) {
        loop.run(task);
        await loop.catchUp();
      }
    }
    return await promise;
  }
}
