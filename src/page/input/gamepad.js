// One gamepad with the standard mapping, in place of any that the machine has.

import { replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Clock } from "../clock/clock.js" */

/** @typedef {{device: "padButton" | "padAxis", index: number, value: number}} PadInput */

export const PAD_BUTTONS = 17;
const PAD_AXES = 4;
const CONNECTED = "gamepadconnected";
/** Long enough for the page's `load` event to come first. */
const CONNECTION_MS = 1;

export class VirtualGamepad {
  #values = { padButton: new Array(PAD_BUTTONS).fill(0), padAxis: new Array(PAD_AXES).fill(0) };
  #changedAt = 0;
  /** @type {WeakMap<object, Gamepad>} What each window sees. As in Chrome, a change makes a new object. */
  #snapshots = new WeakMap();
  #clock;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  /**
   * @param {any} realm
   * @param {boolean} isConnected
   */
  install(realm, isConnected) {
    const navigator = realm.Navigator.prototype;
    if (!isConnected) return replaceMethod(navigator, "getGamepads", () => () => [null, null, null, null]);
    const classes = { Gamepad: realm.Gamepad, GamepadButton: realm.GamepadButton };
    const { GamepadEvent } = realm;
    replaceMethod(navigator, "getGamepads", () => () => [this.#snapshot(classes), null, null, null]);

    // An engine may start to listen long after loading, so each listener is told by itself.
    /** @param {EventListener | null} listener */
    const announceTo = (listener) =>
      this.#clock.after(CONNECTION_MS, () => {
        const [target, event] = [new EventTarget(), new GamepadEvent(CONNECTED)];
        target.addEventListener(CONNECTED, listener);
        target.dispatchEvent(Object.defineProperty(event, "gamepad", { value: this.#snapshot(classes) }));
      });
    watchMembers(realm, [`on${CONNECTED}`], (_, [listener]) => announceTo(listener));
    return watchMembers(realm.EventTarget.prototype, ["addEventListener"], (target, [type, listener]) => {
      if (type === CONNECTED && (target ?? realm) === realm) announceTo(listener);
    });
  }

  save() {
    const [buttons, axes, changedAt] = [[...this.#values.padButton], [...this.#values.padAxis], this.#changedAt];
    return () => {
      this.#values = { padButton: [...buttons], padAxis: [...axes] };
      this.#changedAt = changedAt;
      this.#snapshots = new WeakMap();
    };
  }

  /** @param {PadInput} input */
  dispatch({ device, index, value }) {
    this.#values[device][index] = value;
    // Engines skip a pad whose time stamp has not changed, even after two changes at one moment.
    this.#changedAt = Math.max(this.#clock.read(), this.#changedAt + 0.001);
    this.#snapshots = new WeakMap();
  }

  /** @param {{Gamepad: Function, GamepadButton: Function}} classes a window's */
  #snapshot(classes) {
    const snapshot =
      this.#snapshots.get(classes) ??
      instanceOf(classes.Gamepad, {
        id: "μniverse (STANDARD GAMEPAD)",
        index: 0,
        connected: true,
        mapping: "standard",
        timestamp: this.#changedAt,
        axes: Object.freeze([...this.#values.padAxis]),
        buttons: Object.freeze(
          this.#values.padButton.map((value) =>
            instanceOf(classes.GamepadButton, { pressed: value > 0, touched: value > 0, value }),
          ),
        ),
        vibrationActuator: null,
      });
    this.#snapshots.set(classes, snapshot);
    return snapshot;
  }
}

/**
 * The browser's gamepad classes have no constructors.
 * @param {Function} type
 * @param {object} fields
 */
const instanceOf = (type, fields) => Object.create(type.prototype, Object.getOwnPropertyDescriptors(fields));
