// The keyboard and the mouse, made in the page: the events a browser would send, without their default actions
// except that the wheel scrolls.

import { selfAndAncestors } from "../support/ancestors.js";
import { replaceMethod } from "../support/replace-builtins.js";
import { fire, hitTest } from "./dom-events.js";

/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { PointerLock } from "./pointer-lock.js" */

/**
 * @typedef {{device: "key", down: boolean, code: string, key: string, keyCode: number, location: number,
 *   repeat: boolean, text: string, modifiers: number}} KeyInput
 * @typedef {{device: "mouse", phase: "move" | "down" | "up", x: number, y: number,
 *   button: "left" | "middle" | "right" | null, buttons: number, clickCount: number,
 *   modifiers: number}} MouseInput
 * @typedef {{device: "wheel", x: number, y: number, deltaX: number, deltaY: number, buttons: number,
 *   modifiers: number}} WheelInput
 * @typedef {{device: "turn", at: number[] | null, movementX: number, movementY: number, buttons: number,
 *   modifiers: number}} TurnInput
 */

const BUTTON_NUMBERS = { left: 0, middle: 1, right: 2 };
/** The old `wheelDelta` counts 120 for a notch of 100 pixels, and has the opposite sign. */
const WHEEL_DELTA_PER_PIXEL = -1.2;
const MOUSE_POINTER = { pointerId: 1, pointerType: "mouse", isPrimary: true };

/** @param {KeyInput} input */
export function dispatchKey(input) {
  /** @type {any} */
  let target = document.activeElement ?? document.documentElement;
  for (let inner = target; inner; inner = (inner.shadowRoot ?? inner.contentDocument)?.activeElement) target = inner;
  if (fire(target, "KeyboardEvent", input.down ? "keydown" : "keyup", input) && input.text) {
    const charCode = input.text.charCodeAt(0);
    fire(target, "KeyboardEvent", "keypress", { ...input, keyCode: charCode, charCode });
  }
}

/**
 * Fires `wheel`. Unless a listener cancels it, scrolls the innermost box that can scroll in that direction.
 * @param {WheelInput} input
 */
export function dispatchWheel(input) {
  const { target, x, y } = hitTest(document, input.x, input.y);
  const [wheelDeltaX, wheelDeltaY] = [input.deltaX, input.deltaY].map((each) =>
    Math.round(each * WHEEL_DELTA_PER_PIXEL),
  );
  if (!fire(target, "WheelEvent", "wheel", { ...input, clientX: x, clientY: y, wheelDeltaX, wheelDeltaY })) return;
  for (const element of selfAndAncestors(target)) {
    const { overflowX, overflowY } = getComputedStyle(element);
    const scrolls = element === element.ownerDocument.scrollingElement ? /visible|auto|scroll/ : /auto|scroll/;
    const { scrollLeft, scrollTop } = element;
    element.scrollBy({
      left: scrolls.test(overflowX) ? input.deltaX : 0,
      top: scrolls.test(overflowY) ? input.deltaY : 0,
      behavior: "instant",
    });
    if (element.scrollLeft !== scrollLeft || element.scrollTop !== scrollTop) return;
  }
}

export class PageMouse {
  /** @type {Element[]} */
  #hovered = [];
  /** @type {Element[]} */
  #pressed = [];
  /** @type {Element | null} */
  #captureTarget = null;
  /** @type {MouseInput | null} */
  #last = null;
  /** Cancelling `pointerdown` silences mouse events until the release. */
  #mouseEventsOn = true;
  #lock;

  /** @param {PointerLock} lock */
  constructor(lock) {
    this.#lock = lock;
  }

