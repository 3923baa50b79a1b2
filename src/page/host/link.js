// The page's end of the link to the host, whose end is `link.rs`. The host sends JSON text.
// The page sends bytes: a payload, a JSON header, and the header's length as 32 bits, little-endian.

import { toJson } from "../support/json.js";

/** @import { MicrotaskPump } from "../clock/microtask-pump.js" */

const utf8 = new TextEncoder();

export class Link {
  /** @type {(bytes: Uint8Array<ArrayBuffer>) => void} */
  #send;
  #buffer = new Uint8Array(0);
  /** @type {(() => void) | null} */
  #resume = null;

  /**
   * @param {string | null} binding the function that DevTools gave us to send with, if we cannot have a socket
   * @param {MicrotaskPump} pump
   * @param {(command: any) => void} handle
   */
  constructor(binding, pump, handle) {
    /** @param {string} json */
    const receive = (json) => {
      const command = JSON.parse(json);
      if (command.op === "resume") this.#resume?.();
      else handle(command);
    };
    if (binding) {
      const sendText = Reflect.get(window, binding);
      Object.defineProperty(window, "muniverseReceive", { value: receive });
      this.#send = (bytes) => sendText(bytes.toBase64());
      sendText("");
    } else {
      const socket = new WebSocket(`ws://${location.host}/`);
      pump.pumpOnMessages(socket, ({ data }) => receive(data));
      this.#send = socket.send.bind(socket);
    }
  }

  /**
   * Asks the host for a real frame or a screenshot in the middle of a command, and resolves when it is done.
   * @param {"frame" | "screenshot"} need
   * @returns {Promise<void>}
   */
  ask(need) {
    this.send({ need });
    return new Promise((resume) => {
      this.#resume = resume;
    });
  }

  /**
   * @param {object} header
   * @param {Uint8Array} payload
   */
  send(header, payload = new Uint8Array(0)) {
    const text = /** @type {string} */ (toJson(header));
    const room = payload.length + 3 * text.length + 4;
    if (this.#buffer.length < room) this.#buffer = new Uint8Array(room + (room >> 2));
    this.#buffer.set(payload);
    const { written } = utf8.encodeInto(text, this.#buffer.subarray(payload.length));
    const end = payload.length + written;
    new DataView(this.#buffer.buffer).setUint32(end, written, true);
    this.#send(this.#buffer.subarray(0, end + 4));
  }
}
