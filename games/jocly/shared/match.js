// One match of the player, who is Jocly's side 1, against the opponent.

import { KINDS } from "./kinds.js";
import { Opponent } from "./opponent.js";
import { View } from "./view.js";

const PLAYER = 1;
/** @type {Record<number, {result: string, reward: number}>} By Jocly's number for the winner. */
const ENDINGS = {
  1: { result: "win", reward: 1 },
  [-1]: { result: "loss", reward: -1 },
  2: { result: "draw", reward: 0 },
};

export class Match {
  #game;
  #view;
  #kind;
  #winner = 0;
  /** @type {unknown} */
  #fault;

  /**
   * @param {Record<string, unknown>} options
   * @param {number} luck
   */
  static async open({ game, strength, ...others }, luck) {
    const [unknown] = Object.keys(others);
    if (unknown !== undefined) throw new Error(`there is no option ${JSON.stringify(unknown)}; this game has strength`);
    const opponent = new Opponent(strength, luck);
    const frame = /** @type {JoclyFrame} */ (frames[0]);
    const jocly = await frame.Jocly.createMatch(String(game));
    if (!KINDS[jocly.game.module]) throw new Error(`${game} is one of the Jocly games that are left out`);
    return new Match(jocly, await View.attach(frame, jocly), opponent);
  }

  /**
   * @param {JoclyMatch} jocly
   * @param {View} view
   * @param {Opponent} opponent
   */
  constructor(jocly, view, opponent) {
    this.#game = jocly.game;
    this.#view = view;
    this.#kind = KINDS[jocly.game.module];
    this.#play(jocly, opponent).catch((error) => {
      this.#fault = error;
    });
  }

  /**
   * @param {JoclyMatch} jocly
   * @param {Opponent} opponent
   */
  async #play(jocly, opponent) {
    const game = this.#game;
    this.#winner = game.GetFinished();
    while (!this.#winner) {
      const isPlayers = game.mWho === PLAYER;
      if (isPlayers) this.#kind.prepareTurn?.(game, this.#view);
      this.#view.choices = [];
      this.#winner = (await (isPlayers ? jocly.userTurn() : jocly.playMove(await opponent.reply(game)))).winner;
    }
  }

  get isOver() {
    if (this.#fault) throw this.#fault;
    return this.#winner !== 0;
  }

  get reward() {
    return this.isOver ? ENDINGS[this.#winner].reward : 0;
  }

  state() {
    const game = this.#game;
    const pieces = this.#kind.pieces(game, this.#view);
    return {
      pieces: pieces.map(({ side, ...piece }) => ({ side: side === PLAYER ? "player" : "opponent", ...piece })),
      history: game.mPlayedMoves.map((move) => game.CreateMove(move).ToString()),
      moves: this.isOver ? [] : this.#moves(),
      cancel: this.isOver ? null : this.#view.cancelPoint(),
      result: ENDINGS[this.#winner]?.result ?? null,
    };
  }

  /** Those that go on from the turn's choices so far, with the clicks that they still need. */
  #moves() {
    const { choices } = this.#view;
    const routes = this.#kind
      .routes(this.#game, this.#view)
      .filter(({ clicks }) =>
        choices.every(({ gadgets }, index) => gadgets.every((id) => clicks[index]?.gadgets.includes(id))),
      );
    return routes.map(({ move, clicks }) => ({
      name: this.#game.CreateMove(move).ToString(),
      clicks: clicks.slice(choices.length).map(({ at }) => at),
    }));
  }
}
