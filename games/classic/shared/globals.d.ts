/** One episode of a classic game. */
interface ClassicGame {
  readonly score: number;
  readonly done: boolean;
  readonly truncated: boolean;
  state(): unknown;
}

/** From stage.js. */
declare var classic: {
  game: ClassicGame;
  /** Returns what is wrong with the options, if anything. */
  start(options: Record<string, unknown>): string | undefined;
};
