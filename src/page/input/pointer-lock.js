// Pointer lock, made in the page. The browser's own needs a real gesture, and comes after a real delay.

import { intercept, replaceAccessor, replaceMethod } from "../support/replace-builtins.js";
import { eventClassesFor } from "./dom-events.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const MOUSE_EVENTS = ["mousemove", "mousedown", "mouseup", "dblclick"];
const POINTER_EVENTS = ["pointermove", "pointerdown", "pointerup", "click", "auxclick", "contextmenu"];

export class PointerLock {
  /** @type {Element | null} */
  #element = null;
  #clock;
  #hasHadGesture;

  /**
   * @param {Clock} clock
   * @param {() => boolean} hasHadGesture
   */
  constructor(clock, hasHadGesture) {
    this.#clock = clock;
    this.#hasHadGesture = hasHadGesture;
  }

  /** The element that gets all mouse events, if any. */
  get element() {
    return this.#element?.isConnected ? this.#element : null;
  }

  save() {
    const element = this.#element;
    return () => {
      this.#element = element;
    };
  }

  /** @param {Realm} realm */
  install(realm) {
    const lock = this;
    const { DOMException, document } = realm;
    replaceMethod(
      realm.Element.prototype,
      "requestPointerLock",
      () =>
        async function () {
          if (lock.#hasHadGesture() && this.isConnected) return await lock.#change(this.ownerDocument, this);
          lock.#clock.after(0, () =>
            this.ownerDocument.dispatchEvent(new Event("pointerlockerror", { bubbles: true })),
          );
          throw new DOMException("A user gesture is required to request Pointer Lock.", "NotAllowedError");
        },
    );
    replaceMethod(realm.Document.prototype, "exitPointerLock", () => () => void this.#change(document, null));
    for (const { prototype } of [realm.Document, realm.ShadowRoot]) {
      replaceAccessor(prototype, "pointerLockElement", () => ({
        get() {
          /** @type {any} */
          let element = lock.element;
          // From outside a shadow tree, its host stands for the element.
          while (element && element.getRootNode() !== this) element = element.getRootNode().host;
          return element ?? null;
        },
      }));
    }
  }

  /**
   * The browser does not know of the lock, so its own events go to what is under the pointer.
   * @param {Realm} realm
   */
  redirectBrowserEvents(realm) {
    intercept(realm, [...MOUSE_EVENTS, ...POINTER_EVENTS], (event) => {
      const { element } = this;
      if (!element || element === event.target) return false;
      // Cancelling a pointer event would silence the mouse event that follows it.
      if (!event.type.startsWith("pointer")) event.preventDefault();
      const kind = MOUSE_EVENTS.includes(event.type) ? "MouseEvent" : "PointerEvent";
      element.dispatchEvent(new (eventClassesFor(element)[kind])(event.type, event));
      return true;
    });
  }

  /**
   * @param {Document} document
   * @param {Element | null} element
   * @returns {Promise<void>}
   */
  #change(document, element) {
    return new Promise((resolve) =>
      this.#clock.after(0, () => {
        const isNew = element !== this.#element;
        this.#element = element;
        if (isNew) document.dispatchEvent(new Event("pointerlockchange", { bubbles: true }));
        resolve();
      }),
    );
  }
}
