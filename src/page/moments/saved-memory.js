// The ready-made `save` and `load` for a game that lives in WebAssembly memory. Most of such memory never changes, so
// each copy shares its unchanged blocks with the one before.

/** @import { Restore } from "../clock/clock.js" */

const BLOCK_WORDS = 1 << 14;

export class SavedMemory {
  /** @type {Int32Array[]} */
  #latest = [];

  /**
   * @param {() => {buffer: ArrayBufferLike}} memory asked anew each time, since growing replaces the buffer
   * @returns {{restore: Restore, bytes: number}} `bytes` counts only the blocks that are new
   */
  save(memory) {
    const words = new Int32Array(memory().buffer);
    const blocks = /** @type {Int32Array[]} */ ([]);
    let bytes = 0;
    for (let start = 0; start < words.length; start += BLOCK_WORDS) {
      const [block, earlier] = [words.subarray(start, start + BLOCK_WORDS), this.#latest[blocks.length]];
      const isSame = earlier && areEqual(block, earlier);
      blocks.push(isSame ? earlier : block.slice());
      if (!isSame) bytes += block.byteLength;
    }
    this.#latest = blocks;
    const { length } = words;
    const restore = () => {
      // Memory cannot shrink, so what it has gained is made as new.
      const target = new Int32Array(memory().buffer).fill(0, length);
      for (const [index, block] of blocks.entries()) target.set(block, index * BLOCK_WORDS);
      this.#latest = blocks;
    };
    return { restore, bytes };
  }
}

/** @type {(a: Int32Array, b: Int32Array) => boolean} */
function areEqual(a, b) {
  const { length } = a;
  for (let index = 0; index < length; index++) if (a[index] !== b[index]) return false;
  return length === b.length;
}
