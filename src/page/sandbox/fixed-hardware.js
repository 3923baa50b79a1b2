// Hides what differs from one machine or moment to the next, and what would run outside the clock.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";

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

/**
 * @param {any} realm a window or a worker
 */
export function installFixedHardware(realm) {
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
}
