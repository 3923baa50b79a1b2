// Gives the keys and the mouse to the game, while its stage has the focus.

import { canvas } from "../shared/screen.js";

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
  /** @param {KeyboardEvent} event */
  const codeOf = ({ code }) => {
    const twin = code.replace(OTHER_SIDE, (side) => (side === "Left" ? "Right" : "Left"));
    return [code, twin].find((each) => game.keys.includes(each));
  };
  /** @param {MouseEvent} event */
  const point = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    episode.input.point(((clientX - left) / width) * game.width, ((clientY - top) / height) * game.height);
  };
  const light = () => lightKeys([...episode.input.held]);
  const takesControl = game.keys.some((code) => code.startsWith("Control"));

  stage.onkeydown = (event) => {
    const code = codeOf(event);
    // The browser keeps its own shortcuts, and the page's have been handled.
    if (!code || event.defaultPrevented || event.metaKey || (event.ctrlKey && !takesControl)) return;
    event.preventDefault();
    episode.input.press(code, event.repeat);
    episode.noticeInput();
    light();
  };
  stage.onkeyup = (event) => {
    episode.input.release(codeOf(event) ?? "");
    light();
  };
  stage.onblur = () => {
    episode.input.letGo();
    light();
  };
  canvas.onpointermove = point;
  canvas.onpointerdown = (event) => void (document.pointerLockElement || canvas.setPointerCapture(event.pointerId));
  canvas.onmousedown = canvas.onmouseup = (event) => {
    const isDown = event.type === "mousedown";
    point(event);
    episode.input.button(event.button, isDown);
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
