import assert from "node:assert/strict";
import { test } from "node:test";
import { installRandom } from "../../src/page/shims/random.js";
import { makeRandom } from "../../src/page/support/random-generator.js";

/** The parts of a window that `installRandom` replaces, drawing from `nextWord`. */
function realmWith(nextWord) {
  class Crypto {
    getRandomValues() {}
    randomUUID() {}
  }
  const realm = { Math: { random() {} }, Crypto, crypto: new Crypto() };
  installRandom(realm, nextWord);
  return realm;
}

test("the generator is SFC32, on which every stored episode depends", () => {
  const words = Array.from({ length: 1000 }, makeRandom([0x9e3779b9, 0x243f6a88, 0xb7e15162, 1]));
  assert.deepEqual([...words.slice(0, 3), words[999]], [3262571586, 2602127793, 3691875691, 2313078131]);
});

test("Math.random takes 53 bits from two words, and stays below 1", () => {
  const words = [0, 0, 0x80000000, 0, 0, 0x40, 0xffffffff, 0xffffffff];
  const { random } = realmWith(() => words.shift()).Math;
  assert.deepEqual(Array.from({ length: 4 }, random), [0, 0.5, 2 ** -53, 1 - 2 ** -53]);
});

test("crypto takes each byte from the top of a word", () => {
  let count = 0;
  const { crypto } = realmWith(() => count++ * 2 ** 24 + 0xffffff);
  assert.equal(crypto.randomUUID(), "00010203-0405-4607-8809-0a0b0c0d0e0f");
  const bytes = new Uint8Array(4);
  crypto.getRandomValues(bytes.subarray(1, 3));
  assert.deepEqual([...bytes], [0, 16, 17, 0]);
});
