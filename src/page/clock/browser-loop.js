// Connects the event loop to the browser. The loop itself uses no browser API, so that Node can test it.

import { EventLoop } from "./event-loop.js";
import { MicrotaskPump } from "./microtask-pump.js";

const postNativeTask = scheduler.postTask.bind(scheduler);
const reportUncaught = reportError.bind(globalThis);
const doNothing = () => {};
/** @type {SchedulerPostTaskOptions} */
const AFTER_ALL_OTHERS = { priority: "background" };

export function makeBrowserLoop() {
  const nativeTasksDone = () => postNativeTask(doNothing, AFTER_ALL_OTHERS);
  return new EventLoop({ pump: new MicrotaskPump(), nativeTasksDone, reportUncaught });
}
