// Every input device, and the gestures that their input counts as.

import { installFullscreen } from "../sandbox/fullscreen.js";
import { intercept, replaceAccessor } from "../support/replace-builtins.js";
import { keepEventClasses } from "./dom-events.js";
import { VirtualGamepad } from "./gamepad.js";
import { dispatchKey, dispatchWheel, PageMouse } from "./page-input.js";
import { PointerLock } from "./pointer-lock.js";
import { Fingers } from "./touch.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { PadInput } from "./gamepad.js" */
/** @import { KeyInput, MouseInput, TurnInput, WheelInput } from "./page-input.js" */
/** @import { TouchInput } from "./touch.js" */

/**
 * @typedef {KeyInput | MouseInput | WheelInput | TurnInput | TouchInput | PadInput} Input
 * @typedef {{pageInput: boolean, touch: boolean, gamepad: boolean}} DeviceConfig
 */

/** How long a gesture lasts in Chrome. */
const GESTURE_MS = 5000;

export class Devices {
  #lastGesture = -Infinity;
  #fingers = new Fingers();
  #clock;
  #config;
  #lock;
  #mouse;
  #gamepad;

  /**
   * @param {Clock} clock
   * @param {DeviceConfig} config
   */
  constructor(clock, config) {
    this.#clock = clock;
    this.#config = config;
    this.#lock = new PointerLock(clock, () => this.#lastGesture >= 0);
    this.#mouse = new PageMouse(this.#lock);
    this.#gamepad = new VirtualGamepad(clock);
    clock.onSave(() => {
      const lastGesture = this.#lastGesture;
      const devices = [this.#lock, this.#mouse, this.#fingers, this.#gamepad].map((device) => device.save());
      return () => {
        this.#lastGesture = lastGesture;
        for (const restore of devices) restore();
      };
    });
  }

  /** @param {Realm} realm */
  install(realm) {
    keepEventClasses(realm);
    if (this.#config.pageInput) this.#mouse.install(realm);
    else {
      intercept(realm, ["keydown", "pointerdown"], () => {
        this.#lastGesture = this.#clock.read();
        return false;
      });
      this.#lock.redirectBrowserEvents(realm);
    }
    if (this.#config.touch) this.#fingers.install(realm);
    this.#gamepad.install(realm, this.#config.gamepad);
    this.#lock.install(realm);

    const followsGesture = () => this.#clock.read() - this.#lastGesture < GESTURE_MS;
    const { prototype } = realm.UserActivation;
    replaceAccessor(prototype, "isActive", () => ({ get: followsGesture }));
    replaceAccessor(prototype, "hasBeenActive", () => ({ get: () => this.#lastGesture >= 0 }));
    installFullscreen(realm, this.#clock, followsGesture);
  }

  /** @param {Input} input */
  dispatch(input) {
    if (isGesture(input)) this.#lastGesture = this.#clock.read();
    if (input.device === "key") dispatchKey(input);
    else if (input.device === "mouse") this.#mouse.dispatch(input);
    else if (input.device === "wheel") dispatchWheel(input);
    else if (input.device === "turn") this.#mouse.turn(input);
    else if (input.device === "touch") this.#fingers.dispatch(input);
    else this.#gamepad.dispatch(input);
  }
}

/** @param {Input} input */
function isGesture(input) {
  if (input.device === "key") return input.down;
  if (input.device === "padButton") return input.value > 0;
  return "phase" in input && input.phase !== "move";
}
