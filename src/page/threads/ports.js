// Message ports. Their messages become tasks of the clock, in whichever thread holds the other end.
//
// The browser carries each message, but says nothing of when it will arrive. So a message to another thread is also
// announced by a note, which travels with the workers' turns. A thread that has a note waits for its message.

import { intercept, replaceConstructor, replaceMethod, watchMembers } from "../support/replace-builtins.js";

/** @import { Delivery, EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {{to: string, carries: string[]}} Note a message was posted to a port, with these ports in it
 * @typedef {{send: (note: Note) => void}} Thread a parent or a child of this thread
 * @typedef {{data: any, ports: MessagePort[]}} Message
 * @typedef {{data: any, ends: {id: string, isFar: boolean}[], escorted: object[]}} Envelope
 */

/** The key of an `Envelope`, which wraps a message that transfers ports so that they keep their ids. */
const ENVELOPE = "muniverse.envelope";

/** One end of a channel. */
class End {
  /** @type {MessagePort | null} Null while the port is inside a message. */
  port = null;
  isStarted = false;
  /** Whether the channel has ever crossed between threads. */
  isFar = false;
  /** The messages that were posted to it and not yet delivered, and how many of those the clock waits for. */
  owed = 0;
  awaited = 0;
  /** @type {Message[]} */
  arrived = [];
  /** @type {(() => void) | undefined} */
  onArrival;

  /** @param {string} id empty for a port that came by a way that we cannot follow, such as a window's message */
  constructor(id) {
    this.id = id;
    this.peerId = id && id.slice(0, -1) + (id.endsWith("a") ? "b" : "a");
  }
}

export class Ports {
  /** @type {Thread | undefined} */
  parent;
  /** While true, a message that has come before its note is kept back. */
  isHolding = false;
  /** @type {(message: Message, isAnnounced: boolean) => void} Sees each message as it arrives. */
  onMessage = () => {};
  /** @type {WeakMap<object, MessagePort>} A port that goes along whenever an object is transferred. */
  escorts = new WeakMap();
  /** @type {(object: any, escort: MessagePort) => void} */
  onEscorted = () => {};
  /** @type {WeakMap<MessagePort, End>} */
  #ends = new WeakMap();
  /** @type {Map<string, End | Thread>} Where each port is. Any other is beyond the parent. */
  #places = new Map();
  /** @type {End[]} An entry for each awaited message, in the order of the notes. */
  #awaited = [];
  /** @type {Set<End>} */
  #withArrivals = new Set();
  #channels = 0;
  #loop;
  #threadId;

