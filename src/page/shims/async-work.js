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
  const { Blob, WebAssembly } = realm;
  for (const name of ["compile", "instantiate"]) {
    const fromBytes = WebAssembly[name];
    replaceMethod(WebAssembly, `${name}Streaming`, () => async (source, ...rest) => {
      return await fromBytes(await (await source).arrayBuffer(), ...rest);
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
        const blob = data ? new Blob([bytes], { type: header.slice("data:".length).split(";")[0] }) : null;
        loop.clock.after(0, () => callback(blob));
      },
  );
  installBlobStreams(realm, loop);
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
            `IndexedDB's ${name}()`,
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
 * The browser reads a blob's stream, and a response made of a blob, in the background.
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
function installBlobStreams(realm, loop) {
  const { Blob, ReadableStream } = realm;
  /** @param {Blob} blob */
  const streamOf = (blob) =>
    new ReadableStream({
      type: "bytes",
      async pull(controller) {
        const bytes = await blob.bytes();
        // What the stream is piped to goes on in the browser's tasks.
        loop.noteBackgroundWork();
        if (bytes.length > 0) controller.enqueue(bytes);
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  replaceMethod(
    Blob.prototype,
    "stream",
    () =>
      function () {
        return streamOf(this);
      },
  );
  replaceConstructor(realm, "Response", (build, [body, options]) => {
    if (!(body instanceof Blob)) return build([body, options]);
    const response = build([streamOf(body), options]);
    if (body.type && !response.headers.has("content-type")) response.headers.set("content-type", body.type);
    return response;
  });
}

/**
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
function installFetch(realm, loop) {
  const { Blob, Request, Response } = realm;
  /**
   * Copies a response with its body in memory, so that reading the body involves no waiting.
   * @param {Response} response
   */
  async function complete(response) {
    if (STATUSES_WITHOUT_BODY.includes(response.status)) return response;
    const copy = new Response(await response.arrayBuffer(), response);
    return Object.defineProperties(copy, { url: { value: response.url }, type: { value: response.type } });
  }
  replaceMethod(realm, "fetch", (native) => async (resource, options) => {
    // The game server identifies the page by a cookie, so every request must carry it.
    const request = new Request(new Request(resource, options), { credentials: "same-origin" });
    const arrival = async () => await complete(await native.call(realm, request));
    return await loop.deferToClock(`fetch(${request.url})`, arrival());
  });
  for (const [name, method] of ["Cache.match", "Cache.matchAll", "CacheStorage.match"].map((path) => path.split("."))) {
    replaceMethod(
      /** @type {any} */ (realm)[name]?.prototype,
      method,
      (native) =>
        function (...args) {
          const arrival = async () => {
            const found = await native.apply(this, args);
            return Array.isArray(found) ? await Promise.all(found.map(complete)) : found && (await complete(found));
          };
          return loop.deferToClock(`${name}.${method}()`, arrival());
        },
    );
  }
  // The clock stands still during a `put`, so a body that needs the clock is read first.
  replaceMethod(
    realm.Cache?.prototype,
    "put",
    (native) =>
      async function (request, response) {
        return await native.call(this, request, await complete(response));
      },
  );
  watchMembers(Response.prototype, ["arrayBuffer", "bytes", "formData", "json", "text"], () =>
    loop.noteBackgroundWork(),
  );
  replaceMethod(
    Response.prototype,
    "blob",
    () =>
      async function () {
        return new Blob([await this.arrayBuffer()], { type: this.headers.get("content-type") ?? "" });
      },
  );
}

/**
 * `XMLHttpRequest` and `FileReader`, which report through the same events.
 * @param {Realm} realm
 * @param {EventLoop} loop
 */
function installReaders(realm, loop) {
  const { ProgressEvent } = realm;
  /** @typedef {{events: Map<string, ProgressEvent>, finish: () => void}} Transfer */
  /** @type {WeakMap<EventTarget, Transfer>} */
  const transfers = new WeakMap();
  /** @type {WeakMap<EventTarget, string>} */
  const urls = new WeakMap();

  /**
   * @param {EventTarget} reader
   * @param {string} what
   */
  function begin(reader, what) {
    /** @type {Transfer["events"]} The last event of each type, since their number depends on timing. */
    const events = new Map();
    /** @type {(type: string) => () => void} */
    const replay = (type) => () => {
      const event = events.get(type);
      if (event) reader.dispatchEvent(new ProgressEvent(type, event));
    };
    loop.waitFor(
      what,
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
            if (this.readyState === 1) begin(this, `${name}.${starter}() ${urls.get(this) ?? ""}`.trimEnd());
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

  watchMembers(realm.XMLHttpRequest.prototype, ["open"], (request, [, url]) => urls.set(request, url));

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
