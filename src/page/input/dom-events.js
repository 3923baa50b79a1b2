// Finding the target of an input event, and firing the event at it.

/** @import { Realm } from "../support/replace-builtins.js" */

/** @typedef {"KeyboardEvent" | "MouseEvent" | "PointerEvent" | "WheelEvent" | "TouchEvent"} EventKind */

/** @type {WeakMap<object, Pick<Realm, EventKind | "Touch">>} */
const classesByWindow = new WeakMap();

/** @param {Realm} realm a window whose scripts have not yet had the chance to replace these classes */
export function keepEventClasses(realm) {
  const { KeyboardEvent, MouseEvent, PointerEvent, WheelEvent, TouchEvent, Touch } = realm;
  classesByWindow.set(realm, { KeyboardEvent, MouseEvent, PointerEvent, WheelEvent, TouchEvent, Touch });
}

/** @param {Element} target */
export function eventClassesFor(target) {
  const own = classesByWindow.get(target.ownerDocument.defaultView ?? window);
  return own ?? /** @type {Realm} */ (classesByWindow.get(window));
}

/**
 * @param {Element} target
 * @param {EventKind} kind
 * @param {string} type
 * @param {{modifiers: number} & Record<string, unknown>} fields
 * @returns {boolean} false if a listener cancelled it
 */
export function fire(target, kind, type, fields) {
  const view = target.ownerDocument.defaultView ?? window;
  const propagates = !type.endsWith("enter") && !type.endsWith("leave");
  const { modifiers } = fields;
  const event = new (eventClassesFor(target)[kind])(type, {
    view,
    bubbles: propagates,
    cancelable: propagates,
    composed: propagates,
    altKey: Boolean(modifiers & 1),
    ctrlKey: Boolean(modifiers & 2),
    metaKey: Boolean(modifiers & 4),
    shiftKey: Boolean(modifiers & 8),
    ...fields,
  });
  // The replaced `timeStamp` is fixed when it is first read, so read it now.
  return event.timeStamp >= 0 && target.dispatchEvent(event);
}

/**
 * The innermost element at a point, and the point in that element's own frame.
 * @param {Document | ShadowRoot} root
 * @param {number} x
 * @param {number} y
 * @returns {{target: Element, x: number, y: number}}
 */
export function hitTest(root, x, y) {
  const target = root.elementFromPoint(x, y) ?? document.documentElement;
  if (target.shadowRoot && target.shadowRoot !== root) return hitTest(target.shadowRoot, x, y);
  const inner = /** @type {HTMLIFrameElement} */ (target).contentDocument;
  if (!inner) return { target, x, y };
  const { left, top } = target.getBoundingClientRect();
  return hitTest(inner, x - left - target.clientLeft, y - top - target.clientTop);
}
