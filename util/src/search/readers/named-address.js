/** @type {Map<string, number>} */
const namedAddresses = new Map();
// An interpreter, such as Lua, keeps a variable beside a pointer to its name, at an address that differs between
// episodes. The name starts `header` bytes after where that leads. `tags` are the words around the pointer, by offset.
/** @type {(memory: DataView, name: string, header: number, near: number, tags: Record<number, number>) => number} */
export const addressOfName = (memory, name, header, near, tags) => {
  const word = (/** @type {number} */ at) => (at >= 0 && at + 4 <= memory.byteLength ? memory.getUint32(at, true) : 0);
  const marks = Object.entries(tags);
  const fits = (/** @type {number} */ at) =>
    marks.every(([offset, tag]) => word(at + Number(offset)) === tag) &&
    [...`${name}\0`].every((letter, index) => word(word(at) + header + index) % 256 === letter.charCodeAt(0));
  const key = `${name} ${near}`;
  for (let distance = 0; !fits(namedAddresses.get(key) ?? near); distance += 4) {
    if (distance > 1 << 20) throw new RangeError(`the game has no variable ${name} at this moment`);
    namedAddresses.set(key, fits(near + distance) ? near + distance : near - distance);
  }
  return namedAddresses.get(key) ?? near;
};
