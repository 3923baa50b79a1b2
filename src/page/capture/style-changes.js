// Tells whether the page's layout or styles may have changed. Reading them for every frame would
// take a tenth of a quick game's step, and most canvas games never touch them after loading.

import { replaceAccessor, replaceConstructor } from "../support/replace-builtins.js";

export class StyleChanges {
  #changed = true;
  /** Style sheets can be edited without any sign, so once a page has held one, any frame may differ. */
  #pageHasSheet = false;
  #observer = new MutationObserver(() => this.markChanged());

  /** Call it before the page's scripts run, and after adding our own style sheet. */
  watchTopWindow() {
    this.#observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    const noteSheet = (/** @type {unknown} */ sheet) => {
      this.#pageHasSheet = true;
      return sheet;
    };
    replaceConstructor(window, "CSSStyleSheet", (build, args) => noteSheet(build(args)));
    for (const { prototype } of [Document, ShadowRoot, HTMLStyleElement, HTMLLinkElement, SVGStyleElement]) {
      for (const name of ["styleSheets", "adoptedStyleSheets", "sheet"]) {
        replaceAccessor(prototype, name, ({ get }) => ({
          get() {
            return noteSheet(get.call(this));
          },
        }));
      }
    }
  }

  /** For changes that leave the DOM as it is: a load, an animation, a scroll, a hover, focus. */
  markChanged() {
    this.#changed = true;
  }

  /** Since the last call. */
  mayHaveChanged() {
    const changed = this.#observer.takeRecords().length > 0 || this.#changed || this.#pageHasSheet;
    this.#changed = false;
    return changed;
  }
}
