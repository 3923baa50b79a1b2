// `BroadcastChannel`. The browser would send its messages through another process, so ours go with the workers' turns.

import { replaceConstructor, replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {{channel: string, data: unknown}} Broadcast
 * @typedef {{send: (broadcast: Broadcast) => void}} Neighbour a parent or a child of this thread
 */

export class Broadcasts {
  /** @type {Set<Neighbour>} */
  neighbours = new Set();
  /** @type {Set<BroadcastChannel>} Oldest first. */
  #open = new Set();
  #origin = location.origin;
  #clock;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  /** @param {Realm} realm a window or a worker */
  install(realm) {
    const broadcasts = this;
    const { DOMException } = realm;
    const { prototype } = realm.BroadcastChannel;
    replaceConstructor(realm, "BroadcastChannel", (build, args) => {
      const channel = build(args);
      this.#open.add(channel);
      return channel;
    });
    watchMembers(prototype, ["close"], (channel) => this.#open.delete(channel));
    replaceMethod(
      prototype,
      "postMessage",
      () =>
        function (data) {
          if (!broadcasts.#open.has(this)) throw new DOMException("Channel is closed", "InvalidStateError");
          broadcasts.spread({ channel: this.name, data: structuredClone(data) }, this);
        },
    );
  }

  /**
   * @param {Broadcast} broadcast
   * @param {BroadcastChannel | Neighbour} from
   */
  spread(broadcast, from) {
    for (const neighbour of this.neighbours) if (neighbour !== from) neighbour.send(broadcast);
    for (const channel of this.#open) {
      if (channel === from || channel.name !== broadcast.channel) continue;
      const event = new MessageEvent("message", { data: structuredClone(broadcast.data), origin: this.#origin });
      this.#clock.after(0, () => this.#open.has(channel) && channel.dispatchEvent(event));
    }
  }
}
