// Looks for a number, or for a flag, in WebAssembly's memory and in typed arrays.

import { wasmMemories } from "../readers/wasm-memory.js";
import { readersOf, valueOfCode } from "./expressions.js";
import { numberHint } from "./hints.js";
import { nameOfAddress } from "./named-addresses.js";

/** @import { Place } from "./expressions.js" */
/** @import { Variable } from "./variables.js" */

/**
 * @typedef {object} Format
 * @property {(memory: string, at: string | number, digits: number) => string} code an expression for the number
 * @property {(value: number) => {byte: number, offsets: number[]}} marker a byte of it, and how far that may be from its address
 * @property {number} [alignment]
 * @property {boolean} [isDigits] whether a plain byte would pass for it until two of its places are used
 * @property {boolean} [hasLength] whether `digits` counts
 */

const MAX_DIGITS = 7;
/** A flag or a small count stays below this, which leaves one bit of a byte to mean "higher". */
const FLAG_LIMIT = 7;
const NEIGHBOURHOOD = 32;

/** @type {(type: string, size: number, wrap?: string) => Format} */
const plain = (type, size, wrap) => ({
  code: (memory, at) => {
    const read = `${memory}.get${type}(${at}${size > 1 ? ", true" : ""})`;
    return wrap ? `${wrap}(${read})` : read;
  },
  marker(value) {
    const bytes = new Uint8Array(size);
    /** @type {any} */ (new DataView(bytes.buffer))[`set${type}`](0, value, true);
    // A float's highest byte is the same for all its fractions.
    const offset = wrap || type.startsWith("Float") ? size - 1 : Math.max(bytes.findIndex(Boolean), 0);
    return { byte: bytes[offset], offsets: [offset] };
  },
  // A console's emulated memory, and the whole part of a fixed-point number, need not be aligned.
  alignment: size === 2 ? 1 : Math.min(size, 4),
});

/** @type {(step: number, base: number) => Format} */
const digits = (step, base) => ({
  code: (memory, at, count) =>
    `digitsInMemory(${memory}, ${at}, ${step}, ${Math.ceil(count / Math.log10(base))}, ${base})`,
  marker(value) {
    const place = Math.floor((String(value).length - 1) / Math.log10(base));
    return { byte: Number.parseInt(String(Math.floor(value / base ** place)), 16), offsets: [place * step] };
  },
  isDigits: true,
  hasLength: true,
});

/** @type {(step: number) => Format} */
const text = (step) => ({
  code: (memory, at) => `textInMemory(${memory}, ${at}, ${step})`,
  // Zeros or spaces may come first, and the longest reading is the likeliest.
  marker: (value) => ({ byte: String(value).charCodeAt(0), offsets: [6, 5, 4, 3, 2, 1, 0].map((pad) => pad * step) }),
});

/** The widest come first: where several fit, a narrow one would overflow. */
const FORMATS = [
  plain("Int32", 4),
  plain("Float64", 8),
  plain("Float32", 4),
  plain("Float64", 8, "Math.floor"),
  plain("Float32", 4, "Math.floor"),
  plain("Int16", 2),
  ...[digits(-1, 10), digits(1, 10), digits(-1, 100), digits(1, 100), text(1), text(2)],
  plain("Uint8", 1),
];

/** Collects an expression for a `DataView` of each buffer that the game has. */
export class Buffers {
  #codes = new Map([...wasmMemories].map(({ buffer }, index) => [buffer, `wasmMemory(${index})`]));

