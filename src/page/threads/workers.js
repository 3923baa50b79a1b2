// Dedicated workers, from their parent's side; `turns.js` is the other. A worker's clock moves only when its parent
// gives it a turn, and the parent's clock stands still until that turn ends.

import { TICKS_PER_MS } from "../clock/clock.js";
import { toJson } from "../support/json.js";
import { clearRealTimeout, setRealTimeout } from "../support/real-timers.js";
import { intercept, replaceConstructor, replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { Broadcasts } from "./broadcasts.js";
import { messageDelivery, Ports } from "./ports.js";

/** @import { Task } from "../clock/clock.js" */
/** @import { Delivery, EventLoop } from "../clock/event-loop.js" */
/** @import { Calendar } from "../shims/time.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Realm } from "../support/replace-builtins.js" */
/** @import { Broadcast } from "./broadcasts.js" */
/** @import { Note } from "./ports.js" */

/**
 * @typedef {object} WorkerStart
 * @property {string} name
 * @property {string} id
 * @property {number} now
 * @property {number[]} seed
 * @property {number} frameRate
 * @property {Calendar} calendar
 * @property {number} [sampleRate] only for a worker that stands in for an audio worklet
 *
 * @typedef {{turn: number, now: number, mail: (Note | Broadcast)[]}} Turn
 * @typedef {{turn: number, nextDeadline: number, closed: boolean, lines: {text: string}[], mail: Turn["mail"]}} Report
 * @typedef {"started" | "wantsTurn" | "sharing" | "blocked"} Signal
 *
 * @typedef {object} Child
 * @property {Worker} worker
 * @property {string} url
 * @property {number} turn the number of its latest turn
 * @property {boolean} wantsTurn
 * @property {Turn["mail"]} mail
 * @property {(item: Note | Broadcast) => void} send
 * @property {Delivery[]} outbox
 * @property {boolean} [started] never true if its script is missing or cannot be parsed
 * @property {boolean} [isSharing] whether it has shared memory
 * @property {boolean} [isBlocked] whether we have stopped waiting for its turn to end
 * @property {number} [silenceTimer]
 * @property {Task} [wakeTask]
 * @property {() => void} [endTurn]
 */

/** The key that marks our own messages. */
export const TURN = "muniverse.turn";
/** A worker with shared memory signals all through its turn. After this much silence, it is taken to be blocked. */
export const MAX_SILENCE_MS = 400;
const MAX_URL_LENGTH = 200;
const postToWorker = Worker.prototype.postMessage;

export class Workers {
  /** @type {Map<Worker, Child>} The running workers, oldest first. */
  #children = new Map();
  /** @type {Delivery[]} */
  #delivered = [];
  #count = 0;
  /** The clock, for workers that are blocked and get no turns. */
  #sharedTime = SharedArrayBuffer && new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
  #hasWarned = false;
  #loop;
  #log;
  #inherited;

  /**
   * @param {EventLoop} loop
   * @param {Log} log
   * @param {{id: string, nextWord: () => number, frameRate: number, calendar: Calendar}} inherited this thread's
   */
  constructor(loop, log, inherited) {
    this.#loop = loop;
    this.#log = log;
    this.#inherited = inherited;
    this.ports = new Ports(loop, inherited.id);
    this.broadcasts = new Broadcasts(loop.clock);
    loop.addSource({ pending: () => this.#nextTurn(), deliveries: () => this.#deliveries() });
  }

  /** @param {Realm} realm a window or a worker */
  install(realm) {
    const workers = this;
    this.ports.install(realm);
    this.broadcasts.install(realm);
    replaceMethod(
      realm.Worker.prototype,
      "postMessage",
      (native) =>
        function (...args) {
          const child = workers.#children.get(this);
          if (!child) return native.apply(this, args);
          workers.ports.post(child, (given) => native.apply(this, given), args);
          return workers.#wake(child);
        },
    );
    watchMembers(realm.Worker.prototype, ["terminate"], (worker) => this.#remove(worker));
    replaceConstructor(realm, "Worker", (build, [url, options]) => this.#start(build, url, options));
  }

  /**
   * Passes on what another thread sent with a turn.
   * @param {Turn["mail"]} mail
   * @param {Pick<Child, "send">} from
   */
  sort(mail, from) {
    for (const item of mail) {
      if ("channel" in item) this.broadcasts.spread(item, from);
      else this.ports.route(item, from);
    }
  }

  /**
   * @param {(args: any[]) => Worker} build
   * @param {unknown} url
   * @param {WorkerOptions & {[TURN]?: {sampleRate: number}}} [options]
   */
  #start(build, url, options) {
    const { id, nextWord, frameRate, calendar } = this.#inherited;
    // The settings travel in the worker's name, which is all that it can read before its script runs.
    /** @type {WorkerStart} */
    const start = {
      name: String(options?.name ?? ""),
      id: `${id}/${++this.#count}`,
      now: this.#loop.clock.now,
      seed: [0, 1, 2, 3].map(nextWord),
      frameRate,
      calendar,
      ...options?.[TURN],
    };
    const worker = build([url, { ...options, name: toJson(start) }]);
    /** @type {Child} */
    const child = {
      worker,
      url: String(url).slice(0, MAX_URL_LENGTH),
      turn: 0,
      wantsTurn: false,
      mail: [],
      outbox: [],
      send: (item) => {
        if (this.#children.has(worker)) child.mail.push(item);
        this.#wake(child);
      },
    };
    this.#children.set(worker, child);
    this.broadcasts.neighbours.add(child);
    intercept(worker, ["message"], (event) => this.#onMessage(child, event));
    intercept(worker, ["error"], (event) => this.#onError(child, event));
    if (this.#sharedTime) postToWorker.call(worker, { [TURN]: this.#sharedTime });
    this.#wake(child);
    return worker;
  }

  /** @param {Child} child */
  #wake(child) {
    child.wantsTurn = true;
    this.#loop.noteBackgroundWork();
  }

  /** @param {Worker} worker */
  #remove(worker) {
    const child = this.#children.get(worker);
    if (!child) return;
    this.#loop.clock.cancel(child.wakeTask);
    this.#children.delete(worker);
    this.broadcasts.neighbours.delete(child);
    child.endTurn?.();
  }

  #nextTurn() {
    const { now } = this.#loop.clock;
    if (this.#sharedTime) this.#sharedTime[0] = now;
    for (const child of this.#children.values()) {
      if (!child.wantsTurn || child.isBlocked) continue;
      child.wantsTurn = false;
      /** @type {Turn} */
      const turn = { turn: ++child.turn, now, mail: child.mail.splice(0) };
      postToWorker.call(child.worker, { [TURN]: turn });
      /** @type {Promise<void>} */
      const arrival = new Promise((resolve) => {
        child.endTurn = () => {
          child.endTurn = undefined;
          clearRealTimeout(child.silenceTimer);
          this.#delivered.push(...child.outbox.splice(0));
          resolve();
        };
      });
      if (child.isSharing) this.#limitSilence(child);
      return { what: `the worker ${child.url} to finish its task`, arrival };
    }
    return null;
  }

  #deliveries() {
    // Only a worker with shared memory acts between its turns.
    for (const child of this.#children.values()) if (child.isSharing) this.#delivered.push(...child.outbox.splice(0));
    return this.#delivered.splice(0);
  }

  /** @param {Child} child */
  #limitSilence(child) {
    clearRealTimeout(child.silenceTimer);
    child.silenceTimer = setRealTimeout(() => this.#stopWaiting(child), MAX_SILENCE_MS);
  }

  /** @param {Child} child */
  #stopWaiting(child) {
    if (!child.endTurn) return;
    child.isBlocked = true;
    child.endTurn();
  }

  /**
   * @param {Child} child
   * @param {MessageEvent} event
   */
  #onMessage(child, event) {
    /** @type {Report | Signal | undefined} */
    const ours = event.data?.[TURN];
    if (!ours) child.outbox.push(messageDelivery(child.worker, this.ports.receive(event)));
    else if (typeof ours === "object") this.#onReport(child, ours);
    else if (ours === "started") child.started = true;
    else if (ours === "wantsTurn") this.#wake(child);
    else {
      if (!this.#hasWarned) this.#log.add("threads share memory, so this game's episodes may not repeat");
      this.#hasWarned = child.isSharing = true;
      if (ours === "blocked") this.#stopWaiting(child);
      else this.#limitSilence(child);
    }
  }

  /**
   * @param {Child} child
   * @param {Report} report
   */
  #onReport(child, report) {
    const { clock } = this.#loop;
    for (const { text } of report.lines) this.#log.add(`worker ${text}`);
    this.sort(report.mail, child);
    clock.cancel(child.wakeTask);
    if (report.nextDeadline < Infinity)
      child.wakeTask = clock.after((report.nextDeadline - clock.now) / TICKS_PER_MS, () => this.#wake(child));
    if (report.turn === child.turn) {
      child.isBlocked = false;
      child.endTurn?.();
    }
    if (report.closed) this.#remove(child.worker);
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
