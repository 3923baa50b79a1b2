// Installs the replacements that both windows and workers get.

import { installBlockedSockets } from "../sandbox/blocked-sockets.js";
import { installFixedHardware } from "../sandbox/fixed-hardware.js";
import { installAsyncWork } from "../shims/async-work.js";
import { installChannels } from "../shims/messages.js";
import { installRandom } from "../shims/random.js";
import { installTime } from "../shims/time.js";
import { installTimers } from "../shims/timers.js";

/** @import { Log } from "../support/log.js" */
/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { FrameQueue } from "../clock/frame-queue.js" */
/** @import { Workers } from "../shims/workers.js" */

/**
 * @param {Realm} realm
 * @param {{loop: EventLoop, log: Log, frames: {animation: FrameQueue, idle: FrameQueue}, nextWord: () => number,
 *   workers: Workers}} shared
 */
export function installGlobalScope(realm, { loop, log, frames, nextWord, workers }) {
  log.install(realm);
  installTime(realm, loop.clock);
  installTimers(realm, loop.clock, frames);
  installRandom(realm, nextWord);
  installChannels(realm, loop);
  installAsyncWork(realm, loop);
  installFixedHardware(realm);
  installBlockedSockets(realm, loop, log);
  workers.install(realm);
}
