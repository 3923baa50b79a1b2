// An episode that a person plays: when its steps happen, and whether it is paused or over.

import { InputQueue } from "./input-queue.js";

/**
 * @typedef {import("../shared/types.d.ts").StepReply} StepReply
 * @typedef {"loading" | "ready" | "playing" | "paused" | "over" | "failed" | "lost"} Phase
 * @typedef {object} Listener
 * @property {(reply: StepReply) => Promise<void>} showReply
 * @property {(phase: Phase, error?: unknown) => void} showPhase
 * @property {(share: number) => void} showPace The share of the chosen speed that was reached.
 */

/** Slow steps are made up for over this long at most, so that a stall is not followed by a rush. */
const CATCH_UP_MS = 100;
const PACE_WINDOW_MS = 2000;
/** A move has played out once the picture has stood still for this many steps, or after this much game time. */
const STILL_STEPS = 2;
const LONGEST_MOVE_SECONDS = 3;

export class Episode {
  /** @type {Phase} */
  phase = "loading";
  /** Of real time. At 0, steps run in real time but only while there is input. */
  speed = 1;
  /** At speed 0, whether steps go on after the input until its move has played out. */
  playsOut = true;
  #frame = "";
  #stillSteps = STILL_STEPS;
  #idleSteps = 0;
  /** Resets and steps, one after another. */
  #work = Promise.resolve();
  #isRunning = false;
  #game;
  #connection;
  #listener;

  /**
   * @param {import("../shared/types.d.ts").Game} game
   * @param {import("./connection.js").Connection} connection
   * @param {Listener} listener
   */
  constructor(game, connection, listener) {
    this.#game = game;
    this.#connection = connection;
    this.#listener = listener;
    this.input = new InputQueue(game);
    /** Steps in a second of game time. */
    this.rate = game.step_rate;
  }

  /** @param {string} seed */
  restart(seed) {
    this.#enter("loading");
    return this.#queue(async () => {
      this.#enter("loading");
      await this.#listener.showReply(await this.#connection.reset(this.#game.name, seed));
      this.input = new InputQueue(this.#game);
      this.#stillSteps = STILL_STEPS;
      this.#enter("ready");
    });
  }

  /** The first input starts the game, and at speed 0 each input does. */
  noticeInput() {
    if (this.phase === "ready" || this.phase === "playing") this.play();
  }

  /** A move of the pointer starts no game, but one that steps only on input must see it. */
  noticeMove() {
    if (this.phase === "playing") this.play();
  }

  /** The command has stopped, so nothing can be tried again. */
  lose() {
    this.#enter("lost");
  }

  play() {
    if (!this.isLive) return;
    // What was pressed while the game stood still was meant for a single step, or not for the game at all.
    if (this.phase === "paused") this.input.forgetPresses();
    this.#enter("playing");
    if (!this.#isRunning) this.#run();
  }

  pause() {
    if (this.phase === "playing") this.#enter("paused");
  }

  stepOnce() {
    if (!this.isLive) return;
    this.#enter("paused");
    this.#step();
  }

  async #run() {
    this.#isRunning = true;
    let due = performance.now();
    let [windowStart, meant] = [due, 0];
    while (this.phase === "playing" && (this.speed > 0 || this.input.isBusy || this.#isPlayingOut())) {
      await this.#step();
      const [interval, now] = [1000 / this.rate / (this.speed || 1), performance.now()];
      due = Math.max(due + interval, now - CATCH_UP_MS);
      meant += interval;
      if (due > now) await new Promise((resolve) => setTimeout(resolve, due - now));
      const elapsed = performance.now() - windowStart;
      if (elapsed > PACE_WINDOW_MS) {
        this.#listener.showPace(meant / elapsed);
        [windowStart, meant] = [windowStart + elapsed, 0];
      }
    }
    this.#isRunning = false;
  }

  #step() {
    return this.#queue(async () => {
      if (!this.isLive) return;
      const hadInput = this.input.isBusy;
      const reply = await this.#connection.step(this.input.take(), this.rate);
      this.#idleSteps = hadInput ? 0 : this.#idleSteps + 1;
      this.#stillSteps = hadInput || reply.frame !== this.#frame ? 0 : this.#stillSteps + 1;
      this.#frame = reply.frame;
      await this.#listener.showReply(reply);
      if (reply.tally.done) this.#enter("over");
    });
  }

  /** @param {() => Promise<void>} task */
  #queue(task) {
    this.#work = this.#work.then(task).catch((error) => this.#enter("failed", error));
    return this.#work;
  }

  #isPlayingOut() {
    return this.playsOut && this.#stillSteps < STILL_STEPS && this.#idleSteps < LONGEST_MOVE_SECONDS * this.rate;
  }

  get isLive() {
    return ["ready", "playing", "paused"].includes(this.phase);
  }

  /**
   * @param {Phase} phase
   * @param {unknown} [error]
   */
  #enter(phase, error) {
    if (this.phase === "lost") return;
    this.phase = phase;
    this.#listener.showPhase(phase, error);
  }
}
