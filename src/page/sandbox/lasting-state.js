// What a page can leave behind that only a new browser context is sure to be rid of.

import { replaceConstructor, watchMembers } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */

const LASTING = {
  Document: "cookie",
  CookieStore: "set",
  IDBFactory: "open",
  CacheStorage: "open",
  StorageManager: "getDirectory",
  StorageBucketManager: "open",
  ServiceWorkerContainer: "register",
};

/**
 * @param {Realm} realm
 * @param {(what: string) => void} onUse called before each use
 */
export function watchLastingState(realm, onUse) {
  for (const [owner, name] of Object.entries(LASTING)) {
    watchMembers(Reflect.get(realm, owner)?.prototype ?? {}, [name], () => onUse(`${owner}.${name}`));
  }
  watchMembers(realm, ["webkitRequestFileSystem"], () => onUse("a file system"));
  // A worker could reach all of the above.
  for (const name of ["Worker", "SharedWorker"]) {
    replaceConstructor(realm, name, (build, args) => {
      onUse("a worker");
      return build(args);
    });
  }
}
