// Prints the names of moves that beat the weakest opponent, as JSON: node find-win.js PACKAGE_FOLDER GAME SEED
// The opponent's replies are known, so a beam search over the player's moves alone finds a short win.

import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { NODES } from "../../games/jocly/shared/opponent.js";
import "../../games/jocly/shared/search.js";
import { makeRandom } from "../../src/page/support/random-generator.js";

/**
 * @typedef {object} Position
 * @property {JoclyBoard} board
 * @property {Record<string, number>} visits how often each board has come up
 * @property {JoclyMove[]} moves that lead to it
 * @property {number} winner
 */

const PLAYER = 1;
const WIDTHS = [3, 5, 8, 16, 32];
/** Of the moves that neither check nor capture, so many are looked at for each place in the beam. */
const QUIET_MOVES = 4;
const MAX_TURNS = 150;
/** In pawns, for a check that has only one answer. */
const THREAT_WORTH = 6;

const [folder, name, seed] = process.argv.slice(2);
/** @type {JoclyCore} */
const jocly = createRequire(import.meta.url)(folder);
const game = await jocly._createInternalGame(name);

/** What the adapter draws: the top 27 bits of the first word of the seed's generator. */
function luckOfSeed() {
  const digest = createHash("sha256")
    .update(BigUint64Array.of(BigInt(seed)))
    .digest();
  return makeRandom([0, 4, 8, 12].map((offset) => digest.readUInt32LE(offset)))() >>> 5;
}
const luck = luckOfSeed();

/** @returns {Position} */
function current() {
  const winner = game.GetFinished();
  return { board: game.mBoard, visits: game.mVisitedBoards, moves: game.mPlayedMoves, winner };
}

/** @param {Position} position */
function setUp({ board, visits, moves }) {
  const mBoard = Object.assign(game.CloneBoard(board), { mWho: board.mWho, mMoves: [] });
  const history = { mVisitedBoards: { ...visits }, mPlayedMoves: [...moves], mFullPlayedMoves: [...moves] };
  Object.assign(game, { mBoard, mWho: board.mWho, ...history });
}

/** @type {(position: Position, move: JoclyMove) => Position} */
function after(position, move) {
  setUp(position);
  game.ApplyMove(move);
  game.InvertWho();
  return current();
}

/** @param {Position} position */
function afterReply(position) {
  setUp(position);
  return after(position, searchMove(game, NODES[0], luck));
}

/** Jocly's own evaluation; and in chess, how near the best check comes to mate. @param {Position} position */
function promise(position) {
  const checks = position.board.mMoves.filter(({ ck }) => ck).map((move) => after(position, move));
  const threats = checks.map(({ winner, board }) => (winner === PLAYER ? Infinity : 1 / (board.mMoves.length || 9)));
  return position.board.mEvaluation + THREAT_WORTH * Math.max(0, ...threats) + checks.length / 4;
}

/** @type {(positions: Position[], count: number, worth: (position: Position) => number) => Position[]} */
function best(positions, count, worth) {
  const ranked = positions.filter(({ winner }) => !winner).map((position) => ({ position, worth: worth(position) }));
  ranked.sort((a, b) => b.worth - a.worth);
  return ranked.slice(0, count).map(({ position }) => position);
}

/** Chess and morris name one victim, and tafl a list. @param {number | number[] | null} victims */
const isCapture = (victims) => [victims ?? []].flat().some((victim) => victim >= 0);

/** @type {(start: Position, width: number) => Position | undefined} */
function search(start, width) {
  const dice = new MersenneTwister(width);
  /** @param {Position} position */
  const isWon = ({ winner }) => winner === PLAYER;
  let beam = [start];
  for (let turn = 0; turn < MAX_TURNS && beam.length > 0; turn++) {
    const answered = [];
    for (const position of beam) {
      const { mMoves } = position.board;
      const sample = mMoves.filter(
        ({ ck, c }) => ck || isCapture(c) || dice.random() * mMoves.length < QUIET_MOVES * width,
      );
      const moved = sample.map((move) => after(position, move));
      const likely = best(moved, width, ({ board }) => board.mEvaluation);
      const others = moved.filter((each) => !likely.includes(each));
      const tries = [...likely, ...best(others, width, () => dice.random())];
      answered.push(...tries.map(afterReply));
      const won = moved.find(isWon) ?? answered.find(isWon);
      if (won) return won;
    }
    const distinct = new Map(answered.map((position) => [String(position.board.board), position]));
    beam = best([...distinct.values()], width, promise);
  }
}

const start = current();
/** @type {Position | undefined} */
let won;
for (const width of WIDTHS) won ??= search(start, width);
if (!won) throw new Error(`found no win in ${name}`);
console.log(JSON.stringify(won.moves.map((move) => game.CreateMove(move).ToString())));
