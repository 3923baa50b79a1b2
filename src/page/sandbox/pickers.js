// The browser opens a control's list or picker in a window of its own, which no frame shows and which stalls
// screenshots. So a drop-down list is drawn in the page, and the other pickers stay shut.

import { intercept, replaceMethod } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */

const DROP_DOWN = "select:not([multiple], [size]:not([size='0'], [size='1']))";
const TIME_FIELD = "input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week])";

/** Styles the drop-down list much like the browser's own. The `@layer` lets the page's styles win. */
export const PICKER_STYLE = `@layer {
  ${DROP_DOWN}, ::picker(select) { appearance: base-select !important; }
  ${DROP_DOWN} {
    align-items: center; gap: 4px; min-block-size: 0; padding: 1px 4px; border: 1px solid #767676; border-radius: 2px;
    background-color: Field; color: FieldText; font: -webkit-small-control; white-space: nowrap; overflow: clip;
    & option { min-block-size: 0; padding: 0 4px; }
    & option::checkmark { display: none; }
    & option:is(:focus, :hover) { outline: none; background-color: #1967d2; color: white; }
  }
  ::-webkit-calendar-picker-indicator { display: none !important; }
}`;

/** @param {Realm} realm */
export function installPickers(realm) {
  const { Element } = realm;
  /** @type {(selector: string, opens: (event: KeyboardEvent) => boolean) => (event: KeyboardEvent) => false} */
  const preventOpening = (selector, opens) => (event) => {
    const [target] = event.composedPath();
    if (opens(event) && target instanceof Element && target.matches(selector)) event.preventDefault();
    return false;
  };
  /** @param {KeyboardEvent} event */
  const isOpeningKey = ({ key, altKey }) => key === " " || key === "F4" || (altKey && key === "ArrowDown");
  const always = () => true;
  intercept(realm, ["keydown"], preventOpening(TIME_FIELD, isOpeningKey));
  intercept(realm, ["click"], preventOpening("input[type=color]", always));
  replaceMethod(realm.HTMLInputElement.prototype, "showPicker", () => () => {});
}
