// Tells whether the page's layout or styles may have changed. Reading them for every frame would
// take a tenth of a quick game's step, and most canvas games never touch them after loading.

import { replaceAccessor, replaceConstructor, watchMembers } from "../support/replace-builtins.js";

/** Other elements have states, such as `:checked`, that change with no trace in the document. */
const HAS_HIDDEN_STATE =
  ":not(html, head, body, meta, title, link, style, script, noscript, canvas, div, span, p, br, b, strong, kbd, h1, h2, h3, a), [popover]";

export class StyleChanges {
  #version = 0;
  /** Edits to a style sheet cannot be observed, so once the page has had a sheet object, any frame may differ. */
  #pageHasSheet = false;
  #seesAll = false;
  #url = "";
  #observer = new MutationObserver(() => this.markChanged());

  /** Call this before the page's scripts run, and after adding our own style sheet. */
  watchTopWindow() {
    this.#seesAll = true;
    this.#observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    watchMembers(Object.getPrototypeOf(document.fonts), ["add", "delete", "clear"], () => this.markChanged());
    window.addEventListener("focusout", () => this.markChanged(), true);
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
    this.#version++;
  }

  /** Records that the page has a frame or a shadow tree, whose changes are not observed. */
  markOtherRoot() {
    this.#seesAll = false;
  }

  /** Makes a function that tells whether layout or styles may have changed since it was last called. */
  makeChangeCheck() {
    let seen = -1;
    return () => {
      if (this.#observer.takeRecords().length > 0 || this.#pageHasSheet || this.#url !== document.URL) this.#version++;
      const changed = seen !== this.#version;
      [seen, this.#url] = [this.#version, document.URL];
      return changed;
    };
  }

  /** Makes a function that is true only if it is certain that they have not. */
  makeStillCheck() {
    const mayHaveChanged = this.makeChangeCheck();
    /** @type {boolean | undefined} */
    let isPlain;
    return () => {
      if (!this.#seesAll) return false;
      if (mayHaveChanged()) {
        isPlain = undefined;
        return false;
      }
      // A font changes the layout when it arrives.
      isPlain ??= document.fonts.size === 0 && document.querySelector(HAS_HIDDEN_STATE) === null;
      return isPlain;
    };
  }
}
