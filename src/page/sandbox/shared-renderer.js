// Keeps a page that shares its renderer apart from its neighbours, and from the pages that were in its tab before. Its
// origin is its tab's alone. What is cheap to empty is emptied; at any use of the rest, the host moves the episode to a
// renderer of its own.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";
import { watchLastingState } from "./lasting-state.js";

/** @import { Realm } from "../support/replace-builtins.js" */

const clearStorage = Function.prototype.call.bind(Storage.prototype.clear);

/**
 * An image whose `data:` URL another page has loaded would be complete at once. A parameter makes the URL this page's own.
 * @param {Realm} realm
 * @param {string} mark
 */
function markDataUrls(realm, mark) {
  const { prototype } = realm.HTMLImageElement;
  const DATA_TYPE = /^\s*data:[^;,]*/i;
  const marked = (/** @type {unknown} */ url) => {
    const text = `${url}`;
    const start = DATA_TYPE.exec(text)?.[0];
    return start ? start + mark + text.slice(start.length) : text;
  };
  const unmarked = (/** @type {string | null} */ url) => url?.replace(mark, "") ?? null;
  for (const name of ["src", "currentSrc"]) {
    replaceAccessor(prototype, name, ({ get, set }) => ({
      get() {
        return unmarked(get.call(this));
      },
      set:
        set &&
        function (url) {
          set.call(this, marked(url));
        },
    }));
  }
  replaceMethod(
    prototype,
    "setAttribute",
    (native) =>
      function (name, value) {
        native.call(this, name, name === "src" ? marked(value) : value);
      },
  );
  replaceMethod(
    prototype,
    "getAttribute",
    (native) =>
      function (name) {
        return unmarked(native.call(this, name));
      },
  );
}

export class SharedRenderer {
  /** @type {string | undefined} The first thing that the game has used and cannot have here. */
  unshared;
  /** @type {Set<string>} */
  #emptied = new Set();
  /** It is drawn before the generator is replaced, so it uses up none of the game's numbers. */
  #mark = `;page=${crypto.getRandomValues(new BigUint64Array(1))[0]}`;

  /** @param {Realm} realm */
  install(realm) {
    if (realm === globalThis) realm.name = "";
    for (const name of ["localStorage", "sessionStorage"]) {
      replaceAccessor(realm, name, ({ get }) => ({ get: () => this.#emptyOnce(name, get.call(realm)) }));
    }
    watchLastingState(realm, (what) => this.#refuse(what));
    markDataUrls(realm, this.#mark);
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
