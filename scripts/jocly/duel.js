// Lets each strength play the one below it, and prints the counts: node duel.js PACKAGE_FOLDER GAME MATCHES

import { createRequire } from "node:module";
import { NODES } from "../../games/jocly/shared/opponent.js";
import "../../games/jocly/shared/search.js";

/** Random ones, or the matches would be much alike. */
const OPENING_MOVES = 2;
/** A longer match counts as drawn. */
const MAX_MOVES = 200;

const [folder, name, matches] = process.argv.slice(2);
const jocly = createRequire(import.meta.url)(folder);

/**
 * @param {number} strength of the stronger side, which moves first in even matches
 * @param {number} seed
 */
async function duel(strength, seed) {
  const game = await jocly._createInternalGame(name);
  const dice = new MersenneTwister(seed);
  const stronger = seed % 2 === 0 ? 1 : -1;
  let winner = game.GetFinished();
  while (!winner && game.mPlayedMoves.length < MAX_MOVES) {
    const { mMoves } = game.mBoard;
    const nodes = NODES[strength - (game.mWho === stronger ? 1 : 2)];
    const isOpening = game.mPlayedMoves.length < OPENING_MOVES;
    game.ApplyMove(isOpening ? mMoves[Math.floor(dice.random() * mMoves.length)] : searchMove(game, nodes, seed));
    game.InvertWho();
    winner = game.GetFinished();
  }
  return winner === stronger ? "won" : winner === -stronger ? "lost" : "drawn";
}

for (let strength = 2; strength <= NODES.length; strength++) {
  const counts = { won: 0, drawn: 0, lost: 0 };
  for (let seed = 0; seed < Number(matches); seed++) counts[await duel(strength, seed)]++;
  console.log(`${name}, strength ${strength} against ${strength - 1}:`, counts);
}
