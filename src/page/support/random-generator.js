/**
 * Chris Doty-Humphrey's SFC generator, which returns 32 bits a call.
 * @param {Int32Array} state at first, four well-mixed words
 */
export function drawWord(state) {
  const word = (state[0] + state[1] + state[3]++) | 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = Math.imul(state[2], 9);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + word;
  return word >>> 0;
}

/** @param {number[]} seed */
export function makeRandom(seed) {
  const state = Int32Array.from(seed);
  return () => drawWord(state);
}
