// The rules draw from Math.random, which the engine seeds. Here the tests do.

import { makeRandom } from "../../src/page/support/random-generator.js";

const nextWord = makeRandom([0x9e3779b9, 0x243f6a88, 0xb7e15162, 1]);
Math.random = () => nextWord() / 2 ** 32;

/** The share of tries in which something happens. */
export const share = (tries, happens) => Array.from({ length: tries }, happens).filter(Boolean).length / tries;
