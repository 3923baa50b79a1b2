// Makes the clock wait for scripts, in windows and workers. The server's content security policy blocks nothing, but
// it reports the start of every request, even that of an `import()`, which no script can intercept.

import { intercept } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @param {Realm} realm a window or a worker whose `PerformanceObserver` has not been replaced yet
 * @param {EventLoop} loop
 * @param {(kind: string, url: string) => void} [onOtherRequest] is given the policy's directive, such as `img-src`.
 * Of a `blob:` or `data:` URL it gets only the scheme.
 */
export function watchRequests(realm, loop, onOtherRequest) {
  const arrivalOf = watchArrivals(realm);
  intercept(realm, ["securitypolicyviolation"], ({ effectiveDirective: kind, blockedURI: url }) => {
    if (kind !== "script-src-elem" || !url.startsWith("http")) onOtherRequest?.(kind, url);
    else
      loop.waitFor(
        `the script ${url}`,
        arrivalOf(url).then(() => []),
      );
  });
}

/**
 * @param {Realm} realm
 * @returns {(url: string) => Promise<void>} resolves once some request for the URL has ended
 */
function watchArrivals(realm) {
  /** @type {Map<string, PromiseWithResolvers<void>>} */
  const arrivals = new Map();
  /** @param {string} address */
  const arrivalOf = (address) => {
    const [url] = address.split("#");
    const arrival = arrivals.get(url) ?? Promise.withResolvers();
    arrivals.set(url, arrival);
    return arrival;
  };
  new realm.PerformanceObserver((list) => {
    for (const entry of list.getEntries()) arrivalOf(entry.name).resolve();
  }).observe({ type: "resource" });
  return (url) => arrivalOf(url).promise;
}
