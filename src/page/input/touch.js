// Fingers on a touch screen: pointer events, touch events, and the mouse events that follow a tap. Nothing scrolls
// or zooms.

import { selfAndAncestors } from "../support/ancestors.js";
import { replaceMethod } from "../support/replace-builtins.js";
import { eventClassesFor, fire, hitTest } from "./dom-events.js";

/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {{device: "touch", phase: "down" | "move" | "up", id: number, x: number, y: number,
 *   modifiers: number}} TouchInput
 * @typedef {object} Finger
 * @property {Element} target where it landed, which gets all its touch events
 * @property {Element} pointerTarget the same, unless another element has captured its pointer
 * @property {TouchInput} landing
 * @property {{x: number, y: number}} frameOffset from the viewport to the target's frame
 * @property {Touch} touch
 * @property {boolean} isPrimary
 * @property {boolean} isTap
 */

/** The mouse is pointer 1. */
const FIRST_POINTER_ID = 2;
/** A finger that strays further than this is no longer a tap. */
const TAP_SLOP_PIXELS = 15;
const TOUCH_EVENTS = { down: "touchstart", move: "touchmove", up: "touchend" };

export class Fingers {
  /** @type {Map<number, Finger>} */
  #down = new Map();

  save() {
    const saved = Array.from(this.#down, ([id, finger]) => ({ id, finger: { ...finger } }));
    return () => {
      this.#down.clear();
      for (const { id, finger } of saved) this.#down.set(id, { ...finger });
    };
  }

  /** @param {Realm} realm */
  install(realm) {
    const down = this.#down;
    /** @type {Record<string, (finger: Finger, element: Element) => unknown>} */
    const captureMethods = {
      setPointerCapture: (finger, element) => void Object.assign(finger, { pointerTarget: element }),
      releasePointerCapture: () => {},
      hasPointerCapture: (finger, element) => finger.pointerTarget === element,
    };
    for (const [name, forFinger] of Object.entries(captureMethods)) {
      replaceMethod(
        realm.Element.prototype,
        name,
        (native) =>
          function (pointerId) {
            const finger = down.get(pointerId - FIRST_POINTER_ID);
            return finger ? forFinger(finger, this) : native.call(this, pointerId);
          },
      );
    }
  }

  /** @param {TouchInput} input a finger that is down already moves, and one that is not can only land */
  dispatch(input) {
    const known = this.#down.get(input.id);
    if (!known && input.phase !== "down") return;
    const phase = known && input.phase === "down" ? "move" : input.phase;
    const finger = known ?? this.#land(input);
    const before = finger.touch;
    finger.touch = touchAt(finger, input);
    finger.isTap &&= Math.hypot(input.x - finger.landing.x, input.y - finger.landing.y) <= TAP_SLOP_PIXELS;

    const { clientX, clientY, screenX, screenY } = finger.touch;
    const place = { clientX, clientY, screenX, screenY, modifiers: input.modifiers };
    const pointer = {
      ...place,
      pointerId: FIRST_POINTER_ID + input.id,
      pointerType: "touch",
      isPrimary: finger.isPrimary,
    };
    const pressed = phase === "up" ? { buttons: 0, pressure: 0 } : { buttons: 1, pressure: 0.5 };
    const movement = { movementX: clientX - before.clientX, movementY: clientY - before.clientY };
    /** @type {(target: Element, type: string) => boolean} */
    const firePointer = (target, type) =>
      fire(target, "PointerEvent", type, { ...pointer, ...pressed, ...movement, button: phase === "move" ? -1 : 0 });

    if (phase === "down") {
      firePointer(finger.target, "pointerover");
      for (const element of selfAndAncestors(finger.target).reverse()) firePointer(element, "pointerenter");
    }
    firePointer(finger.pointerTarget, `pointer${phase}`);
    if (phase === "up") {
      firePointer(finger.pointerTarget, "pointerout");
      for (const element of selfAndAncestors(finger.pointerTarget)) firePointer(element, "pointerleave");
      this.#down.delete(input.id);
    }
    const touches = Array.from(this.#down.values(), ({ touch }) => touch);
    const targetTouches = touches.filter(({ target }) => target === finger.target);
    const lists = { touches, targetTouches, changedTouches: [finger.touch], modifiers: input.modifiers };
    if (!fire(finger.target, "TouchEvent", TOUCH_EVENTS[phase], lists)) finger.isTap = false;
    if (phase !== "up" || !finger.isTap) return;
    fire(finger.target, "MouseEvent", "mousemove", place);
    fire(finger.target, "MouseEvent", "mousedown", { ...place, buttons: 1, detail: 1 });
    fire(finger.target, "MouseEvent", "mouseup", { ...place, detail: 1 });
    fire(finger.target, "PointerEvent", "click", { ...pointer, detail: 1 });
  }

  /** @param {TouchInput} landing */
  #land(landing) {
    const { target, x, y } = hitTest(document, landing.x, landing.y);
    const isAlone = this.#down.size === 0;
    for (const other of this.#down.values()) other.isTap = false;
    const place = { target, frameOffset: { x: landing.x - x, y: landing.y - y } };
    const finger = {
      ...place,
      pointerTarget: target,
      landing,
      touch: touchAt(place, landing),
      isPrimary: isAlone,
      isTap: isAlone,
    };
    this.#down.set(landing.id, finger);
    return finger;
  }
}

/**
 * @param {Pick<Finger, "target" | "frameOffset">} finger
 * @param {TouchInput} input
 */
function touchAt({ target, frameOffset }, { id, x, y }) {
  const [clientX, clientY] = [x - frameOffset.x, y - frameOffset.y];
  const { scrollLeft = 0, scrollTop = 0 } = target.ownerDocument.scrollingElement ?? {};
  const page = { pageX: clientX + scrollLeft, pageY: clientY + scrollTop };
  const contact = { radiusX: 1, radiusY: 1, force: 1 };
  const { Touch } = eventClassesFor(target);
  return new Touch({ identifier: id, target, clientX, clientY, screenX: x, screenY: y, ...page, ...contact });
}
