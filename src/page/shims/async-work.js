// Work that the browser does in the background: requests, decoding, compiling, reading. Each piece
// takes no virtual time, and its result comes as a task of the clock.

import {
  intercept,
  replaceAccessor,
  replaceConstructor,
  replaceMethod,
  watchMembers,
} from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const STATUSES_WITHOUT_BODY = [0, 204, 205, 304];
const PROGRESS_EVENTS = ["readystatechange", "loadstart", "progress", "load", "error", "abort", "timeout", "loadend"];

/**
 * @param {any} realm a window or a worker
 * @param {EventLoop} loop
 */
export function installAsyncWork(realm, loop) {
  /** @type {(owner: object | undefined, names: string[]) => void} */
  const deferResults = (owner, names) => {
    for (const name of names) {
      replaceMethod(
        owner,
        name,
        (native) =>
          function (...args) {
            return loop.deferToClock(native.apply(this, args));
          },
      );
    }
  };
  const subtle = realm.SubtleCrypto?.prototype;
  deferResults(subtle, Object.keys(subtle ?? {}));
  deferResults(realm, ["createImageBitmap"]);
  deferResults(realm.WebAssembly, ["compile", "instantiate"]);
  deferResults(realm.Blob.prototype, ["arrayBuffer", "bytes", "text"]);
  deferResults(realm.OffscreenCanvas.prototype, ["convertToBlob"]);
  deferResults(realm.FontFace.prototype, ["load"]);
  deferResults(Object.getPrototypeOf((realm.document ?? realm).fonts), ["load"]);
  deferResults(realm.StorageManager?.prototype, ["estimate", "getDirectory", "persist", "persisted"]);
  deferResults(realm.CacheStorage?.prototype, ["delete", "has", "keys", "match", "open"]);
  deferResults(realm.Cache?.prototype, ["add", "addAll", "delete", "keys", "match", "matchAll", "put"]);
  deferResults(realm.FileSystemDirectoryHandle?.prototype, [
    "getDirectoryHandle",
    "getFileHandle",
    "removeEntry",
    "resolve",
  ]);
  deferResults(realm.FileSystemFileHandle?.prototype, ["createSyncAccessHandle", "createWritable", "getFile"]);
  deferResults(realm.FileSystemWritableFileStream?.prototype, ["close", "seek", "truncate", "write"]);
  deferResults(realm.IDBFactory.prototype, ["databases"]);
  deferResults(realm.Permissions.prototype, ["query"]);
  deferResults(realm.OfflineAudioContext?.prototype, ["startRendering"]);
  deferResults(realm.Worklet?.prototype, ["addModule"]);
  deferResults(realm.CookieStore?.prototype, ["delete", "get", "getAll", "set"]);

  for (const name of ["compile", "instantiate"]) {
    replaceMethod(realm.WebAssembly, `${name}Streaming`, () => async (source, ...rest) => {
      return realm.WebAssembly[name](await (await source).arrayBuffer(), ...rest);
    });
  }
  // The native `toBlob` waits for idle time, which needs real frames.
  replaceMethod(
    realm.HTMLCanvasElement?.prototype,
    "toBlob",
    () =>
      function (callback, type, quality) {
        const [header, data] = this.toDataURL(type, quality).split(",");
        const bytes = Uint8Array.fromBase64(data);
        const blob = data ? new realm.Blob([bytes], { type: header.split(/[:;]/)[1] }) : null;
        loop.clock.after(0, () => callback(blob));
      },
  );
  installFetch(realm, loop);
  installReaders(realm, loop);
  installDatabases(realm, loop);
}

/**
 * An IndexedDB transaction is open only while its native event is handled, so those events cannot be
 * deferred to the clock. The clock only waits for them.
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
function installDatabases(realm, loop) {
  /** @type {[object, string, string[]][]} */
  const starters = [
    [realm.IDBFactory.prototype, "open", ["success", "error", "blocked"]],
    [realm.IDBFactory.prototype, "deleteDatabase", ["success", "error", "blocked"]],
    [realm.IDBDatabase.prototype, "transaction", ["complete", "abort"]],
  ];
  for (const [owner, name, endings] of starters) {
    replaceMethod(
      owner,
      name,
      (native) =>
        function (...args) {
          const work = native.apply(this, args);
          loop.waitFor(
            new Promise((resolve) => {
              for (const type of endings) work.addEventListener(type, () => resolve([]));
            }),
          );
          return work;
        },
    );
  }
}

