// Dedicated workers, from their parent's side; `../worker.js` runs inside them. A worker's clock moves
// only when its parent gives it a turn, and the parent's clock stands still until that turn ends.

import { TICKS_PER_MS } from "../clock/clock.js";
import { intercept, replaceConstructor, watchMembers } from "../support/replace-builtins.js";

/** @import { Task } from "../clock/clock.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Delivery, EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {{name: string, now: number, seed: number[], frameRate: number}} WorkerStart
 * @typedef {{nextDeadline: number, closed: boolean, lines: {text: string}[]}} TurnReport
 * @typedef {object} Child
 * @property {Worker} worker
 * @property {boolean} [started]
 * @property {boolean} wantsTurn
 * @property {Delivery[]} outbox
 * @property {Task} [wakeTask]
 * @property {() => void} [endTurn]
 */

/** The key that marks our own messages. */
export const TURN = "muniverse.turn";
/** A worker's first message. A worker whose script is missing or cannot be parsed never sends it. */
export const STARTED = "started";
const postToWorker = Worker.prototype.postMessage;

export class Workers {
  /** @type {Map<Worker, Child>} The running workers, oldest first. */
  #children = new Map();
  /** @type {Delivery[]} */
  #delivered = [];
  #loop;
  #log;
  #nextWord;
  #frameRate;

  /**
   * @param {EventLoop} loop
   * @param {Log} log
   * @param {() => number} nextWord
   * @param {number} frameRate
   */
  constructor(loop, log, nextWord, frameRate) {
    this.#frameRate = frameRate;
    this.#loop = loop;
    this.#log = log;
    this.#nextWord = nextWord;
    loop.addSource({ pending: () => this.#nextTurn(), deliveries: () => this.#delivered.splice(0) });
  }

  /** @param {Realm} realm a window or a worker */
  install(realm) {
    const { clock } = this.#loop;
    watchMembers(realm.Worker.prototype, ["postMessage"], (worker) => this.#wake(this.#children.get(worker)));
    watchMembers(realm.Worker.prototype, ["terminate"], (worker) => this.#remove(worker));
    replaceConstructor(realm, "Worker", (build, [url, options]) => {
      // The settings travel in the worker's name, which is all that it can read before its script runs.
      /** @type {WorkerStart} */
      const start = {
        name: String(options?.name ?? ""),
        now: clock.now,
        seed: [0, 1, 2, 3].map(this.#nextWord),
        frameRate: this.#frameRate,
      };
      const worker = build([url, { ...options, name: JSON.stringify(start) }]);
      const child = { worker, wantsTurn: false, outbox: [] };
      this.#children.set(worker, child);
      intercept(worker, ["message"], (event) => this.#onMessage(child, event));
      intercept(worker, ["error"], (event) => this.#onError(child, event));
      this.#wake(child);
      return worker;
    });
  }

  /** @param {Child | undefined} child */
  #wake(child) {
    if (child) child.wantsTurn = true;
    this.#loop.noteBackgroundWork();
  }

  /** @param {Worker} worker */
  #remove(worker) {
    const child = this.#children.get(worker);
    this.#loop.clock.cancel(child?.wakeTask);
    this.#children.delete(worker);
    child?.endTurn?.();
  }

  #nextTurn() {
    for (const child of this.#children.values()) {
      if (!child.wantsTurn) continue;
      child.wantsTurn = false;
      postToWorker.call(child.worker, { [TURN]: this.#loop.clock.now });
      return new Promise((resolve) => {
        child.endTurn = () => resolve(this.#delivered.push(...child.outbox.splice(0)));
      });
    }
    return null;
  }

  /**
   * @param {Child} child
   * @param {MessageEvent} event
   */
  #onMessage(child, { data, ports }) {
    const { worker } = child;
    /** @type {TurnReport | typeof STARTED | undefined} */
    const report = data?.[TURN];
    if (!report) {
      child.outbox.push(() => worker.dispatchEvent(new MessageEvent("message", { data, ports: [...ports] })));
      return;
    }
    child.started = true;
    if (report === STARTED) return;
    const { clock } = this.#loop;
    for (const { text } of report.lines) this.#log.add(`worker ${text}`);
    clock.cancel(child.wakeTask);
    if (report.nextDeadline < Infinity)
      child.wakeTask = clock.after((report.nextDeadline - clock.now) / TICKS_PER_MS, () => this.#wake(child));
    child.endTurn?.();
    if (report.closed) this.#remove(worker);
  }

  /**
   * @param {Child} child
   * @param {ErrorEvent} event a plain `Event` if the worker's script did not load
   */
  #onError(child, event) {
    // The worker logs its own errors, and a failure to start is logged below.
    event.preventDefault();
    child.outbox.push(() =>
      child.worker.dispatchEvent(event.message === undefined ? new Event("error") : new ErrorEvent("error", event)),
    );
    if (child.started) return;
    this.#log.add(`worker failed to start: ${event.message ?? "its script did not load"}`);
    this.#remove(child.worker);
    this.#delivered.push(...child.outbox.splice(0));
  }
}
