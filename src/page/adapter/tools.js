// What an adapter's `init` gets as its second argument, for passing menus.

import { PAD_BUTTONS } from "../input/gamepad.js";

/** @import { AdapterClock } from "./adapter-clock.js" */
/** @import { Input } from "../input/devices.js" */
/** @import { MouseInput } from "../input/page-input.js" */
/** @import { FrameQueue } from "../clock/frame-queue.js" */
/** @import { Log } from "../support/log.js" */

/** @typedef {Record<string, {key: string, keyCode: number, location: number, text: string}>} KeyTable */

/** How long a key or button stays down: long enough for a game that polls its input once a frame. */
const HOLD_MS = 50;
const CHECK_MS = 1000 / 60;
const UNTIL_TIMEOUT_MS = 60_000;

/**
 * @param {AdapterClock} adapterClock
 * @param {{devices: {dispatch: (input: Input) => void}, animationFrames: FrameQueue, log: Log}} runtime
 * @param {{keys: KeyTable, touch: boolean, gamepad: boolean}} config
 * @param {Pick<MuniverseTools, "clearTimersAndListeners" | "reloadAdapter">} forRestart
 * @returns {MuniverseTools}
 */
export function makeTools(adapterClock, { devices, animationFrames, log }, { keys, touch, gamepad }, forRestart) {
  /** @type {(press: Input, release: Input) => Promise<void>} */
  const hold = async (press, release) => {
    devices.dispatch(press);
    await adapterClock.wait(HOLD_MS);
    devices.dispatch(release);
  };
  return {
    ...forRestart,
    wait: (millis) => adapterClock.wait(millis),
    frame: () => new Promise((resolve) => animationFrames.add(() => resolve())),
    until: (check) => adapterClock.poll(check, CHECK_MS, UNTIL_TIMEOUT_MS),
    warn: (text) => log.add(`warning: ${text}`, "warning"),
    async press(code) {
      if (!Object.hasOwn(keys, code)) throw new RangeError(`${code} is not a key code such as Space or KeyA`);
      const key = { ...keys[code], code, repeat: false, modifiers: 0 };
      await hold({ ...key, device: "key", down: true }, { ...key, device: "key", down: false, text: "" });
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
      devices.dispatch({ ...mouse, phase: "move" });
      await hold({ ...mouse, phase: "down", buttons: 1 }, { ...mouse, phase: "up" });
    },
    async tap(x, y) {
      if (!touch) throw new Error("tools.tap needs `touch = true` in the manifest");
      const finger = { id: 0, x, y, modifiers: 0 };
      await hold({ ...finger, device: "touch", phase: "down" }, { ...finger, device: "touch", phase: "up" });
    },
    async pad(index) {
      if (!gamepad) throw new Error("tools.pad needs `gamepad = true` in the manifest");
      if (!(Number.isInteger(index) && index >= 0 && index < PAD_BUTTONS))
        throw new RangeError(`${index} is not a gamepad's button, from 0 to ${PAD_BUTTONS - 1}`);
      await hold({ device: "padButton", index, value: 1 }, { device: "padButton", index, value: 0 });
    },
  };
}
