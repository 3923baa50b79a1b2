// Codes a frame as the runs of pixels that differ from the last one; `src/delta.rs` decodes it.
// A run is 32-bit words: the index of its first pixel, its length, then its RGBA pixels.

/** A new run costs two words, so a gap this short is cheaper to send. */
const MAX_GAP = 2;

export class DeltaEncoder {
  #width;
  #height;
  /** Zero is no opaque colour, so a zeroed frame differs everywhere. */
  #previous;
  #output;
  #isFirst = true;

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.#width = width;
    this.#height = height;
    this.#previous = new Int32Array(width * height);
    this.#output = new Int32Array((width + 2) * height);
  }

  /**
   * @param {Int32Array} pixels
   * @param {boolean} bottomUp whether the last row comes first
   * @returns {Uint8Array | null} valid until the next call; null if some pixel is not opaque
   */
  encode(pixels, bottomUp) {
    const width = this.#width;
    const previous = this.#previous;
    const output = this.#output;
    let length = 0;
    let common = -1;
    for (let row = 0; row < this.#height; row++) {
      const end = (row + 1) * width;
      const shift = bottomUp ? (this.#height - 1 - 2 * row) * width : 0;
      for (let at = nextChange(pixels, previous, shift, row * width, end); at < end; ) {
        const header = length;
        const start = at;
        let lastChange = at;
        for (length += 2; at < end && at - lastChange <= MAX_GAP + 1; at++) {
          const pixel = pixels[at + shift];
          if (pixel !== previous[at]) lastChange = at;
          previous[at] = pixel;
          output[length++] = pixel;
          common &= pixel;
        }
        output[header] = start;
        output[header + 1] = lastChange + 1 - start;
        length -= at - 1 - lastChange;
        at = nextChange(pixels, previous, shift, at, end);
      }
    }
    // A transparent black pixel does not differ from a zeroed frame, so it has to be looked for.
    this.#isFirst = common >>> 24 !== 0xff || (this.#isFirst && previous.includes(0));
    if (!this.#isFirst) return new Uint8Array(output.buffer, 0, 4 * length);
    previous.fill(0);
    return null;
  }
}

/**
 * @param {Int32Array} pixels
 * @param {Int32Array} previous
 * @param {number} shift
 * @param {number} start
 * @param {number} end
 */
function nextChange(pixels, previous, shift, start, end) {
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const from = at + shift;
    const differs =
      (pixels[from] ^ previous[at]) |
      (pixels[from + 1] ^ previous[at + 1]) |
      (pixels[from + 2] ^ previous[at + 2]) |
      (pixels[from + 3] ^ previous[at + 3]);
    if (differs !== 0) break;
  }
  while (at < end && pixels[at + shift] === previous[at]) at++;
  return at;
}