  save() {
    const saved = /** @type {const} */ ([
      this.#hovered,
      this.#pressed,
      this.#captureTarget,
      this.#last,
      this.#mouseEventsOn,
    ]);
    return () => {
      [this.#hovered, this.#pressed, this.#captureTarget, this.#last, this.#mouseEventsOn] = saved;
    };
  }

  /** @param {Realm} realm */
  install(realm) {
    const input = this;
    const { prototype } = realm.Element;
    replaceMethod(
      prototype,
      "setPointerCapture",
      () =>
        function () {
          input.#captureTarget = this;
        },
    );
    replaceMethod(prototype, "releasePointerCapture", () => () => {
      input.#captureTarget = null;
    });
    replaceMethod(
      prototype,
      "hasPointerCapture",
      () =>
        function () {
          return input.#captureTarget === this;
        },
    );
  }

  /**
   * A move that leaves the pointer where it is.
   * @param {TurnInput} input
   */
  turn(input) {
    const [screenX, screenY] = input.at ?? [this.#last?.x ?? 0, this.#last?.y ?? 0];
    const { target: hit, x: clientX, y: clientY } = hitTest(document, screenX, screenY);
    const [target, fields] = [this.#lock.element ?? hit, { ...input, clientX, clientY, screenX, screenY }];
    fire(target, "PointerEvent", "pointermove", { ...fields, ...MOUSE_POINTER, button: -1 });
    fire(target, "MouseEvent", "mousemove", fields);
  }

  /** @param {MouseInput} input */
  dispatch(input) {
    const { phase, buttons, modifiers } = input;
    const last = this.#last ?? { ...input, buttons: 0 };
    this.#last = input;
    if (last.buttons === 0) this.#captureTarget = null;
    const hit = hitTest(document, input.x, input.y);
    const target = this.#lock.element ?? this.#captureTarget ?? hit.target;
    // With no button, a mouse event's `which` is 0.
    const button = input.button ? BUTTON_NUMBERS[input.button] : -1;
    const position = { button, clientX: hit.x, clientY: hit.y, screenX: input.x, screenY: input.y, buttons, modifiers };
    const pointer = { ...position, ...MOUSE_POINTER, button: -1, pressure: buttons ? 0.5 : 0 };
    this.#hover(target, position, pointer);
    if (phase === "move") {
      const movement = { movementX: input.x - last.x, movementY: input.y - last.y };
      fire(target, "PointerEvent", "pointermove", { ...pointer, ...movement });
      if (this.#mouseEventsOn) fire(target, "MouseEvent", "mousemove", { ...position, ...movement });
      return;
    }

    const mouse = { ...position, detail: input.clickCount };
    // A pointer is down from its first button's press to its last one's release.
    const isChord = phase === "down" ? last.buttons !== 0 : buttons !== 0;
    const allowed = fire(target, "PointerEvent", isChord ? "pointermove" : `pointer${phase}`, { ...pointer, button });
    if (phase === "down" && !isChord) this.#mouseEventsOn = allowed;
    if (this.#mouseEventsOn) fire(target, "MouseEvent", `mouse${phase}`, mouse);
    const clickFields = { ...mouse, ...MOUSE_POINTER, clientX: Math.floor(hit.x), clientY: Math.floor(hit.y) };
    if (phase === "down") {
      this.#pressed = selfAndAncestors(target);
      if (input.button === "right") fire(target, "PointerEvent", "contextmenu", { ...clickFields, detail: 0 });
      return;
    }
    this.#mouseEventsOn ||= !isChord;
    const clicked = selfAndAncestors(target).find((element) => this.#pressed.includes(element));
    this.#pressed = [];
    if (!clicked) return;
    fire(clicked, "PointerEvent", button === 0 ? "click" : "auxclick", clickFields);
    if (button === 0 && input.clickCount === 2) fire(clicked, "MouseEvent", "dblclick", mouse);
  }

  /**
   * @param {Element} target
   * @param {{modifiers: number}} mouse
   * @param {{modifiers: number}} pointer
   */
  #hover(target, mouse, pointer) {
    const before = this.#hovered;
    if (before[0] === target) return;
    const after = selfAndAncestors(target);
    this.#hovered = after;
    const left = before.filter((element) => !after.includes(element));
    const entered = after.filter((element) => !before.includes(element)).reverse();
    for (const [kind, prefix, fields] of /** @type {const} */ ([
      ["PointerEvent", "pointer", pointer],
      ["MouseEvent", "mouse", mouse],
    ])) {
      const [leaving, arriving] = [target, before[0]].map((relatedTarget) => ({ ...fields, relatedTarget }));
      if (before[0]) fire(before[0], kind, `${prefix}out`, leaving);
      for (const element of left) fire(element, kind, `${prefix}leave`, leaving);
      fire(target, kind, `${prefix}over`, arriving);
      for (const element of entered) fire(element, kind, `${prefix}enter`, arriving);
    }
  }
}
