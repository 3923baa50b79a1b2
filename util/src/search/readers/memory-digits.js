/** @type {(memory: DataView, units: number, step: number, count: number, base: number) => number} */
export const digitsInMemory = (memory, units, step, count, base) => {
  let total = 0;
  for (let place = 0; place < count; place++) {
    const byte = memory.getUint8(units + place * step);
    // In base 100, each half of a byte is a digit.
    if (byte % 16 > 9 || byte >> 4 >= base / 10) return NaN;
    total += (10 * (byte >> 4) + (byte % 16)) * base ** place;
  }
  return total;
};
// A number that is kept as text.
/** @type {(memory: DataView, start: number, step: number) => number} */
export const textInMemory = (memory, start, step) => {
  let [at, total] = [start, NaN];
  while (at < start + 8 * step && memory.getUint8(at) === 32) at += step;
  for (; at < memory.byteLength && memory.getUint8(at) >= 48 && memory.getUint8(at) <= 57; at += step)
    total = 10 * (total || 0) + memory.getUint8(at) - 48;
  return total;
};
