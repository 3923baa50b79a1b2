// Connects the event loop to the browser. The loop itself uses no browser API, so that Node can test it.

import { Loop } from "./event-loop.js";
import { Burst } from "./microtask-pump.js";

const postNativeTask = scheduler.postTask.bind(scheduler);
const reportUncaught = reportError.bind(globalThis);
const doNothing = () => {};
/** @type {SchedulerPostTaskOptions} */
const AFTER_ALL_OTHERS = { priority: "background" };

export function makeBrowserLoop() {
  const nativeTasksDone = () => postNativeTask(doNothing, AFTER_ALL_OTHERS);
  return new Loop({ burst: new Burst(), nativeTasksDone, reportUncaught });
}
