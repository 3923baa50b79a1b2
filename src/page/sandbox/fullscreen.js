// Full screen, made in the page. The viewport is the whole screen already, so the element only has to fill it.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const MARK = "data-muniverse-fullscreen";

export const FULLSCREEN_STYLE = `[${MARK}]:not(:root) {
  position: fixed !important; inset: 0 !important; z-index: 2147483647 !important; margin: 0 !important;
  box-sizing: border-box !important; width: 100% !important; height: 100% !important;
  max-width: none !important; max-height: none !important; transform: none !important; object-fit: contain;
}`;

/**
 * @param {Realm} realm
 * @param {Clock} clock
 * @param {() => boolean} followsGesture
 */
export function installFullscreen(realm, clock, followsGesture) {
  /** @type {Element | null} */
  let current = null;

  /** @type {(target: Element, outcome: string) => Promise<void>} */
  const announce = (target, outcome) =>
    new Promise((resolve) =>
      clock.after(0, () => {
        for (const type of [`fullscreen${outcome}`, `webkitfullscreen${outcome}`])
          target.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
        resolve();
      }),
    );

  /** @param {Element | null} element */
  async function show(element) {
    const changed = element ?? current;
    if (!changed || element === current) return;
    current?.removeAttribute(MARK);
    current = element;
    current?.setAttribute(MARK, "");
    await announce(changed, "change");
  }

  for (const name of ["requestFullscreen", "webkitRequestFullscreen", "webkitRequestFullScreen"]) {
    replaceMethod(
      realm.Element.prototype,
      name,
      () =>
        async function () {
          if (followsGesture()) return await show(this);
          await announce(this, "error");
          // The prefixed methods return no promise that a page could catch.
          if (name === "requestFullscreen") throw new TypeError("Permissions check failed");
        },
    );
  }
  const { prototype } = realm.Document;
  for (const name of ["exitFullscreen", "webkitExitFullscreen", "webkitCancelFullScreen"])
    replaceMethod(prototype, name, () => () => show(null));
  for (const name of ["fullscreenElement", "webkitFullscreenElement", "webkitCurrentFullScreenElement"])
    replaceAccessor(prototype, name, () => ({ get: () => current }));
  for (const name of ["fullscreen", "webkitIsFullScreen"])
    replaceAccessor(prototype, name, () => ({ get: () => current !== null }));
}