  /**
   * @param {EventLoop} loop
   * @param {string} threadId
   */
  constructor(loop, threadId) {
    this.#loop = loop;
    this.#threadId = threadId;
    loop.addSource({ pending: () => this.#pending(), deliveries: () => this.#deliveries() });
  }

  /** @param {Realm} realm a window or a worker */
  install(realm) {
    const ports = this;
    const { prototype } = realm.MessagePort;
    replaceConstructor(realm, "MessageChannel", (build) => {
      const [channel, id] = [build([]), `${this.#threadId}:${++this.#channels}`];
      this.#bind(channel.port1, `${id}a`);
      this.#bind(channel.port2, `${id}b`);
      return channel;
    });
    replaceMethod(
      prototype,
      "postMessage",
      (native) =>
        function (...args) {
          ports.post(ports.#endOf(this), (given) => native.apply(this, given), args);
        },
    );
    watchMembers(prototype, ["start", "onmessage"], (port) => {
      const end = this.#endOf(port);
      end.isStarted = end.port !== null;
      this.#await(end);
    });
    watchMembers(prototype, ["close"], (port) => {
      const end = this.#endOf(port);
      this.#unbind(end);
      this.#places.delete(end.id);
    });
  }

  /**
   * Posts a message, and keeps track of the ports in it.
   * @param {End | Thread} via the port that it is posted on, or the thread that it is posted to
   * @param {(args: any[]) => void} postNatively
   * @param {any[]} args those of `postMessage`
   */
  post(via, postNatively, args) {
    this.#loop.noteBackgroundWork();
    if (via instanceof End && !(via.id && via.port)) return postNatively(args);
    /** @type {any[]} */
    const given = Array.from(args[1]?.transfer ?? args[1] ?? []);
    const escorted = given.filter((object) => this.escorts.has(object));
    const transfer = [...given, ...escorted.map((object) => this.escorts.get(object))];
    const ends = transfer
      .filter((each) => each?.[Symbol.toStringTag] === "MessagePort")
      .map((each) => this.#endOf(each));
    const leaves = !(via instanceof End) || via.isFar;
    /** @type {Envelope} */
    const envelope = { data: args[0], ends: ends.map(({ id, isFar }) => ({ id, isFar: isFar || leaves })), escorted };
    postNatively(ends.length > 0 ? [{ [ENVELOPE]: envelope }, transfer] : args);

    const carried = ends.filter(({ id }) => id);
    const place = via instanceof End ? this.#placeOf(via.peerId) : via;
    const owed = carried.map((end) => end.owed - end.arrived.length);
    for (const end of carried) {
      this.#unbind(end);
      if (!(place instanceof End)) this.#move(end.id, place);
      const peer = this.#places.get(end.peerId);
      if (leaves && peer instanceof End) this.#await(Object.assign(peer, { isFar: true }));
    }
    if (via instanceof End) this.route({ to: via.peerId, carries: carried.map(({ id }) => id) });
    if (place instanceof End) return;
    // The messages that wait in a port go with it.
    for (const [index, { id }] of carried.entries())
      for (let count = 0; count < owed[index]; count++) this.route({ to: id, carries: [] });
  }

  /**
   * The message in a native event, as it was posted.
   * @param {MessageEvent} event
   * @param {boolean} isAnnounced whether a turn or a note will follow it
   * @returns {Message}
   */
  receive(event, isAnnounced = true) {
    const ports = [...event.ports];
    /** @type {Envelope} */
    const { data, ends, escorted } = event.data?.[ENVELOPE] ?? { data: event.data, ends: [], escorted: [] };
    for (const [index, { id, isFar }] of ends.entries()) this.#bind(ports[index], id).isFar = isFar;
    for (const [index, escort] of ports.splice(ports.length - escorted.length).entries())
      this.onEscorted(escorted[index], escort);
    this.onMessage({ data, ports }, isAnnounced);
    return { data, ports };
  }

  /**
   * Takes a note one thread nearer to its port.
   * @param {Note} note
   * @param {Thread} [from]
   */
  route(note, from) {
    const place = this.#placeOf(note.to);
    if (place instanceof End) {
      for (const id of note.carries) if (!(this.#places.get(id) instanceof End)) this.#places.set(id, new End(id));
      place.owed++;
      this.#await(place);
    } else if (place && place !== from) {
      for (const id of note.carries) this.#move(id, place);
      place.send(note);
    }
  }

  /** @param {string} id */
  #placeOf(id) {
    return this.#places.get(id) ?? this.parent;
  }

  /**
   * @param {string} id
   * @param {Thread | undefined} thread
   */
  #move(id, thread) {
    if (thread && thread !== this.parent) this.#places.set(id, thread);
    else this.#places.delete(id);
  }

  /** @param {MessagePort} port */
  #endOf(port) {
    return this.#ends.get(port) ?? this.#bind(port, "");
  }

  /**
   * @param {MessagePort} port
   * @param {string} id
   */
  #bind(port, id) {
    const known = this.#places.get(id);
    const end = known instanceof End ? known : new End(id);
    end.port = port;
    this.#ends.set(port, end);
    if (id) this.#places.set(id, end);
    intercept(port, ["message", "messageerror"], (event) => {
      const isAnnounced = end.isFar && id !== "";
      const message = this.receive(event, isAnnounced);
      if (isAnnounced) {
        end.arrived.push(message);
        this.#withArrivals.add(end);
        end.onArrival?.();
      } else {
        end.owed--;
        this.#loop.clock.after(0, messageDelivery(port, message));
      }
    });
    return end;
  }

  /** @param {End} end one whose port has been closed or transferred */
  #unbind(end) {
    if (end.port) this.#ends.delete(end.port);
    Object.assign(end, { port: null, isStarted: false, owed: end.owed - end.arrived.length, awaited: 0, arrived: [] });
    this.#awaited = this.#awaited.filter((each) => each !== end);
  }

  /** @param {End} end */
  #await(end) {
    for (; end.isStarted && end.isFar && end.awaited < end.owed; end.awaited++) this.#awaited.push(end);
    this.#loop.noteBackgroundWork();
  }

  #pending() {
    const end = this.#awaited.find(({ arrived, awaited }) => arrived.length < awaited);
    if (!end) return null;
    /** @type {Promise<void>} */
    const arrival = new Promise((resolve) => {
      end.onArrival = resolve;
    });
    return { what: "a message from another thread's port", arrival };
  }

  #deliveries() {
    const due = this.#awaited.splice(0);
    if (!this.isHolding && this.#withArrivals.size > 0) {
      // A thread that is blocked on shared memory sends messages, but no notes.
      for (const end of this.#withArrivals)
        for (let count = end.awaited; count < end.arrived.length; count++) due.push(end);
      this.#withArrivals.clear();
    }
    return due.map((end) => {
      end.owed--;
      end.awaited = 0;
      return messageDelivery(/** @type {MessagePort} */ (end.port), /** @type {Message} */ (end.arrived.shift()));
    });
  }
}

/** @type {(target: EventTarget, message: Message) => Delivery} */
export const messageDelivery = (target, message) => () => target.dispatchEvent(new MessageEvent("message", message));
