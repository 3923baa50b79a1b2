// Makes `WebSocket` and `EventSource` fail at once. They could never connect, and the browser would report that only
// after a real, random delay.

/** @import { Log } from "../support/log.js" */
/** @import { EventLoop } from "../clock/event-loop.js" */

/** Each class's `readyState` once it is closed. */
const CLOSED = { WebSocket: 3, EventSource: 2 };

/**
 * @param {any} realm a window or a worker
 * @param {EventLoop} loop
 * @param {Log} log
 */
export function installBlockedSockets(realm, loop, log) {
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
