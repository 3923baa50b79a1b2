// Messages between windows become tasks of the clock, so that a message loop can neither stop time
// nor run between steps. `threads/ports.js` does the same for ports.

import { intercept } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
export function installWindowMessages(realm, loop) {
  intercept(realm, ["message"], ({ data, origin, source, ports }) => {
    loop.clock.after(0, () =>
      realm.dispatchEvent(new MessageEvent("message", { data, origin, source, ports: [...ports] })),
    );
  });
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
