// Messages within a page become tasks of the clock, so that a message loop can neither stop time
// nor run between steps.

import { intercept, replaceConstructor, watchMembers } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @param {EventTarget} target
 * @param {EventLoop} loop
 */
function deferMessages(target, loop) {
  intercept(target, ["message"], ({ data, origin, source, ports }) => {
    loop.clock.after(0, () =>
      target.dispatchEvent(new MessageEvent("message", { data, origin, source, ports: [...ports] })),
    );
  });
}

/**
 * @param {Realm} realm a window or a worker
 * @param {EventLoop} loop
 */
export function installChannels(realm, loop) {
  watchMembers(realm.MessagePort.prototype, ["postMessage"], () => loop.noteBackgroundWork());
  replaceConstructor(realm, "MessageChannel", (build) => {
    const channel = build([]);
    deferMessages(channel.port1, loop);
    deferMessages(channel.port2, loop);
    return channel;
  });
}

/**
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
export function installWindowMessages(realm, loop) {
  deferMessages(realm, loop);
  let { postMessage } = realm;
  // A wrapper around `postMessage` would become the sender of every message, so a getter watches for its use instead.
  Object.defineProperty(realm, "postMessage", {
    get() {
      loop.noteBackgroundWork();
      return postMessage;
    },
    set(replacement) {
      postMessage = replacement;
    },
  });
}
