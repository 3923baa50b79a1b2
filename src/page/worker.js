// The entry point in a dedicated worker, run before its own script. `shims/workers.js` is the parent's side.

import { makeBrowserLoop } from "./clock/browser-loop.js";
import { FrameQueue } from "./clock/frame-queue.js";
import { installGlobalScope } from "./runtime/global-scope.js";
import { STARTED, TURN, Workers } from "./shims/workers.js";
import { Log } from "./support/log.js";
import { makeRandom } from "./support/random-generator.js";
import { intercept, replaceMethod, watchMembers } from "./support/replace-builtins.js";

/** @import { TurnReport, WorkerStart } from "./shims/workers.js" */

function startWorker() {
  /** @type {WorkerStart} */
  const start = JSON.parse(self.name);
  Object.defineProperty(self, "name", { value: start.name, writable: true });
  const postToParent = self.postMessage.bind(self);
  const closeNow = self.close.bind(self);
  postToParent({ [TURN]: STARTED });
  const log = new Log();
  const loop = makeBrowserLoop();
  const { clock } = loop;
  clock.now = start.now;
  const nextWord = makeRandom(start.seed);
  const frames = { animation: new FrameQueue(clock), idle: new FrameQueue(clock) };
  installGlobalScope(self, { loop, log, frames, nextWord, workers: new Workers(loop, log, nextWord, start.frameRate) });
  // Each animation frame costs a turn, so a worker gets no frames until it requests one.
  watchMembers(self, ["requestAnimationFrame"], () => {
    clock.frameRate = start.frameRate;
  });

  let closed = false;
  replaceMethod(self, "close", () => () => {
    closed = true;
    clock.stop();
  });

  /** @type {MessageEvent[]} */
  const inbox = [];
  intercept(self, ["message"], ({ data, ports }) => {
    if (data?.[TURN] === undefined) inbox.push(new MessageEvent("message", { data, ports: [...ports] }));
    else takeTurn(data[TURN]);
  });

  /** @param {number} now */
  async function takeTurn(now) {
    await loop.catchUp();
    await loop.advanceTo(now);
    for (const message of inbox.splice(0)) clock.after(0, () => self.dispatchEvent(message));
    await loop.catchUp();
    /** @type {TurnReport} */
    const report = { nextDeadline: clock.nextDeadline, closed, lines: log.take().lines };
    postToParent({ [TURN]: report });
    if (closed) closeNow();
  }
}

startWorker();
