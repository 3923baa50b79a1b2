// Turns what a person does with fingers, a gamepad or a locked pointer between two steps into one step's events.

const MAX_FINGERS = 10;
const PAD_AXES = 4;
/** A stick at rest is rarely at 0. */
const DEAD_ZONE = 0.1;

/** @typedef {{buttons: number[], axes: number[]}} PadState */

export class DeviceQueue {
  /** @type {Map<number, {id: number, place: string, sent: string, isLifted: boolean}>} By the browser's pointer id. */
  #fingers = new Map();
  /** @type {PadState} */
  #pad = { buttons: [], axes: [] };
  /** @type {PadState} */
  #sentPad = { buttons: [], axes: [] };
  /** @type {Set<number>} Presses that no step has had yet. */
  #presses = new Set();
  #turn = [0, 0];

  /** Whether a step would have anything to deliver or to hold. */
  get isBusy() {
    const isHeld = [this.#pad, this.#sentPad].some(({ buttons, axes }) => buttons.length > 0 || axes.some(Boolean));
    return isHeld || this.#fingers.size > 0 || this.#presses.size > 0 || this.#turn.some(Math.trunc);
  }

  /**
   * @param {number} pointerId
   * @param {string} place
   */
  land(pointerId, place) {
    const taken = Array.from(this.#fingers.values(), ({ id }) => id);
    const id = [...Array(MAX_FINGERS).keys()].find((each) => !taken.includes(each));
    if (id !== undefined && !this.#fingers.has(pointerId))
      this.#fingers.set(pointerId, { id, place, sent: "", isLifted: false });
  }

  /**
   * @param {number} pointerId
   * @param {string} place
   * @param {boolean} isLifted
   */
  move(pointerId, place, isLifted) {
    const finger = this.#fingers.get(pointerId);
    if (finger && !finger.isLifted) Object.assign(finger, { place, isLifted });
  }

  /** @param {PadState} pad */
  setPad({ buttons, axes }) {
    for (const index of buttons) if (!this.#pad.buttons.includes(index)) this.#presses.add(index);
    this.#pad = { buttons, axes: axes.map((tilt) => (Math.abs(tilt) < DEAD_ZONE ? 0 : Number(tilt.toFixed(3)))) };
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  turn(right, down) {
    this.#turn = [this.#turn[0] + right, this.#turn[1] + down];
  }

  letGo() {
    for (const finger of this.#fingers.values()) finger.isLifted = true;
    this.#pad = { buttons: [], axes: [] };
  }

  forgetPresses() {
    for (const [pointerId, { sent, isLifted }] of this.#fingers) if (isLifted && !sent) this.#fingers.delete(pointerId);
    this.#presses.clear();
    this.#turn = [0, 0];
  }

  /** The next step's events. A tap or a press that falls between two steps still lasts one. */
  take() {
    const events = [...this.#takeFingers(), ...this.#takePad()];
    if (this.#turn.some(Math.trunc)) events.push(`turn ${this.#turn.map(Math.trunc).join(" ")}`);
    this.#turn = this.#turn.map((pixels) => pixels % 1);
    return events;
  }

  #takeFingers() {
    const events = [];
    for (const [pointerId, finger] of this.#fingers) {
      const { id, place, sent, isLifted } = finger;
      if (place !== sent) events.push(`${sent ? "" : "+"}touch ${id} ${place}`);
      else if (isLifted) {
        events.push(`-touch ${id} ${place}`);
        this.#fingers.delete(pointerId);
      }
      finger.sent = place;
    }
    return events;
  }

  #takePad() {
    const [before, { axes }] = [this.#sentPad, this.#pad];
    const buttons = [...new Set([...this.#pad.buttons, ...this.#presses])].sort((a, b) => a - b);
    this.#presses.clear();
    this.#sentPad = { buttons, axes };
    const moved = [...Array(PAD_AXES).keys()].filter((index) => (axes[index] ?? 0) !== (before.axes[index] ?? 0));
    return [
      ...before.buttons.filter((index) => !buttons.includes(index)).map((index) => `-pad ${index}`),
      ...buttons.filter((index) => !before.buttons.includes(index)).map((index) => `+pad ${index}`),
      ...moved.map((index) => `axis ${index} ${axes[index] ?? 0}`),
    ];
  }
}
