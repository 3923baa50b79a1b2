// Blocks dialogs, new windows, closing, navigation and downloads. Network access is blocked by the proxy, not here.

import { replaceMethod } from "../support/replace-builtins.js";

/** @import { Log } from "../support/log.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const DISMISSALS = { alert: undefined, confirm: false, prompt: null, print: undefined };

/**
 * @param {Realm} realm
 * @param {Log} log
 */
export function installBlockedActions(realm, log) {
  for (const [name, answer] of Object.entries(DISMISSALS)) {
    replaceMethod(realm, name, () => (message = "") => {
      log.add(`dismissed: ${name}(${JSON.stringify(String(message))})`);
      return answer;
    });
  }
  replaceMethod(realm, "open", () => (url = "about:blank") => {
    log.add(`blocked: a new window for ${url}`, "leaving");
    return null;
  });
  replaceMethod(realm, "close", () => () => log.add("blocked: closing the window", "leaving"));

  /** @type {any} */ (realm).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const isDownload = event.downloadRequest !== null;
    // Frames inside the game may navigate to any of the game's files.
    if (!isDownload && (event.destination.sameDocument || realm !== globalThis)) return;
    event.preventDefault();
    log.add(`blocked: ${isDownload ? "a download of" : "navigation to"} ${event.destination.url}`, "leaving");
  });
}
