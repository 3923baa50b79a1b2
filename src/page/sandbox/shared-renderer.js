// Keeps a page that shares its renderer apart from its neighbours, and from the pages that were in its tab before. Its
// origin is its tab's alone. What is cheap to empty is emptied; at any use of the rest, the host moves the episode to a
// renderer of its own.

import { replaceAccessor } from "../support/replace-builtins.js";
import { watchLastingState } from "./lasting-state.js";

/** @import { Realm } from "../support/replace-builtins.js" */

const clearStorage = Function.prototype.call.bind(Storage.prototype.clear);

export class SharedRenderer {
  /** @type {string | undefined} The first thing that the game has used and cannot have here. */
  unshared;
  /** @type {Set<string>} */
  #emptied = new Set();

  /** @param {Realm} realm */
  install(realm) {
    if (realm === globalThis) realm.name = "";
    for (const name of ["localStorage", "sessionStorage"]) {
      replaceAccessor(realm, name, ({ get }) => ({ get: () => this.#emptyOnce(name, get.call(realm)) }));
    }
    watchLastingState(realm, (what) => this.#refuse(what));
    // The renderer keeps images by their URL, and only those of the page's own origin have one of their own.
    const { origin } = location;
    const watchImages = (/** @type {SecurityPolicyViolationEvent} */ { effectiveDirective, blockedURI: url }) => {
      if (effectiveDirective === "img-src" && url.startsWith("http") && !url.startsWith(`${origin}/`))
        this.unshared ??= `an image of another host, ${url}`;
    };
    realm.addEventListener("securitypolicyviolation", watchImages, true);
  }

  /** @type {(name: string, storage: Storage) => Storage} */
  #emptyOnce(name, storage) {
    if (!this.#emptied.has(name)) clearStorage(storage);
    this.#emptied.add(name);
    return storage;
  }

  /** @type {(what: string) => never} */
  #refuse(what) {
    this.unshared ??= what;
    throw new Error(`${what} is not available in a shared renderer`);
  }
}