  /** @param {Variable} variable */
  add({ path, value }) {
    const buffer = ArrayBuffer.isView(value) ? value.buffer : value;
    if (Object(buffer) === buffer && !this.#codes.has(buffer) && buffer.byteLength > 0)
      this.#codes.set(buffer, `new DataView(${path}${buffer === value ? "" : ".buffer"})`);
  }

  /** @returns {[string, Uint8Array][]} */
  list() {
    return [...this.#codes].map(([buffer, code]) => [code, new Uint8Array(buffer)]);
  }
}

/** The addresses that have held each number so far. */
export class MemorySearch {
  /** @type {{code: string, view: () => DataView | undefined, format: Format, addresses: number[]}[]} */
  #groups = [];
  #values;

  /**
   * @param {Buffers} buffers
   * @param {number} value not 0, which most of memory holds
   */
  constructor(buffers, value) {
    this.#values = [value];
    const listed = buffers.list();
    const views = readersOf(listed.map(([code]) => code));
    for (const format of FORMATS) {
      const [{ byte, offsets }, fits] = [format.marker(value), fitting(format, value)];
      for (const [index, [code, bytes]] of listed.entries()) {
        const view = new DataView(bytes.buffer);
        const addresses = [];
        for (let hit = bytes.indexOf(byte); hit >= 0 && byte > 0; hit = bytes.indexOf(byte, hit + 1)) {
          for (const offset of offsets)
            if ((hit - offset) % (format.alignment ?? 1) === 0 && fits(view, hit - offset))
              addresses.push(hit - offset);
        }
        if (addresses.length > 0) this.#groups.push({ code, view: views[index], format, addresses });
      }
    }
  }

  /** @param {number} value */
  narrow(value) {
    this.#values.push(value);
    for (const format of FORMATS) {
      const fits = fitting(format, value);
      for (const group of this.#groups.filter((each) => each.format === format)) {
        const view = group.view();
        group.addresses = view ? group.addresses.filter((at) => fits(view, at)) : [];
      }
    }
  }

  #shownGroups() {
    const usedPlaces = this.#values.flatMap((value) =>
      [...String(value)].reverse().flatMap((digit, place) => (digit === "0" ? [] : place)),
    );
    return this.#groups.filter(({ format }) => !format.isDigits || new Set(usedPlaces).size > 1);
  }

  get count() {
    return this.#shownGroups().reduce((sum, { addresses }) => sum + addresses.length, 0);
  }

  /** @returns {Generator<Place>} */
  *places() {
    const fewest = String(Math.max(...this.#values)).length;
    for (const { code, view, format, addresses } of this.#shownGroups()) {
      for (const at of addresses) {
        const named = format.alignment && nameOfAddress(/** @type {DataView} */ (view()), code, at);
        if (named) {
          yield { expression: format.code(code, named.address, 0), kind: "variable", hint: numberHint(named.name) };
          continue;
        }
        const lengths = format.hasLength
          ? Array.from({ length: MAX_DIGITS }, (_, less) => MAX_DIGITS - less)
          : [fewest];
        const isRight = (/** @type {number} */ length) =>
          !format.hasLength || fitting(format, Number(this.#values.at(-1)), length)(view(), at);
        const codes = lengths
          .filter((each) => each >= fewest && isRight(each))
          .map((each) => format.code(code, at, each));
        for (const expression of new Set(codes)) yield { expression, kind: "memory" };
      }
    }
  }
}

/** @type {(format: Format, value: number, length?: number) => (view: DataView | undefined, at: number) => boolean} */
function fitting(format, value, length = String(value).length) {
  const read = valueOfCode(`(view, at) => ${format.code("view", "at", length)}`);
  return (view, at) => {
    try {
      return read(view, at) === value;
    } catch {
      return false;
    }
  };
}

/** The bytes that have only ever been small, and the values that each has had. */
export class FlagSearch {
  /** @type {Map<string, Uint8Array>} A bit for each value. */
  #seen = new Map();

  /** @param {Buffers} buffers */
  noteBefore(buffers) {
    for (const [code, bytes] of buffers.list()) {
      const seen = new Uint8Array(bytes.length);
      seen.set(this.#seen.get(code)?.subarray(0, bytes.length) ?? []);
      for (let at = 0; at < bytes.length; at++) seen[at] |= 1 << Math.min(bytes[at], FLAG_LIMIT);
      this.#seen.set(code, seen);
    }
  }

  /**
   * @param {Buffers} buffers
   * @returns {Generator<Place>} a test for each such byte that has a new value
   */
  *places(buffers) {
    for (const [code, bytes] of buffers.list()) {
      const seen = this.#seen.get(code) ?? new Uint8Array();
      for (let at = 0; at < Math.min(seen.length, bytes.length); at++) {
        if (bytes[at] >= FLAG_LIMIT || seen[at] & ((1 << bytes[at]) | (1 << FLAG_LIMIT))) continue;
        // Memory that was all zeros before has only just been given out, and another episode will use it otherwise.
        const around = seen.subarray(Math.max(at - NEIGHBOURHOOD, 0), at + NEIGHBOURHOOD);
        if (seen.length <= 2 * NEIGHBOURHOOD || around.some((values) => values !== 1) || isAlone(bytes, at))
          yield { expression: `${code}.getUint8(${at}) === ${bytes[at]}`, kind: "memory" };
      }
    }
  }
}

/** @type {(bytes: Uint8Array, at: number) => boolean} */
const isAlone = (bytes, at) =>
  bytes.subarray(Math.max(at - NEIGHBOURHOOD, 0), at + NEIGHBOURHOOD).filter(Boolean).length === 1;
