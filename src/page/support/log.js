// Console output and uncaught errors, kept within bounds until the next reply carries them to the host.

import { describe, MAX_LINE_LENGTH } from "./describe.js";
import { replaceMethod } from "./replace-builtins.js";

/** @import { Realm } from "./replace-builtins.js" */

/**
 * @typedef {"warning" | "uncaught" | "missingFile" | "leaving" | "slowFrames" | "other"} LogKind As in `model/log.rs`.
 * @typedef {{kind: LogKind, text: string}} LogEntry
 */

const MAX_LINES = 1000;

export class Log {
  /** @type {LogEntry[]} */
  #lines = [];
  #dropped = 0;

  /**
   * @param {string} line
   * @param {LogKind} kind
   */
  add(line, kind = "other") {
    if (this.#lines.length === MAX_LINES) {
      this.#lines.shift();
      this.#dropped++;
    }
    const text = line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
    this.#lines.push({ kind, text: text.toWellFormed() });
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
    realm.addEventListener("error", ({ error, message }) =>
      this.add(`uncaught: ${describe(error ?? message)}`, "uncaught"),
    );
    realm.addEventListener("unhandledrejection", ({ reason }) =>
      this.add(`uncaught in promise: ${describe(reason)}`, "uncaught"),
    );
  }
}
