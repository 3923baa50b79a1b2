// A clipboard for the episode. The browser has one for all its pages, so a paste would bring in what an earlier
// episode or another environment had copied. This one holds what a listener puts there, or else the selected text.

import { intercept, replaceMethod } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */

/** @typedef {Pick<Realm, "ClipboardEvent" | "DataTransfer" | "document">} Globals a window's, before its scripts ran */

const PLAIN_TEXT = "text/plain";

export class EpisodeClipboard {
  /** @type {Map<string, string>} by MIME type */
  #content = new Map();

  /** @param {Realm} realm */
  install(realm) {
    const globals = {
      ClipboardEvent: realm.ClipboardEvent,
      DataTransfer: realm.DataTransfer,
      document: realm.document,
    };
    intercept(realm, ["copy", "cut", "paste"], (event) => {
      event.preventDefault();
      const target = event.composedPath()[0];
      if (event.type === "paste") this.#paste(globals, target);
      else this.#copy(globals, target, event.type);
    });
    const scripted = realm.Clipboard?.prototype;
    replaceMethod(scripted, "readText", () => async () => this.#content.get(PLAIN_TEXT) ?? "");
    replaceMethod(scripted, "writeText", () => async (text) => {
      this.#content = new Map([[PLAIN_TEXT, String(text)]]);
    });
  }

  /**
   * @param {Globals} realm
   * @param {EventTarget} target
   * @param {string} type
   */
  #copy(realm, target, type) {
    const data = new realm.DataTransfer();
    if (!fireClipboardEvent(realm, target, type, data)) {
      if (data.types.length > 0) this.#content = new Map(data.types.map((format) => [format, data.getData(format)]));
      return;
    }
    const text = String(realm.document.getSelection() ?? "");
    if (!text || realm.document.activeElement?.matches("input[type=password]")) return;
    this.#content = new Map([[PLAIN_TEXT, text]]);
    if (type === "cut") realm.document.execCommand("delete");
  }

  /**
   * @param {Globals} realm
   * @param {EventTarget} target
   */
  #paste(realm, target) {
    const data = new realm.DataTransfer();
    for (const [format, content] of this.#content) data.setData(format, content);
    const text = this.#content.get(PLAIN_TEXT);
    if (fireClipboardEvent(realm, target, "paste", data) && text) realm.document.execCommand("insertText", false, text);
  }
}

/**
 * @param {Globals} realm
 * @param {EventTarget} target
 * @param {string} type
 * @param {DataTransfer} clipboardData
 * @returns {boolean} false if a listener cancelled it
 */
function fireClipboardEvent(realm, target, type, clipboardData) {
  const event = new realm.ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return target.dispatchEvent(event);
}
