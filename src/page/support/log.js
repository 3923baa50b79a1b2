// Console output and uncaught errors, kept within bounds until the next reply carries them to the host.

import { describe, MAX_LINE_LENGTH } from "./describe.js";
import { replaceMethod } from "./replace-builtins.js";

/** @import { Realm } from "./replace-builtins.js" */

const MAX_LINES = 1000;

export class Log {
  /** @type {string[]} */
  #lines = [];
  #dropped = 0;

  /** @param {string} line */
  add(line) {
    if (this.#lines.length === MAX_LINES) {
      this.#lines.shift();
      this.#dropped++;
    }
    this.#lines.push((line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line).toWellFormed());
  }

  take() {
    const taken = { lines: this.#lines.splice(0), dropped: this.#dropped };
    this.#dropped = 0;
    return taken;
  }

  /** @param {Realm} realm a window or a worker */
  install(realm) {
    for (const level of ["debug", "log", "info", "warn", "error"]) {
      replaceMethod(realm.console, level, () => (...args) => {
        this.add(`console.${level}: ${args.map((value) => describe(value)).join(" ")}`);
      });
    }
    realm.addEventListener("error", ({ error, message }) => this.add(`uncaught: ${describe(error ?? message)}`));
    realm.addEventListener("unhandledrejection", ({ reason }) => this.add(`uncaught in promise: ${describe(reason)}`));
  }
}
