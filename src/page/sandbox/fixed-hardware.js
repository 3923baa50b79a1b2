// Hides what differs from one machine or moment to the next, and what would run outside the clock.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";

/** @import { Log } from "../support/log.js" */
/** @import { Loop } from "../clock/event-loop.js" */

const FIXED_NAVIGATOR = {
  hardwareConcurrency: 4,
  deviceMemory: 8,
  onLine: true,
  language: "en-US",
  languages: Object.freeze(["en-US"]),
};
/** Other browsers lack these too, so pages check before using them. */
const REMOVED = {
  realm: [
    "SharedWorker",
    "RTCPeerConnection",
    "webkitRTCPeerConnection",
    "WebTransport",
    "speechSynthesis",
    "PressureObserver",
  ],
  navigator: ["serviceWorker", "connection", "getBattery", "gpu", "locks"],
  Performance: ["memory"],
  Document: ["startViewTransition"],
};
const CLOSED = { WebSocket: 3, EventSource: 2 };

/**
 * @param {any} realm a window or a worker
 * @param {Loop} loop
 * @param {Log} log
 */
export function installMachine(realm, loop, log) {
  const navigator = Object.getPrototypeOf(realm.navigator);
  for (const [name, value] of Object.entries(FIXED_NAVIGATOR))
    replaceAccessor(navigator, name, () => ({ get: () => value }));
  const owners = {
    realm,
    navigator,
    Performance: realm.Performance.prototype,
    Document: realm.Document?.prototype ?? {},
  };
  for (const [owner, names] of Object.entries(REMOVED))
    for (const name of names) delete Reflect.get(owners, owner)[name];
  // The standard allows the collector never to call back.
  replaceMethod(realm.FinalizationRegistry.prototype, "register", () => () => {});

  // These could never connect. The browser would say so after a real, random delay; this says it at once.
  for (const [name, closed] of Object.entries(CLOSED)) {
    class Refused extends realm.EventTarget {
      readyState = 0;

      /** @param {string} url */
      constructor(url) {
        super();
        this.url = String(url);
        log.add(`request failed: ${url} (a game has no network)`);
        const failures = [
          new Event("error"),
          ...(name === "WebSocket" ? [new CloseEvent("close", { code: 1006 })] : []),
        ];
        for (const event of failures) {
          this.addEventListener(event.type, () => Reflect.get(this, `on${event.type}`)?.call(this, event));
          loop.clock.after(0, () => {
            this.readyState = closed;
            this.dispatchEvent(event);
          });
        }
      }

      send() {}
      close() {}
    }
    const constants = { ...realm[name] };
    Object.assign(Refused.prototype, constants);
    realm[name] = Object.assign(Refused, constants);
  }
}
