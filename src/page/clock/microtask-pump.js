// Lets promises settle between callbacks without ending the browser's task. Ending a task is slow,
// because Chrome then paints every canvas that was drawn to. The browser runs promise callbacks (microtasks)
// after each listener of a native event, so the pump is one native event with many listeners.

import { replaceAccessor } from "../support/replace-builtins.js";

const LISTENERS = 256;

export class MicrotaskPump {
  /** Whether `next` may be called. */
  active = false;
  /** @type {(() => void) | null} */
  #resume = null;
  #postToSelf;
  /** True if a socket's message is about to call the pump's listeners, so `begin` need not post an event. */
  #isAboutToBegin = false;
  /** @type {Set<EventTarget>} */
  #sources = new Set();

  constructor() {
    const { port1, port2 } = new MessageChannel();
    this.#postToSelf = port1.postMessage.bind(port1);
    this.#listenTo(port2);
    port2.start();
    // A game's callbacks run inside the pump's events, so `window.event` would show the game the host's commands.
    replaceAccessor(globalThis, "event", (native) => ({
      get: () => {
        const event = native.get.call(globalThis);
        return this.#sources.has(event?.currentTarget) ? undefined : event;
      },
    }));
  }

  /**
   * Lets the pump start inside each of a socket's message events, which saves one browser task in each step.
   * @param {WebSocket} socket
   * @param {(event: MessageEvent) => void} onMessage
   */
  pumpOnMessages(socket, onMessage) {
    socket.addEventListener("message", (event) => {
      this.#isAboutToBegin = true;
      onMessage(event);
    });
    this.#listenTo(socket);
  }

  /** @param {EventTarget} source */
  #listenTo(source) {
    this.#sources.add(source);
    for (let left = LISTENERS - 1; left >= 0; left--) {
      source.addEventListener("message", (event) => {
        const resume = this.#resume;
        this.#resume = null;
        this.#isAboutToBegin = false;
        this.active = resume !== null && left > 0;
        if (resume) resume();
        else event.stopImmediatePropagation();
      });
    }
  }

  begin() {
    if (!this.#isAboutToBegin) this.#postToSelf(null);
    return this.next();
  }

  /** @returns {Promise<void>} resolves once all other promise callbacks have run */
  next() {
    return new Promise((resolve) => {
      this.#resume = resolve;
    });
  }
}
