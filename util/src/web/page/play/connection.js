// The connection to one open game. Replies come in the order of the requests.

import { SERVER_GONE } from "../shared/dom.js";

export class Connection {
  #socket = new WebSocket(new URL("seat", location.href.replace(/^http/, "ws")));
  /** @type {PromiseWithResolvers<void>} */
  #opening = Promise.withResolvers();
  /** @type {PromiseWithResolvers<unknown>[]} */
  #waiting = [];

  /** @param {() => void} onLost */
  constructor(onLost) {
    this.#socket.onopen = () => this.#opening.resolve();
    this.#socket.onmessage = ({ data }) => {
      const [reply, request] = [JSON.parse(data), this.#waiting.shift()];
      if (reply.error) request?.reject(new Error(reply.error));
      else request?.resolve(reply);
    };
    this.#socket.onclose = () => {
      for (const each of [this.#opening, ...this.#waiting.splice(0)]) each.reject(new Error(SERVER_GONE));
      onLost();
    };
    // A page that the browser keeps for the Back button would keep its game open, and its recording unfinished.
    addEventListener("pagehide", () => {
      this.#socket.onclose = null;
      this.#socket.close();
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /**
   * @param {string} game
   * @param {string} seed Empty for a random one.
   */
  reset(game, seed) {
    return /** @type {Promise<import("../shared/types.d.ts").StepReply>} */ (this.#ask({ op: "reset", game, seed }));
  }

  /**
   * @param {string[]} events
   * @param {number} rate Steps in a second of game time.
   */
  step(events, rate) {
    return /** @type {Promise<import("../shared/types.d.ts").StepReply>} */ (this.#ask({ op: "step", events, rate }));
  }

  inspect() {
    return /** @type {Promise<{log: string[], state: unknown}>} */ (this.#ask({ op: "inspect" }));
  }

  /** @param {object} question one of those in `inspection.rs` */
  search(question) {
    return /** @type {Promise<any>} */ (this.#ask({ op: "search", ...question }));
  }

  /** @param {object} request */
  async #ask(request) {
    await this.#opening.promise;
    if (this.#socket.readyState !== WebSocket.OPEN) throw new Error(SERVER_GONE);
    const reply = Promise.withResolvers();
    this.#waiting.push(reply);
    this.#socket.send(JSON.stringify(request));
    return reply.promise;
  }
}
