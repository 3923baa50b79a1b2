// Observers, scroll events and hover change only in the browser's real frames, and an observation
// may or may not draw one. So once a page uses them, every step ends with real frames, repeated until
// they cause no new event. An observation then has nothing left to trigger.

import { intercept, replaceConstructor, watchMembers } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const MAX_ROUNDS = 4;
const SCROLL_METHODS = ["scroll", "scrollTo", "scrollBy"];
const SCROLL_MEMBERS = [...SCROLL_METHODS, "scrollTop", "scrollLeft", "scrollIntoView", "scrollIntoViewIfNeeded"];

export class RealFrames {
  needed = false;
  /** @type {(() => void)[]} */
  #held = [];
  #loop;
  #runFrame;

  /**
   * @param {EventLoop} loop
   * @param {() => Promise<void>} runFrame
   */
  constructor(loop, runFrame) {
    this.#loop = loop;
    this.#runFrame = runFrame;
    loop.clock.onSave(() => {
      const [needed, held] = [this.needed, [...this.#held]];
      return () => {
        [this.needed, this.#held] = [needed, [...held]];
      };
    });
  }

  /** @param {Realm} realm */
  install(realm) {
    const need = () => {
      this.needed = true;
    };
    for (const name of ["ResizeObserver", "IntersectionObserver"]) {
      replaceConstructor(realm, name, (build, [callback, options]) => {
        need();
        /** @type {(entries: object[], observer: object) => void} */
        const hold = (entries, observer) => {
          for (const entry of entries)
            if ("time" in entry) Object.defineProperty(entry, "time", { value: this.#loop.clock.read() });
          this.#held.push(() => callback.call(observer, entries, observer));
        };
        return build([typeof callback === "function" ? hold : callback, options]);
      });
    }
    watchMembers(realm, SCROLL_METHODS, need);
    watchMembers(realm.Element.prototype, SCROLL_MEMBERS, need);
    watchMembers(realm.HTMLElement.prototype, ["focus"], (element) => {
      // Focus scrolls its element into view.
      if (element.localName !== "canvas") need();
    });
    realm.addEventListener("hashchange", need, true);
    intercept(realm, ["scroll", "scrollend", "selectionchange"], ({ target, type, bubbles }) => {
      this.#held.push(() => target.dispatchEvent(new Event(type, { bubbles })));
    });
    // The viewport never changes, but the browser's first frame may send a `resize` event.
    if (realm === globalThis) intercept(realm, ["resize"]);
    // The host sends an empty key event after a mouse move, to avoid waiting for a frame. The page must not see it.
    intercept(realm, ["keyup"], ({ code }) => code === "");
    // Hover handlers run inside the frame, and may change what the pointer is over.
    intercept(realm, ["pointerover"], () => {
      this.#held.push(() => {});
      return false;
    });
  }

  /** Always ends with a frame. Events that are still held after `MAX_ROUNDS` frames wait for the next step. */
  async run() {
    for (let round = 1; ; round++) {
      await this.#runFrame();
      await this.#loop.catchUp();
      if (this.#held.length === 0 || round === MAX_ROUNDS) return;
      for (const delivery of this.#held.splice(0)) this.#loop.clock.after(0, delivery);
      await this.#loop.catchUp();
    }
  }
}
