// Messages within a page become tasks of the clock, so that a message loop can neither stop time
// nor run between steps.

import { intercept, replaceConstructor } from "./patch.js";

/** @import { Clock } from "./clock.js" */
/** @import { Realm } from "./patch.js" */

/**
 * @param {EventTarget} target
 * @param {Clock} clock
 */
export function deferMessages(target, clock) {
  intercept(target, ["message"], ({ data, origin, source, ports }) => {
    clock.after(0, () => target.dispatchEvent(new MessageEvent("message", { data, origin, source, ports: [...ports] })));
  });
}

/**
 * @param {Realm} realm a window or a worker
 * @param {Clock} clock
 */
export function installChannels(realm, clock) {
  replaceConstructor(realm, "MessageChannel", (build) => {
    const channel = build([]);
    deferMessages(channel.port1, clock);
    deferMessages(channel.port2, clock);
    return channel;
  });
}
