// The entry point in a dedicated worker, run before its own script.

import { CanvasContexts } from "./capture/contexts.js";
import { SmallCanvases } from "./capture/small-canvases.js";
import { makeBrowserLoop } from "./clock/browser-loop.js";
import { FrameQueue } from "./clock/frame-queue.js";
import { installGlobalScope } from "./runtime/global-scope.js";
import { watchRequests } from "./shims/script-loading.js";
import { Log } from "./support/log.js";
import { copyMethods } from "./support/own-methods.js";
import { makeRandom } from "./support/random-generator.js";
import { watchMembers } from "./support/replace-builtins.js";
import { OffscreenCanvases } from "./threads/offscreen.js";
import { Turns } from "./threads/turns.js";
import { Workers } from "./threads/workers.js";
import { installWorkletScope } from "./threads/worklet-scope.js";

/** @import { WorkerStart } from "./threads/workers.js" */

function startWorker() {
  /** @type {WorkerStart} */
  const { name, id, now, seed, frameRate, calendar, sampleRate } = JSON.parse(self.name);
  Object.defineProperty(self, "name", { value: name, writable: true });
  const [log, loop, nextWord] = [new Log(), makeBrowserLoop(), makeRandom(seed)];
  const { clock } = loop;
  clock.now = now;
  const animation = new FrameQueue(clock);
  const contexts = new CanvasContexts(clock, log, new SmallCanvases(null));
  const frames = { animation, idle: new FrameQueue(clock) };
  const workers = new Workers(loop, log, { id, nextWord, frameRate, calendar });
  new OffscreenCanvases(clock, workers.ports, contexts);
  new Turns(loop, log, workers).install();
  watchRequests(self, loop);
  installGlobalScope(self, { loop, log, frames, nextWord, calendar, workers, contexts });
  // Each animation frame costs a turn, so a worker gets no frames until it requests one.
  watchMembers(self, ["requestAnimationFrame"], () => {
    clock.frameRate = frameRate;
  });
  if (sampleRate) installWorkletScope(loop, sampleRate);
  copyMethods();
}

startWorker();