/**
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
function installFetch(realm, loop) {
  /**
   * Copies a response with its body in memory, so that reading the body involves no waiting.
   * @param {Response} response
   */
  async function complete(response) {
    if (STATUSES_WITHOUT_BODY.includes(response.status)) return response;
    const copy = new realm.Response(await response.arrayBuffer(), response);
    return Object.defineProperties(copy, { url: { value: response.url }, type: { value: response.type } });
  }
  replaceMethod(realm, "fetch", (native) => async (resource, options) => {
    // The game server identifies the page by a cookie, so every request must carry it.
    const request = new realm.Request(new realm.Request(resource, options), { credentials: "same-origin" });
    return loop.deferToClock(native.call(realm, request).then(complete));
  });
  watchMembers(realm.Response.prototype, ["arrayBuffer", "bytes", "formData", "json", "text"], () =>
    loop.noteBackgroundWork(),
  );
  replaceMethod(
    realm.Response.prototype,
    "blob",
    () =>
      async function () {
        return new realm.Blob([await this.arrayBuffer()], { type: this.headers.get("content-type") ?? "" });
      },
  );
}

/**
 * `XMLHttpRequest` and `FileReader`, which report through the same events.
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
function installReaders(realm, loop) {
  /** @typedef {{events: Map<string, ProgressEvent>, finish: () => void}} Transfer */
  /** @type {WeakMap<EventTarget, Transfer>} */
  const transfers = new WeakMap();

  /** @param {EventTarget} reader */
  function begin(reader) {
    /** @type {Transfer["events"]} The last event of each type, since their number depends on timing. */
    const events = new Map();
    /** @type {(type: string) => () => void} */
    const replay = (type) => () => {
      const event = events.get(type);
      if (event) reader.dispatchEvent(new realm.ProgressEvent(type, event));
    };
    loop.waitFor(
      new Promise((resolve) => transfers.set(reader, { events, finish: () => resolve(PROGRESS_EVENTS.map(replay)) })),
    );
  }

  /** @param {EventTarget} reader */
  function end(reader) {
    transfers.get(reader)?.finish();
    transfers.delete(reader);
  }

  /** @type {[string, string[], string[]][]} */
  const classes = [
    ["XMLHttpRequest", ["send"], ["open", "abort"]],
    ["FileReader", ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"], ["abort"]],
  ];
  for (const [name, starters, stoppers] of classes) {
    replaceConstructor(realm, name, (build) => {
      const reader = build([]);
      intercept(reader, PROGRESS_EVENTS, (event) => {
        const transfer = transfers.get(reader);
        transfer?.events.set(event.type, event);
        if (event.type === "loadend") end(reader);
        return Boolean(transfer);
      });
      return reader;
    });
    const { prototype } = /** @type {any} */ (realm)[name];
    for (const starter of starters) {
      replaceMethod(
        prototype,
        starter,
        (native) =>
          function (...args) {
            native.apply(this, args);
            // In both classes, `readyState` 1 means under way. A synchronous request has finished by now.
            if (this.readyState === 1) begin(this);
          },
      );
    }
    for (const stopper of stoppers) {
      replaceMethod(
        prototype,
        stopper,
        (native) =>
          function (...args) {
            transfers.get(this)?.events.clear();
            end(this);
            native.apply(this, args);
          },
      );
    }
  }

  // A request takes no virtual time, so it never times out.
  /** @type {WeakMap<XMLHttpRequest, number>} */
  const timeouts = new WeakMap();
  replaceAccessor(realm.XMLHttpRequest.prototype, "timeout", () => ({
    get() {
      return timeouts.get(this) ?? 0;
    },
    set(millis) {
      timeouts.set(this, millis >>> 0);
    },
  }));
}
