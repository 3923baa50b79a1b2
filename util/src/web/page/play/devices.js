// Gives a touch screen, a gamepad and a locked pointer to the game. The mouse can stand in for a finger, and keys for
// a gamepad.

import { canvas } from "../shared/screen.js";

/**
 * @import { Game } from "../shared/types.d.ts"
 * @import { Episode } from "./episode.js"
 */

const PAD_BUTTONS = 17;
/** @type {Record<string, number>} */
const BUTTON_KEYS = {
  KeyZ: 0,
  KeyX: 1,
  KeyC: 2,
  KeyV: 3,
  KeyQ: 4,
  KeyE: 5,
  Digit1: 6,
  Digit3: 7,
  Backspace: 8,
  Enter: 9,
  ArrowUp: 12,
  ArrowDown: 13,
  ArrowLeft: 14,
  ArrowRight: 15,
};
/** For each axis, the keys of its two ends. */
const AXIS_KEYS = [
  ["KeyA", "KeyD"],
  ["KeyW", "KeyS"],
  ["KeyJ", "KeyL"],
  ["KeyI", "KeyK"],
];

/** @param {Game} game */
export function describeDevices({ touch, gamepad, mouse, mouse_required }) {
  return [
    touch && `Touch the screen${mouse_required ? "" : ", or use the mouse as a finger"}.`,
    gamepad &&
      "Use a gamepad, or keys: arrows for its cross, WASD and IJKL for its sticks, ZXCV for its buttons, Enter for Start.",
    mouse === "relative" && "A click locks the pointer, and Escape frees it.",
  ].filter(Boolean);
}

/**
 * @param {HTMLElement} stage
 * @param {Game} game
 * @param {Episode} episode
 */
export function connectDevices(stage, game, episode) {
  if (game.touch) connectFingers(stage, game, episode);
  if (game.gamepad) connectGamepad(stage, game, episode);
  if (game.mouse !== "relative") return;
  // The browser refuses a lock soon after Escape, and the next click asks again.
  canvas.addEventListener("click", () => canvas.requestPointerLock()?.catch(() => {}));
  canvas.addEventListener("mousemove", ({ movementX, movementY }) => {
    if (document.pointerLockElement !== canvas) return;
    episode.input.devices.turn(movementX, movementY);
    episode.noticeInput();
  });
}

/**
 * @param {HTMLElement} stage
 * @param {Game} game
 * @param {Episode} episode
 */
function connectFingers(stage, game, episode) {
  /** @param {PointerEvent} event */
  const placeOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return episode.input.placeAt(((clientX - left) / width) * game.width, ((clientY - top) / height) * game.height);
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" && game.mouse_required) return;
    // No mouse event follows a cancelled pointer event, and neither does the focus.
    event.preventDefault();
    stage.focus();
    episode.input.devices.land(event.pointerId, placeOf(event));
    episode.noticeInput();
  });
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) =>
      episode.input.devices.move(event.pointerId, placeOf(event), type !== "pointermove"),
    );
  }
}

/**
 * @param {HTMLElement} stage
 * @param {Game} game
 * @param {Episode} episode
 */
function connectGamepad(stage, game, episode) {
  const standIns = [...Object.keys(BUTTON_KEYS), ...AXIS_KEYS.flat()].filter((code) => !game.keys.includes(code));
  /** @type {Set<string>} */
  const held = new Set();
  const read = () => {
    const pad = navigator.getGamepads?.().find((each) => each?.mapping === "standard");
    const byKey = Array.from(held, (code) => BUTTON_KEYS[code]);
    const buttons = [...Array(PAD_BUTTONS).keys()].filter(
      (index) => byKey.includes(index) || pad?.buttons[index]?.pressed,
    );
    const axes = AXIS_KEYS.map(
      ([low, high], index) => Number(held.has(high)) - Number(held.has(low)) || (pad?.axes[index] ?? 0),
    );
    episode.input.devices.setPad({ buttons, axes });
    if (episode.input.devices.isBusy) episode.noticeInput();
  };
  stage.addEventListener("keydown", (event) => {
    if (!standIns.includes(event.code) || event.defaultPrevented || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    held.add(event.code);
    read();
  });
  stage.addEventListener("keyup", ({ code }) => held.delete(code) && read());
  stage.addEventListener("blur", () => held.clear());
  requestAnimationFrame(function poll() {
    read();
    requestAnimationFrame(poll);
  });
}
