// Jocly's opponent, whose move depends only on the seed, the strength and the moves so far.

/** How many positions it looks at, by strength. It always looks at each of its own moves. */
export const NODES = [1, 100, 1000, 10_000];

export class Opponent {
  #luck;
  #nodes;
  #movesTold = 0;
  /** @type {Worker | undefined} */
  #worker;

  /**
   * @param {unknown} strength
   * @param {number} luck
   */
  constructor(strength, luck) {
    this.#luck = luck;
    this.#nodes = NODES[Number(strength) - 1];
    if (typeof strength !== "number" || !this.#nodes) {
      throw new Error(`strength is ${JSON.stringify(strength)}, but must be a whole number from 1 to ${NODES.length}`);
    }
  }

  /**
   * @param {JoclyGame} game
   * @returns {Promise<JoclyMove>}
   */
  reply({ name, mPlayedMoves }) {
    this.#worker ??= new Worker("worker.js");
    const worker = this.#worker;
    worker.postMessage({ name, newMoves: mPlayedMoves.slice(this.#movesTold), nodes: this.#nodes, luck: this.#luck });
    this.#movesTold = mPlayedMoves.length;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.move ? resolve(data.move) : reject(new Error(data.error)));
      worker.onerror = ({ message }) => reject(new Error(`the opponent's worker failed: ${message}`));
    });
  }
}
