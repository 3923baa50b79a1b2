// The game's memories, in the order in which it first used them.
/** @type {Set<WebAssembly.Memory>} */
export const wasmMemories = new Set();
const bufferOf = /** @type {() => ArrayBuffer} */ (
  Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer")?.get
);
Object.defineProperty(WebAssembly.Memory.prototype, "buffer", {
  get() {
    wasmMemories.add(this);
    return bufferOf.call(this);
  },
});
/** @param {number} index */
export const wasmMemory = (index) => new DataView([...wasmMemories][index].buffer);
