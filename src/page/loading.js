// What documents load by themselves: images, scripts, style sheets, fonts and frames.

import { intercept, replaceMethod, watchMembers } from "./patch.js";

/** @import { Loop } from "./loop.js" */
/** @import { Realm } from "./patch.js" */

/** Stages in the order that a browser finishes them. */
const STAGES = { resource: 0, frameWindow: 1, frameElement: 2, topWindow: 3 };

/** @typedef {{target: any, type: string, stage: number}} HeldLoad */

export class Loading {
  /** @type {HeldLoad[]} */
  #held = [];
  /** @type {WeakMap<object, number>} When each image was given its source by a script. */
  #requestOrder = new WeakMap();
  #requests = 0;
  /** @type {Map<string, object>} A loaded image is ready at once for its next user, until it is collected. */
  #keptImages = new Map();
  #loop;

  /** @param {Loop} loop */
  constructor(loop) {
    this.#loop = loop;
    loop.collectFrom(() => (this.#held.length === 0 ? [] : this.#release()));
  }

  /**
   * @param {Realm} realm
   * @returns {Promise<void>} resolves when the browser has loaded the document; the page learns of it later
   */
  install(realm) {
    // The server's policy only reports, and it reports every request, including those that
    // no script can intercept: `import()`, fonts, and images in style sheets.
    intercept(realm, ["securitypolicyviolation"], () => {
      this.#loop.networkBusy = true;
    });
    this.#installImages(realm);

    // Added scripts would otherwise run in the order they happen to arrive.
    replaceMethod(
      realm.Document.prototype,
      "createElement",
      (native) =>
        function (...args) {
          const element = native.apply(this, args);
          if (element.localName === "script") {
            element.async = false;
            Object.defineProperty(element, "async", { writable: true, value: true });
          }
          return element;
        },
    );
    const stage = realm === globalThis ? STAGES.topWindow : STAGES.frameWindow;
    return new Promise((loaded) =>
      intercept(realm, ["load"], () => {
        this.#held.push({ target: realm, type: "load", stage });
        loaded();
      }),
    );
  }

  /** @param {EventTarget} root */
  holdEvents(root) {
    intercept(root, ["load", "error"], ({ target, type }) => {
      if (!["img", "image", "link", "iframe"].includes(target.localName)) return false;
      if (target.currentSrc?.startsWith("http")) this.#keptImages.set(target.currentSrc, target);
      this.#held.push({ target, type, stage: target.localName === "iframe" ? STAGES.frameElement : STAGES.resource });
      return true;
    });
  }

  /** @param {Realm} realm */
  #installImages(realm) {
    const { prototype } = realm.HTMLImageElement;
    /** @param {HTMLImageElement} image */
    const requested = (image) => {
      // One outside the document sends its events nowhere else.
      if (!this.#requestOrder.has(image)) this.holdEvents(image);
      this.#requestOrder.set(image, ++this.#requests);
    };
    watchMembers(prototype, ["src", "srcset", "setAttribute"], requested);

    // The browser's own waits for a real frame.
    replaceMethod(
      prototype,
      "decode",
      () =>
        async function () {
          if (!this.complete) {
            await new Promise((finish) => {
              for (const type of ["load", "error"]) this.addEventListener(type, finish, { once: true });
            });
          }
          if (this.naturalWidth === 0) throw new realm.DOMException("The source image cannot be decoded.", "EncodingError");
        },
    );
  }

  #release() {
    /** @type {(load: HeldLoad) => number} */
    const order = (load) => this.#requestOrder.get(load.target) ?? 0;
    /** @type {(a: HeldLoad, b: HeldLoad) => number} */
    const position = (a, b) => {
      const [first, second] = [a, b].map(({ target }) => target.frameElement ?? target);
      if (first === second) return 0;
      return first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
    };
    const held = this.#held.splice(0).sort((a, b) => a.stage - b.stage || order(a) - order(b) || position(a, b));
    return held.map(({ target, type }) => () => target.dispatchEvent(new Event(type)));
  }
}
