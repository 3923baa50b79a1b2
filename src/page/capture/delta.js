// Codes a frame as the runs of pixels that differ from the last one; the host's `delta.rs` decodes it.
// A run is the index of its first pixel and its length, 32 bits each, then its pixels as RGB.
// A 32-bit checksum follows the last run, because one wrong frame would spoil all later ones.

/** @typedef {{bottomUp: boolean, blueFirst: boolean}} PixelOrder */

const WASM_PAGE_BYTES = 65536;
const BLOCK_BYTES = 16;

export class DeltaEncoder {
  /** Where to put each frame, at four bytes a pixel. */
  pixels;
  #memory;
  #code;
  #paddedBytes;
  /** @type {PixelOrder | null} The pixel order of the host's last frame; null if the host has none. */
  #order = null;

  /**
   * @param {number} pixelCount
   * @param {string} code `delta.wat`, assembled, in base64
   */
  constructor(pixelCount, code) {
    this.#paddedBytes = Math.ceil((4 * pixelCount) / BLOCK_BYTES) * BLOCK_BYTES;
    // The memory holds this frame, the last frame, and the runs, which are never much longer than a frame.
    const memory = new WebAssembly.Memory({ initial: Math.ceil((3 * this.#paddedBytes) / WASM_PAGE_BYTES) + 1 });
    const module = new WebAssembly.Module(Uint8Array.fromBase64(code));
    const { exports } = new WebAssembly.Instance(module, { page: { memory } });
    this.#code = /** @type {Record<string, (...args: number[]) => number>} */ ({ ...exports });
    this.#memory = new Uint8Array(memory.buffer).fill(0xff, 4 * pixelCount, this.#paddedBytes);
    this.pixels = this.#memory.subarray(0, 4 * pixelCount);
  }

  /**
   * @param {PixelOrder} order
   * @returns {Uint8Array | null} valid until the next call; null if some pixel is not opaque
   */
  encode(order) {
    const comparable = order.bottomUp === this.#order?.bottomUp && order.blueFirst === this.#order.blueFirst;
    const output = 2 * this.#paddedBytes;
    const end = this.#code.encode(
      this.pixels.length / 4,
      this.#paddedBytes,
      output,
      Number(!comparable),
      Number(order.blueFirst),
    );
    this.#order = end === 0 ? null : order;
    if (end === 0) return null;
    this.#code.appendChecksum(output, end);
    return this.#memory.subarray(output, end + 4);
  }
}
