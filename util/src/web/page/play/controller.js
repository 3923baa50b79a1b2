// Gives the keys and the mouse to the game, while its stage has the focus.

import { canvas } from "../shared/screen.js";
import { keyThatTypes } from "./typing.js";

/** A game's one Shift key answers to both. */
const OTHER_SIDE = /(?<=^Shift|^Control|^Alt|^Meta)(Left|Right)$/;
const WHEEL_PIXELS = [1, 16, 200];

/**
 * @param {HTMLElement} stage
 * @param {import("../shared/types.d.ts").Game} game
 * @param {import("./episode.js").Episode} episode
 * @param {(held: string[]) => void} lightKeys
 */
export function connect(stage, game, episode, lightKeys) {
  const takesText = game.tap_keys && game.keys.includes("ShiftLeft");
  /** @type {Map<string, string>} The game's key for each of the person's that is down. */
  const pressedAs = new Map();
  /**
   * Keys go by their place, except where the game takes text, or has no key in that place, as on the number pad.
   * @param {KeyboardEvent} event
   * @returns {{code?: string, shift?: boolean}}
   */
  const keyOf = ({ code, key, ctrlKey }) => {
    const typed = keyThatTypes(key);
    const isTaken = game.keys.includes(typed.code);
    if (takesText && isTaken) return ctrlKey ? { code: typed.code } : typed;
    const twin = code.replace(OTHER_SIDE, (side) => (side === "Left" ? "Right" : "Left"));
    const choices = [code, twin, ...(code.startsWith("Numpad") ? [typed.code] : [])];
    return { code: choices.find((each) => game.keys.includes(each)) };
  };
  /** @param {MouseEvent} event */
  const point = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    episode.input.point(((clientX - left) / width) * game.width, ((clientY - top) / height) * game.height);
  };
  const light = () => lightKeys([...episode.input.held]);
  const takesControl = game.keys.some((code) => code.startsWith("Control"));

  stage.onkeydown = (event) => {
    const { code, shift } = keyOf(event);
    // The browser keeps its own shortcuts, and the page's have been handled.
    if (!code || event.defaultPrevented || event.metaKey || (event.ctrlKey && !takesControl)) return;
    event.preventDefault();
    pressedAs.set(event.code, code);
    episode.input.press(code, event.repeat, shift);
    episode.noticeInput();
    light();
  };
  stage.onkeyup = (event) => {
    episode.input.release(pressedAs.get(event.code) ?? "");
    light();
  };
  stage.onblur = () => {
    episode.input.letGo();
    light();
  };
  canvas.onpointermove = (event) => {
    point(event);
    episode.noticeMove();
  };
  canvas.onpointerdown = (event) => void (document.pointerLockElement || canvas.setPointerCapture(event.pointerId));
  canvas.onmousedown = canvas.onmouseup = (event) => {
    const isDown = event.type === "mousedown";
    point(event);
    // No numbered action is a double click, so quick clicks stay single where the game is not a web page.
    episode.input.button(event.button, isDown, game.input === "browser" ? Math.min(event.detail, 3) : 1);
    if (isDown) episode.noticeInput();
  };
  if (game.mouse !== "general") return;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    episode.input.scroll(event.deltaX * WHEEL_PIXELS[event.deltaMode], event.deltaY * WHEEL_PIXELS[event.deltaMode]);
    episode.noticeInput();
  };
}
