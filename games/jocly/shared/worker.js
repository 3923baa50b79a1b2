// The opponent's thread. It follows the match on a board of its own, and answers each message with a move.

const load = importScripts;
load("search.js");
// Jocly's core expects to be loaded by a worker in its own folder.
self.importScripts = (path) => load(`dist/browser/${path}`);
const core = /** @type {JoclyCore} */ ({});
Object.assign(self, { window: self, exports: core });
importScripts("jocly.core.js");

/** @type {JoclyGame | undefined} */
let game;

/** @param {JoclyQuestion} question */
async function answer({ name, newMoves, nodes, luck }) {
  game ??= await core._createInternalGame(name);
  for (const move of newMoves) {
    game.ApplyMove(move);
    game.InvertWho();
    game.GetFinished();
  }
  return searchMove(game, nodes, luck);
}

self.onmessage = ({ data }) =>
  answer(data).then(
    (move) => postMessage({ move }),
    (error) => postMessage({ error: String(error) }),
  );
