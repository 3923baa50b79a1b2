// Hides the APIs whose answers differ between machines or moments, and those that would run outside the clock.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";

const FIXED_NAVIGATOR = {
  hardwareConcurrency: 4,
  deviceMemory: 8,
  onLine: true,
  language: "en-US",
  languages: Object.freeze(["en-US"]),
};
/** Other browsers lack these APIs too, so pages check before using them. */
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
  // Garbage collection is unpredictable, and the standard allows these callbacks never to run.
  replaceMethod(realm.FinalizationRegistry.prototype, "register", () => () => {});
}
