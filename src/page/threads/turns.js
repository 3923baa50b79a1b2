// A dedicated worker's side of taking turns with its parent; `workers.js` is the other.

import { TICKS_PER_MS } from "../clock/clock.js";
import { setRealTimeout } from "../support/real-timers.js";
import { intercept, replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { messageDelivery } from "./ports.js";
import { sharesMemory } from "./shared-memory.js";
import { MAX_SILENCE_MS, TURN } from "./workers.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Message } from "./ports.js" */
/** @import { Report, Signal, Turn, Workers } from "./workers.js" */

const SIGNAL_INTERVAL_MS = MAX_SILENCE_MS / 8;

export class Turns {
  /** @type {Message[]} */
  #inbox = [];
  /** @type {Turn["mail"]} */
  #mail = [];
  #parent = { send: (/** @type {Turn["mail"][0]} */ item) => void this.#mail.push(item) };
  /** @type {Turn[]} The turn that is under way, and any after it. */
  #turns = [];
  #closed = false;
  #isSharing = false;
  #reportedDeadline = Infinity;
  /** @type {Float64Array | undefined} The parent's clock, in a page that can share memory. */
  #sharedTime;
  #postNatively = self.postMessage.bind(self);
  #closeNatively = self.close.bind(self);
  #loop;
  #log;
  #workers;

  /**
   * @param {EventLoop} loop
   * @param {Log} log
   * @param {Workers} workers
   */
  constructor(loop, log, workers) {
    this.#loop = loop;
    this.#log = log;
    this.#workers = workers;
  }

  install() {
    const { ports, broadcasts } = this.#workers;
    this.#tell("started");
    ports.parent = this.#parent;
    broadcasts.neighbours.add(this.#parent);
    ports.onMessage = ({ data }, isAnnounced) => {
      this.#lookForSharing(data);
      if (!isAnnounced && this.#turns.length === 0) this.#tell("wantsTurn");
    };
    replaceMethod(self, "postMessage", (native) => (...args) => {
      this.#lookForSharing(args[0]);
      ports.post(this.#parent, (given) => native.apply(self, given), args);
    });
    replaceMethod(self, "close", () => () => {
      this.#closed = true;
      this.#loop.clock.stop();
    });
    watchMembers(Atomics, ["wait"], (_, [, , , timeout]) => {
      this.#startSharing();
      if (timeout !== 0) this.#tell("blocked");
    });
    intercept(self, ["message"], (event) => {
      const ours = event.data?.[TURN];
      if (ours instanceof Float64Array) this.#sharedTime = ours;
      else if (ours) this.#take(ours);
      else {
        this.#inbox.push(ports.receive(event));
        // The parent may spin on shared memory until this message is handled, and would never give the turn.
        if (this.#isSharing) this.#take({ turn: -1, now: this.#sharedTime?.[0] ?? 0, mail: [] });
      }
    });
  }

  /** @param {Report | Signal} message */
  #tell(message) {
    this.#postNatively({ [TURN]: message });
  }

  /** @param {Turn} turn */
  async #take(turn) {
    if (this.#turns.push(turn) > 1) return;
    for (; this.#turns.length > 0; this.#turns.shift()) await this.#play(this.#turns[0]);
  }

  /** @param {Turn} turn */
  async #play({ turn, now, mail }) {
    const loop = this.#loop;
    const { clock } = loop;
    const { ports } = this.#workers;
    // What was sent now must wait until this thread's clock has come to now.
    ports.isHolding = true;
    await loop.catchUp();
    await loop.advanceTo(now);
    ports.isHolding = false;
    for (const message of this.#inbox.splice(0)) clock.after(0, messageDelivery(self, message));
    this.#workers.sort(mail, this.#parent);
    await loop.catchUp();
    const [nextDeadline, closed] = [clock.nextDeadline, this.#closed];
    this.#reportedDeadline = nextDeadline;
    this.#tell({ turn, nextDeadline, closed, lines: this.#log.take().lines, mail: this.#mail.splice(0) });
    if (closed) this.#closeNatively();
  }

  /** @param {unknown} data */
  #lookForSharing(data) {
    if (SharedArrayBuffer && !this.#isSharing && sharesMemory(data)) this.#startSharing();
  }

  #startSharing() {
    if (this.#isSharing) return;
    this.#isSharing = true;
    const { clock } = this.#loop;
    // A thread that sleeps in a loop of its own must see time pass.
    const read = clock.read.bind(clock);
    clock.read = () => Math.max(read(), (this.#sharedTime?.[0] ?? 0) / TICKS_PER_MS);
    const signal = () => {
      if (this.#turns.length > 0) this.#tell("sharing");
      else if (clock.nextDeadline < this.#reportedDeadline) this.#tell("wantsTurn");
      setRealTimeout(signal, SIGNAL_INTERVAL_MS);
    };
    this.#tell("sharing");
    signal();
  }
}
