// Adds the runtime's style sheets to each document and shadow root, and keeps them when the page sets its own.

import { replaceAccessor } from "../support/replace-builtins.js";
import { FULLSCREEN_STYLE } from "./fullscreen.js";
import { PICKER_STYLE } from "./pickers.js";

/** @import { Realm } from "../support/replace-builtins.js" */

/** A text cursor would blink in real time. */
const STEADY_CARET = "* { caret-animation: manual !important; }";

export class InjectedStyle {
  /** @type {WeakMap<Document, {outer: CSSStyleSheet, inShadow: CSSStyleSheet}>} A sheet works in only one document. */
  #sheets = new WeakMap();

  /** @param {Realm} realm */
  install(realm) {
    const style = this;
    for (const { prototype } of [realm.Document, realm.ShadowRoot]) {
      replaceAccessor(prototype, "adoptedStyleSheets", ({ set }) => ({
        set(sheets) {
          const ours = this.ownerDocument
            ? style.#sheets.get(this.ownerDocument)?.inShadow
            : style.#sheets.get(this)?.outer;
          set.call(this, ours ? [...sheets].filter((sheet) => sheet !== ours).concat(ours) : sheets);
        },
      }));
    }
  }

  /**
   * @param {Realm} realm
   * @param {string} gameStyle the manifest's `style`
   */
  addDocument({ document, CSSStyleSheet }, gameStyle) {
    const [outer, inShadow] = [new CSSStyleSheet(), new CSSStyleSheet()];
    outer.replaceSync(STEADY_CARET + PICKER_STYLE + FULLSCREEN_STYLE + gameStyle);
    inShadow.replaceSync(PICKER_STYLE + FULLSCREEN_STYLE);
    this.#sheets.set(document, { outer, inShadow });
  }

  /** @param {Document | ShadowRoot} root a root with no sheets yet; the replaced setter adds ours */
  addRoot(root) {
    root.adoptedStyleSheets = [];
  }
}
