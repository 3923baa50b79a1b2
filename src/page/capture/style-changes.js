// Tells whether the page's layout or styles may have changed. Reading them for every frame would
// take a tenth of a quick game's step, and most canvas games never touch them after loading.

import { replaceAccessor, replaceConstructor } from "../support/replace-builtins.js";

export class StyleChanges {
  #changed = true;
  /** Edits to a style sheet cannot be observed, so once the page has had a sheet object, any frame may differ. */
  #pageHasSheet = false;
  #observer = new MutationObserver(() => this.markChanged());

  /** Call this before the page's scripts run, and after adding our own style sheet. */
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

  /** Records a change that leaves the DOM as it is: a load, an animation, a scroll, a hover, focus. */
  markChanged() {
    this.#changed = true;
  }

  /** Whether layout or styles may have changed since the last call. */
  mayHaveChanged() {
    const changed = this.#observer.takeRecords().length > 0 || this.#changed || this.#pageHasSheet;
    this.#changed = false;
    return changed;
  }
}
