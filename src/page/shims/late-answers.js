// Methods whose promises the browser settles in its own time. `tests/engine/interfaces.txt` accounts for all of them.

import { replaceMethod } from "../support/replace-builtins.js";

/** @import { EventLoop } from "../clock/event-loop.js" */

/** The clock waits for the browser's answer, and gives it to the page as a task. */
const AWAITED = {
  Blob: "arrayBuffer bytes text",
  CSSStyleSheet: "replace",
  Cache: "add addAll delete keys put",
  CacheStorage: "delete has keys open",
  CookieStore: "delete get getAll set",
  Document: "hasStorageAccess hasUnpartitionedCookieAccess requestStorageAccess",
  FileSystemDirectoryHandle: "getDirectoryHandle getFileHandle removeEntry resolve",
  FileSystemFileHandle: "createSyncAccessHandle createWritable getFile move",
  FileSystemHandle: "isSameEntry queryPermission remove requestPermission",
  FileSystemWritableFileStream: "close seek truncate write",
  FontFace: "load",
  IDBFactory: "databases",
  MediaCapabilities: "decodingInfo encodingInfo",
  NavigatorUAData: "getHighEntropyValues",
  OfflineAudioContext: "startRendering",
  OffscreenCanvas: "convertToBlob",
  Permissions: "query",
  Request: "arrayBuffer blob bytes formData json text",
  StorageManager: "estimate getDirectory persist persisted",
  VideoFrame: "copyTo",
  Worklet: "addModule",
};
/** These would ask a person or a device, so they are refused at once. */
const REFUSED = {
  Clipboard: "read write",
  CredentialsContainer: "create get preventSilentAccess store",
  HTMLMediaElement: "setMediaKeys setSinkId",
  HTMLVideoElement: "requestPictureInPicture",
  MediaDevices: "getDisplayMedia getUserMedia",
  Navigator: "requestMIDIAccess requestMediaKeySystemAccess",
  ScreenOrientation: "lock",
  WakeLock: "request",
};
const NO_POSITION = { code: 1, message: "User denied Geolocation", PERMISSION_DENIED: 1 };

/**
 * @param {any} realm a window or a worker
 * @param {EventLoop} loop
 */
export function installLateAnswers(realm, loop) {
  /** @type {(owner: object | undefined, names: string[], className?: string) => void} */
  const awaitAnswers = (owner, names, className) => {
    for (const name of names) {
      const what = className ? `${className}.${name}()` : `${name}()`;
      replaceMethod(
        owner,
        name,
        (native) =>
          function (...args) {
            return loop.deferToClock(what, native.apply(this, args));
          },
      );
    }
  };
  for (const [name, methods] of Object.entries(AWAITED)) awaitAnswers(realm[name]?.prototype, methods.split(" "), name);
  const subtle = realm.SubtleCrypto?.prototype;
  awaitAnswers(subtle, Object.keys(subtle ?? {}), "crypto.subtle");
  awaitAnswers(realm, ["createImageBitmap"]);
  awaitAnswers(realm.WebAssembly, ["compile", "instantiate"], "WebAssembly");
  awaitAnswers(Object.getPrototypeOf((realm.document ?? realm).fonts), ["load"], "fonts");

  const folder = realm.FileSystemDirectoryHandle?.prototype;
  for (const name of ["entries", "keys", "values"]) {
    replaceMethod(
      folder,
      name,
      (native) =>
        async function* () {
          yield* await loop.deferToClock("a folder's list of files", Array.fromAsync(native.call(this)));
        },
    );
  }
  if (folder) folder[Symbol.asyncIterator] = folder.entries;

  const { DOMException } = realm;
  for (const [name, methods] of Object.entries(REFUSED)) {
    for (const method of methods.split(" ")) {
      replaceMethod(realm[name]?.prototype, method, () => async () => {
        throw new DOMException(`A game may not use ${method}().`, "NotAllowedError");
      });
    }
  }
  replaceMethod(realm.MediaDevices?.prototype, "enumerateDevices", () => async () => []);
  replaceMethod(realm.SVGImageElement?.prototype, "decode", () => async () => {});
  replaceMethod(realm.Notification, "requestPermission", () => async (onAnswer) => {
    loop.clock.after(0, () => onAnswer?.("denied"));
    return "denied";
  });
  for (const name of ["getCurrentPosition", "watchPosition"]) {
    replaceMethod(realm.Geolocation?.prototype, name, () => (_, onError) => {
      loop.clock.after(0, () => onError?.(NO_POSITION));
      return 0;
    });
  }
}
