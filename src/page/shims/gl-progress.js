// WebGL's fences and queries tell how far the browser has got with drawing. Here drawing takes no virtual time, so
// each is finished in the clock's next task.

import { realDelay } from "../support/real-timers.js";
import { replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const QUERY_POLL_MS = 1;

/**
 * @param {Realm} realm a window or a worker
 * @param {EventLoop} loop
 */
export function installGlProgress(realm, loop) {
  const { prototype } = realm.WebGL2RenderingContext;
  const { getQueryParameter } = prototype;
  /** @type {WeakSet<object>} */
  const unfinished = new WeakSet();

  replaceMethod(
    prototype,
    "fenceSync",
    (native) =>
      function (...args) {
        const fence = native.apply(this, args);
        if (fence) unfinished.add(fence);
        loop.clock.after(0, () => unfinished.delete(fence));
        return fence;
      },
  );

  /** @type {(name: string, answer: (gl: any, isDone: boolean, real: any, args: any[]) => unknown) => void} */
  const replaceAnswer = (name, answer) =>
    replaceMethod(
      prototype,
      name,
      (native) =>
        function (...args) {
          return answer(this, !unfinished.has(args[0]), native.apply(this, args), args);
        },
    );
  replaceAnswer("clientWaitSync", (gl, isDone, real) => {
    if (real === gl.WAIT_FAILED) return real;
    return isDone ? gl.ALREADY_SIGNALED : gl.TIMEOUT_EXPIRED;
  });
  replaceAnswer("getSyncParameter", (gl, isDone, real, [, parameter]) => {
    if (real === null || parameter !== gl.SYNC_STATUS) return real;
    return isDone ? gl.SIGNALED : gl.UNSIGNALED;
  });
  replaceAnswer("getQueryParameter", (gl, isDone, real, [, parameter]) => {
    if (real === null || isDone) return real;
    return parameter === gl.QUERY_RESULT_AVAILABLE ? false : 0;
  });

  /** @type {(gl: WebGL2RenderingContext, query: WebGLQuery) => Promise<(() => void)[]>} */
  const resultOf = async (gl, query) => {
    // The answer is null once the query is deleted, or is under way again.
    do await realDelay(QUERY_POLL_MS);
    while (getQueryParameter.call(gl, query, gl.QUERY_RESULT_AVAILABLE) === false);
    return [() => unfinished.delete(query)];
  };
  watchMembers(prototype, ["endQuery"], (gl, [target]) => {
    const query = gl.getQuery(target, gl.CURRENT_QUERY);
    if (!query) return;
    unfinished.add(query);
    loop.waitFor("a WebGL query", resultOf(gl, query));
  });
}
