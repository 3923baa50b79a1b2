// Turns the page's events into the puzzles' numbers for buttons, as in their `puzzles.h`.

/** The left button's numbers. The middle and the right one's follow each, in the order that the page has them too. */
const MOUSE = { mousedown: 0x200, mousemove: 0x203, mouseup: 0x206 };
const RIGHT_BUTTON = 2;
/** @type {Record<string, number>} */
const KEYS = { ArrowUp: 0x209, ArrowDown: 0x20a, ArrowLeft: 0x20b, ArrowRight: 0x20c, Backspace: 8 };

/** @param {(button: number, x?: number, y?: number) => void} press */
export function listen(press) {
  for (const [type, left] of Object.entries(MOUSE)) {
    addEventListener(type, (event) => {
      const { button, buttons, shiftKey, clientX, clientY } = /** @type {MouseEvent} */ (event);
      // The puzzles work out for themselves which button a drag or a release belongs to.
      const which = type === "mousedown" ? Math.min(shiftKey ? RIGHT_BUTTON : button, RIGHT_BUTTON) : 0;
      if (type !== "mousemove" || buttons) press(left + which, clientX, clientY);
    });
  }
  addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("keydown", (event) => {
    event.preventDefault();
    const button =
      KEYS[event.code] ??
      event.code
        .match(/^(?:Key|Digit)(.)$/)?.[1]
        .toLowerCase()
        .charCodeAt(0);
    if (button) press(button);
  });
}
