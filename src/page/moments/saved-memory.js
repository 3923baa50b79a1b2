// The ready-made `save` and `load` for a game that lives in WebAssembly memory. Most of such memory never changes, so
// each copy shares its unchanged blocks with the one before.

/** @import { Restore } from "../clock/clock.js" */

const BLOCK_WORDS = 1 << 14;

/** @type {(memory: MuniverseMemory) => number[][]} The first word of each part that counts, and the one after it. */
const wordRanges = ({ buffer, ranges = [[0, buffer.byteLength]] }) =>
  ranges.map(([start, end]) => [Math.floor(start / 4), Math.ceil(end / 4)]);

export class SavedMemory {
  /** @type {Map<number, Int32Array>} By the first word of each. */
  #latest = new Map();

  /**
   * @param {() => MuniverseMemory} memory asked anew each time, since growing replaces the buffer
   * @returns {{restore: Restore, bytes: number}} `bytes` counts only the blocks that are new
   */
  save(memory) {
    const now = memory();
    const [words, ranges] = [new Int32Array(now.buffer), wordRanges(now)];
    const blocks = /** @type {Map<number, Int32Array>} */ (new Map());
    let bytes = 0;
    for (const [first, end] of ranges) {
      for (let start = first; start < end; start += BLOCK_WORDS) {
        const [block, earlier] = [words.subarray(start, Math.min(start + BLOCK_WORDS, end)), this.#latest.get(start)];
        const isSame = earlier && areEqual(block, earlier);
        blocks.set(start, isSame ? earlier : block.slice());
        if (!isSame) bytes += block.byteLength;
      }
    }
    this.#latest = blocks;
    const restore = () => {
      const later = memory();
      const target = new Int32Array(later.buffer);
      // Memory cannot shrink, so what each part has gained is made as new.
      for (const [index, [start, end]] of wordRanges(later).entries()) target.fill(0, ranges[index]?.[1] ?? start, end);
      for (const [start, block] of blocks) target.set(block, start);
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
