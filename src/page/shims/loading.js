// What documents load by themselves: images, scripts, style sheets, fonts and frames. The clock
// waits for each, and the page gets their events in an order that does not depend on which arrived first.

import { isClosed } from "../support/is-closed.js";
import { intercept, replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { watchRequests } from "./script-loading.js";

/** @import { EventLoop, Wait } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/** Stages in the order that a browser finishes them. */
const STAGES = { resource: 0, frameWindow: 1, frameElement: 2, topWindow: 3 };
const RUNNABLE = /^\s*(|module|\w+\/(x-)?(java|ecma)script)\s*$/i;
const HELD_ELEMENTS = ["img", "image", "link", "iframe"];

/** @typedef {{target: any, type: string, stage: number, frame?: Element | null}} HeldLoad `frame` is a window's */

/**
 * The source that an element is loading, or "" if no `load` or `error` event will follow.
 * @param {any} element
 * @returns {string}
 */
const sourceOf = (element) =>
  element.localName === "link"
    ? element.href
    : element.srcdoc || (/^(https?|blob|data):/.test(element.src) ? element.src : "");

/** @type {(source: string, reported: string) => boolean} */
const isReportedAs = (source, reported) => source === reported || source.startsWith(`${reported}:`);

export class ResourceLoading {
  /** @type {WeakMap<Element, Promise<[]>>} */
  #scriptEnds = new WeakMap();
  /** @type {HeldLoad[]} */
  #held = [];
  /** @type {Set<HTMLImageElement>} The images that may be loading. */
  #images = new Set();
  /** @type {WeakMap<object, number>} The order in which scripts gave images their sources. */
  #requestOrder = new WeakMap();
  #requests = 0;
  /** @type {WeakMap<object, string>} What each link and frame last finished loading. */
  #finished = new WeakMap();
  /** @type {Map<object, () => void>} */
  #awaited = new Map();
  /** @type {Map<string, HTMLImageElement>} */
  #probeImages = new Map();
  #loop;

  /** @param {EventLoop} loop */
  constructor(loop) {
    this.#loop = loop;
    loop.addSource({ pending: () => this.#pending(), deliveries: () => this.#release() });
  }

  /**
   * @param {Realm} realm a window whose `PerformanceObserver` has not been replaced yet
   * @returns {Promise<void>} resolves when the browser has loaded the document; the page's `load` event comes later
   */
  install(realm) {
    this.#watchRequests(realm);
    this.#installImages(realm);
    const [loading, loop] = [this, this.#loop];
    // Added scripts would otherwise run in the order they happen to arrive.
    replaceMethod(
      realm.Document.prototype,
      "createElement",
      (native) =>
        function (...args) {
          const element = native.apply(this, args);
          if (element.localName === "script" || HELD_ELEMENTS.includes(element.localName)) loop.noteBackgroundWork();
          if (element.localName === "script") {
            loading.#watchScript(element);
            element.async = false;
            Object.defineProperty(element, "async", { writable: true, value: true });
          }
          return element;
        },
    );
    const stage = realm === globalThis ? STAGES.topWindow : STAGES.frameWindow;
    const frame = realm.frameElement;
    return new Promise((loaded) =>
      intercept(realm, ["load"], () => {
        this.#held.push({ target: realm, type: "load", stage, frame });
        loaded();
      }),
    );
  }

  /** @param {EventTarget} root a document, a shadow root or an image: load events go no further up */
  holdEvents(root) {
    intercept(root, ["load", "error"], ({ target, type }) => {
      if (!HELD_ELEMENTS.includes(target.localName)) return false;
      this.#held.push({ target, type, stage: target.localName === "iframe" ? STAGES.frameElement : STAGES.resource });
      this.#finished.set(target, sourceOf(target));
      this.#awaited.get(target)?.();
      this.#awaited.delete(target);
      return true;
    });
  }

  /**
   * Notices the images and style sheets that a document asks for, even from within a style sheet.
   * @param {Realm} realm
   */
  #watchRequests(realm) {
    watchRequests(realm, this.#loop, (kind, url) => {
      const { document } = realm;
      if (kind === "img-src") {
        for (const image of document.images) if (!image.complete) this.#images.add(image);
        if (url.startsWith("http")) this.#addProbeImage(url);
      } else if (kind === "style-src-elem") {
        const links = Array.from(document.querySelectorAll("link[rel=stylesheet i]:not([disabled])"));
        for (const link of links.filter((each) => isReportedAs(sourceOf(each), url) && this.#isLoading(each))) {
          const { what, arrival } = this.#endOf(link);
          this.#loop.waitFor(
            what,
            arrival.then(() => []),
          );
        }
      } else if (kind === "script-src-elem") {
        for (const script of document.scripts) {
          const end = this.#scriptEnds.get(script);
          if (!end || !isReportedAs(script.src, url) || script.noModule || !RUNNABLE.test(script.type)) continue;
          this.#scriptEnds.delete(script);
          this.#loop.waitFor(`a script from a ${url}: URL`, end);
        }
      }
    });
  }

  /** @param {HTMLScriptElement} script Only its own events tell when one from a `blob:` or `data:` URL has arrived. */
  #watchScript(script) {
    /** @type {Promise<[]>} */
    const end = new Promise((resolve) => {
      for (const type of ["load", "error"]) script.addEventListener(type, () => resolve([]));
    });
    this.#scriptEnds.set(script, end);
  }

  /**
   * Loads the URL in an `Image` of ours, which shares the request and so tells when a style sheet's image has arrived.
   * It also keeps the image in memory. Otherwise garbage collection would decide whether a later use has it at once.
   * @param {string} url
   */
  #addProbeImage(url) {
    if (!this.#probeImages.has(url)) this.#probeImages.set(url, Object.assign(new Image(), { src: url }));
  }

  /** @param {Realm} realm */
  #installImages(realm) {
    const { DOMException } = realm;
    const { prototype } = realm.HTMLImageElement;
    watchMembers(prototype, ["src", "srcset", "setAttribute"], (image) => {
      if (!this.#requestOrder.has(image)) this.holdEvents(image);
      this.#requestOrder.set(image, ++this.#requests);
      this.#images.add(image);
      this.#loop.noteBackgroundWork();
    });
    // The native `decode` waits for a real frame.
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
          if (this.naturalWidth === 0) throw new DOMException("The source image cannot be decoded.", "EncodingError");
        },
    );
  }

  /** @param {Element} element a link or a frame */
  #isLoading(element) {
    return sourceOf(element) !== "" && sourceOf(element) !== this.#finished.get(element);
  }

  /**
   * @param {Element} element
   * @returns {Wait<void>}
   */
  #endOf(element) {
    const earlier = this.#awaited.get(element);
    return {
      what: `<${element.localName}> to load ${sourceOf(element)}`,
      arrival: new Promise((resolve) => this.#awaited.set(element, () => resolve(earlier?.()))),
    };
  }

  #pending() {
    for (const image of this.#images) {
      this.#images.delete(image);
      // The browser loads no image for a document without a window, such as a template's.
      if (!image.complete && image.ownerDocument.defaultView) return this.#endOf(image);
    }
    return this.#pendingIn(document);
  }

  /**
   * @param {Document} document
   * @returns {Wait<unknown> | null}
   */
  #pendingIn(document) {
    if (document.fonts.status === "loading") {
      for (const face of document.fonts) {
        if (face.status === "loading")
          return { what: `the font ${face.family}`, arrival: face.loaded.then(String, String) };
      }
    }
    for (const frame of document.getElementsByTagName("iframe")) {
      const pending = this.#isLoading(frame)
        ? this.#endOf(frame)
        : frame.contentDocument && this.#pendingIn(frame.contentDocument);
      if (pending) return pending;
    }
    return null;
  }

  #release() {
    if (this.#held.length === 0) return [];
    /** @type {(load: HeldLoad) => number} */
    const order = (load) => this.#requestOrder.get(load.target) ?? 0;
    /** @type {(a: HeldLoad, b: HeldLoad) => number} */
    const position = (a, b) => {
      const [first, second] = [a, b].map(({ target, frame }) => frame ?? target);
      if (first === second) return 0;
      return first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
    };
    const held = this.#held
      .splice(0)
      .filter(({ target, frame }) => !(frame && isClosed(target)) && this.#probeImages.get(target.src) !== target);
    held.sort((a, b) => a.stage - b.stage || order(a) - order(b) || position(a, b));
    return held.map(
      ({ target, type }) =>
        () =>
          target.dispatchEvent(new Event(type)),
    );
  }
}
