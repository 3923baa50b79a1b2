// What an adapter's `init` gets as its second argument, for passing menus.

/** @import { AdapterClock } from "./adapter-clock.js" */
/** @import { Input, MouseInput } from "../input/page-input.js" */
/** @import { Log } from "../support/log.js" */

/** @typedef {Record<string, {key: string, keyCode: number, location: number, text: string}>} KeyTable */

/** How long a key or button stays down: long enough for a game that polls its input once a frame. */
const HOLD_MS = 50;
const CHECK_MS = 1000 / 60;
const UNTIL_TIMEOUT_MS = 60_000;

/**
 * @param {AdapterClock} adapterClock
 * @param {(input: Input) => void} dispatch
 * @param {KeyTable} keys
 * @param {Log} log
 * @returns {MuniverseTools}
 */
export function makeTools(adapterClock, dispatch, keys, log) {
  const requestFrame = requestAnimationFrame;
  return {
    wait: (millis) => adapterClock.wait(millis),
    frame: () => new Promise((resolve) => requestFrame(() => resolve())),
    until: (check) => adapterClock.poll(check, CHECK_MS, UNTIL_TIMEOUT_MS),
    warn: (text) => log.add(`warning: ${text}`, "warning"),
    async press(code) {
      if (!Object.hasOwn(keys, code)) throw new RangeError(`${code} is not a key code such as Space or KeyA`);
      const key = { ...keys[code], code, repeat: false, modifiers: 0 };
      dispatch({ ...key, device: "key", down: true });
      await adapterClock.wait(HOLD_MS);
      dispatch({ ...key, device: "key", down: false, text: "" });
    },
    async click(x, y) {
      /** @type {Omit<MouseInput, "phase">} */
      const mouse = {
        device: "mouse",
        x,
        y,
        button: "left",
        buttons: 0,
        clickCount: 1,
        modifiers: 0,
      };
      dispatch({ ...mouse, phase: "move" });
      dispatch({ ...mouse, phase: "down", buttons: 1 });
      await adapterClock.wait(HOLD_MS);
      dispatch({ ...mouse, phase: "up" });
    },
  };
}
