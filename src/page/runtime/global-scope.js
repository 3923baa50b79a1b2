// Installs the replacements that both windows and workers get.

import { installBlockedSockets } from "../sandbox/blocked-sockets.js";
import { installFixedHardware } from "../sandbox/fixed-hardware.js";
import { installAsyncWork } from "../shims/async-work.js";
import { installGlProgress } from "../shims/gl-progress.js";
import { installLateAnswers } from "../shims/late-answers.js";
import { installRandom } from "../shims/random.js";
import { installTime } from "../shims/time.js";
import { installTimers } from "../shims/timers.js";
import { installAsyncWaits } from "../threads/shared-memory.js";

/** @import { CanvasContexts } from "../capture/contexts.js" */
/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { FrameQueue } from "../clock/frame-queue.js" */
/** @import { Calendar } from "../shims/time.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { Workers } from "../threads/workers.js" */

/**
 * @param {Realm} realm
 * @param {{loop: EventLoop, log: Log, frames: {animation: FrameQueue, idle: FrameQueue}, nextWord: () => number,
 *   calendar: Calendar, workers: Workers, contexts: CanvasContexts}} shared
 */
export function installGlobalScope(realm, { loop, log, frames, nextWord, calendar, workers, contexts }) {
  log.install(realm);
  installTime(realm, loop.clock, calendar);
  installTimers(realm, loop.clock, frames);
  installRandom(realm, nextWord);
  installLateAnswers(realm, loop);
  installAsyncWork(realm, loop);
  installFixedHardware(realm);
  installBlockedSockets(realm, loop, log);
  workers.install(realm);
  installAsyncWaits(realm, loop);
  contexts.install(realm);
  installGlProgress(realm, loop);
}
