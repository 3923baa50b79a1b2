// What windows and workers have in common.

import { installAsyncWork } from "./async-work.js";
import { installMachine } from "./machine.js";
import { installChannels } from "./messages.js";
import { installRandom } from "./random.js";
import { installTime } from "./time.js";
import { installTimers } from "./timers.js";

/** @import { Log } from "./log.js" */
/** @import { Loop } from "./loop.js" */
/** @import { Realm } from "./patch.js" */
/** @import { FrameQueue } from "./timers.js" */
/** @import { Workers } from "./workers.js" */

/**
 * @param {Realm} realm
 * @param {{loop: Loop, log: Log, frames: {animation: FrameQueue, idle: FrameQueue}, nextWord: () => number, workers: Workers}} shared
 */
export function installScope(realm, { loop, log, frames, nextWord, workers }) {
  log.install(realm);
  installTime(realm, loop.clock);
  installTimers(realm, loop.clock, frames);
  installRandom(realm, nextWord);
  installChannels(realm, loop);
  installAsyncWork(realm, loop);
  installMachine(realm, loop, log);
  workers.install(realm);
}
