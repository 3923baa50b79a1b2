// Replaces every source of random numbers with the seeded generator.

import { replaceMethod } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */

const UUID_PARTS = [
  [0, 8],
  [8, 12],
  [12, 16],
  [16, 20],
  [20, 32],
];

/**
 * @param {Realm} realm a window or a worker
 * @param {() => number} nextWord
 */
export function installRandom(realm, nextWord) {
  const { crypto } = realm;
  replaceMethod(realm.Math, "random", () => () => ((nextWord() >>> 5) * 2 ** 26 + (nextWord() >>> 6)) / 2 ** 53);

  /** @param {Uint8Array} bytes */
  const fill = (bytes) => {
    for (let index = 0; index < bytes.length; index++) bytes[index] = nextWord() >>> 24;
    return bytes;
  };
  replaceMethod(realm.Crypto.prototype, "getRandomValues", (native) => (array) => {
    native.call(crypto, array); // Throws what the standard says for a bad array.
    fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return array;
  });
  replaceMethod(realm.Crypto.prototype, "randomUUID", () => () => {
    const bytes = fill(new Uint8Array(16));
    bytes[6] = 0x40 | (bytes[6] & 0x0f);
    bytes[8] = 0x80 | (bytes[8] & 0x3f);
    const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return UUID_PARTS.map(([start, end]) => digits.slice(start, end)).join("-");
  });
}
