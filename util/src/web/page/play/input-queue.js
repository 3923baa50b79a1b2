// Turns what a person does between two steps into one step's events. They come in the form and order that Gymnasium's
// actions give, so that a demonstration converts to those actions.

import { DeviceQueue } from "./device-queue.js";

const BUTTONS = ["left", "middle", "right"];
const MODIFIER = /^(Shift|Control|Alt|Meta)/;
/** Presses that may wait for a step, as they do in slow motion. */
const MAX_WAITING = 64;

export class InputQueue {
  /** @type {Set<string>} The keys that the person holds now. */
  held = new Set();
  devices = new DeviceQueue();
  /** Counts presses and clicks, so that neither kind overtakes the other while they wait. */
  #turns = 0;
  /** @type {{code: string, modifiers: string[], turn: number}[]} Presses that no step has had yet. */
  #presses = [];
  /** @type {string[]} The keys that the game takes to be down. */
  #down = [];
  /** @type {{place: string, change: string, clicks: number, turn: number}[]} */
  #mouseChanges = [];
  /** @type {Set<string>} */
  #buttons = new Set();
  #wheel = [0, 0];
  #place = "";
  #sentPlace = "";
  #game;

  /** @param {import("../shared/types.d.ts").Game} game */
  constructor(game) {
    this.#game = game;
    if (game.mouse === "general" && game.mouse_required) this.#place = this.#centre();
  }

  /** Whether a step would have anything to deliver. */
  get isBusy() {
    const hasWheel = this.#wheel.some(Math.trunc);
    return (
      hasWheel ||
      this.#place !== this.#sentPlace ||
      this.devices.isBusy ||
      [this.#presses, this.#down, this.#mouseChanges, [...this.#buttons]].some((list) => list.length)
    );
  }

  /**
   * @param {string} code
   * @param {boolean} isRepeat
   * @param {boolean} [withShift] whatever Shift does now, as when Caps Lock is on
   */
  press(code, isRepeat, withShift) {
    const { tap_keys } = this.#game;
    this.held.add(code);
    const counts = isRepeat ? tap_keys && !this.#presses.length : this.#presses.length < MAX_WAITING;
    if (!counts || (tap_keys && MODIFIER.test(code))) return;
    const isDown = (/** @type {string} */ key) =>
      (key.startsWith("Shift") ? withShift : undefined) ?? this.held.has(key);
    const modifiers = this.#game.keys.filter((key) => MODIFIER.test(key) && isDown(key));
    this.#presses.push({ code, modifiers, turn: this.#turns++ });
  }

  /** @param {string} code */
  release(code) {
    this.held.delete(code);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  point(x, y) {
    const { mouse, touch, mouse_required } = this.#game;
    if (mouse === "general" && (mouse_required || !touch)) this.#place = this.placeAt(x, y);
  }

  /**
   * The nearest pixel of the game, as an event has it.
   * @param {number} x
   * @param {number} y
   */
  placeAt(x, y) {
    const { width, height } = this.#game;
    const within = (/** @type {number} */ value, /** @type {number} */ size) =>
      Math.max(0, Math.min(size - 1, Math.floor(value)));
    return `${within(x, width)} ${within(y, height)}`;
  }

  /**
   * @param {number} button As in a `MouseEvent`.
   * @param {boolean} isDown
   * @param {number} clicks 2 in a double click
   */
  button(button, isDown, clicks = 1) {
    const name = BUTTONS[button];
    const isFull = isDown && this.#mouseChanges.length >= MAX_WAITING;
    if (this.#game.mouse === "none" || !name || isFull || this.#buttons.has(name) === isDown) return;
    this.#buttons[isDown ? "add" : "delete"](name);
    this.#place ||= this.#centre();
    this.#mouseChanges.push({ place: this.#place, change: (isDown ? "+" : "-") + name, clicks, turn: this.#turns++ });
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  scroll(right, down) {
    if (this.#game.mouse === "general" && this.#place) this.#wheel = [this.#wheel[0] + right, this.#wheel[1] + down];
  }

  /** For when the page can no longer see the releases. */
  letGo() {
    this.held.clear();
    this.devices.letGo();
    for (const button of BUTTONS.keys()) this.button(button, false);
  }

  /** A button that the game takes to be down is still released. */
  forgetPresses() {
    this.devices.forgetPresses();
    const firstPress = this.#mouseChanges.findIndex(({ change }) => change.startsWith("+"));
    if (firstPress >= 0) {
      this.#mouseChanges.length = firstPress;
      this.#buttons.clear();
    }
    [this.#presses, this.#wheel] = [[], [0, 0]];
  }

  /** The next step's events. */
  take() {
    const [keyTurn, mouseTurn] = [this.#presses, this.#mouseChanges].map(([first]) => first?.turn ?? Infinity);
    // Order matters only for taps. Keys that are held work beside the mouse.
    const { tap_keys } = this.#game;
    return [
      ...this.#takeKeys(keyTurn < mouseTurn),
      ...this.#takeMouse(!tap_keys || mouseTurn < keyTurn),
      ...this.devices.take(),
    ];
  }

  /** @param {boolean} mayTap */
  #takeKeys(mayTap) {
    const { tap_keys } = this.#game;
    const [before, wanted] = [this.#down, tap_keys ? this.#nextTap(mayTap) : this.#nextHolding()];
    this.#down = wanted;
    const released = before.filter((code) => tap_keys || !wanted.includes(code));
    const pressed = wanted.filter((code) => tap_keys || !before.includes(code));
    return [...released.map((code) => `-${code}`), ...pressed.map((code) => `+${code}`)];
  }

  /**
   * One press a step, with the modifiers that were held at the time.
   * @param {boolean} mayTap
   */
  #nextTap(mayTap) {
    const press = mayTap && this.#presses.shift();
    return press ? [...press.modifiers, press.code] : this.#heldModifiers();
  }

  /** A tap that falls between two steps still lasts one. A key that is pressed anew is first up for one. */
  #nextHolding() {
    const fresh = new Set(this.#presses.map(({ code }) => code));
    this.#presses = this.#presses.filter(({ code }, index, all) => {
      return this.#down.includes(code) || all.findIndex((press) => press.code === code) < index;
    });
    return this.#game.keys.filter((code) => (fresh.has(code) ? !this.#down.includes(code) : this.held.has(code)));
  }

  /**
   * One change of a button a step, where it happened.
   * @param {boolean} mayChange
   */
  #takeMouse(mayChange) {
    if (!mayChange && this.#mouseChanges.length > 0) return [];
    const { place, change, clicks } = this.#mouseChanges.shift() ?? { place: this.#place, change: "", clicks: 1 };
    const events = place !== this.#sentPlace || change.startsWith("+") ? [`move ${place}`] : [];
    this.#sentPlace = place;
    if (change) events.push(`${change} ${place}${clicks > 1 ? ` x${clicks}` : ""}`);
    if (this.#wheel.some(Math.trunc)) events.push(`wheel ${place} ${this.#wheel.map(Math.trunc).join(" ")}`);
    this.#wheel = this.#wheel.map((pixels) => pixels % 1);
    return events;
  }

  #heldModifiers() {
    return this.#game.keys.filter((code) => MODIFIER.test(code) && this.held.has(code));
  }

  #centre() {
    return `${this.#game.width >> 1} ${this.#game.height >> 1}`;
  }
}
