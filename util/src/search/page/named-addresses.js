// Recognises a number that an interpreter keeps beside a pointer to the variable's name.

import { quoted } from "./expressions.js";

/** How far after the number the pointer may be, and how far from where it leads the name's text may start. */
const MAX_GAP = 16;
const HEADERS = [16, 20, 24];
const MAX_NAME = 40;
const MAX_TAG = 255;

/**
 * @param {DataView} view
 * @param {string} code an expression for `view`
 * @param {number} at the number's address
 * @returns {{name: string, address: string} | undefined} `address` is an expression that finds it in any episode
 */
export function nameOfAddress(view, code, at) {
  const word = (/** @type {number} */ start) => (start + 4 <= view.byteLength ? view.getUint32(start, true) : 0);
  const first = at - (at % 4);
  for (let pointer = first + 4; pointer <= first + MAX_GAP; pointer += 4) {
    for (const header of HEADERS) {
      const start = Math.min(word(pointer) + header, view.byteLength);
      const text = new Uint8Array(view.buffer).subarray(start, start + MAX_NAME);
      const [, name] = String.fromCharCode(...text).match(/^([A-Za-z_]\w*)\0/) ?? [];
      // Lua keeps a text's length just before it.
      if (!name || word(start - 4) !== name.length) continue;
      const offsets = [-8, -4, 4].filter((offset) => pointer + offset > first);
      const tags = offsets.map((offset) => [offset, word(pointer + offset)]).filter(([, tag]) => tag && tag <= MAX_TAG);
      const written = tags.map(([offset, tag]) => `"${offset}": ${tag}`).join(", ");
      const found = `addressOfName(${code}, ${quoted(name)}, ${header}, ${pointer}, { ${written} })`;
      return { name, address: `${found} - ${pointer - at}` };
    }
  }
}
