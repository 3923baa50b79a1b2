/** Each kind of game has some of these fields. */
interface JoclyMove {
  f: number;
  t: number;
  c: number;
  row: number;
  col: number;
  op: "+" | "-";
  act: "+" | ">";
  pos: number;
  from: number;
  to: number;
  /** Whether it gives check. */
  ck?: boolean;
}

/** One choice on the way to a move. */
interface JoclyAction {
  moves: JoclyMove[];
  click: string[];
  view: string[];
  validate: object;
  skipable?: boolean;
  execute?(whenShown: () => void): void;
  unexecute?(): void;
  /** The piece that it promotes to. */
  pr?: number;
}

interface JoclyBoard {
  board: ArrayLike<number>;
  /** Side, type and place. */
  pieces: { s: number; t: number | string; p: number }[];
  mMoves: JoclyMove[];
  mWho: number;
  mEvaluation: number;
  GenerateAllMoves(game: JoclyGame): JoclyMove[];
  xdInput(
    scene: JoclyScene,
    game: JoclyGame,
  ): { initial: object; getActions(moves: JoclyMove[], chosen: object): Record<string, JoclyAction> | null };
}

interface JoclyScene {
  ratio: number;
  center: { x: number; y: number };
  gadgets: Record<
    string,
    {
      avatar: { element: Element[] } | null;
      mergeOptions(): { x: number; y: number };
    }
  >;
  updateGadget(
    id: string,
    changes: { base?: { click?: (() => void) | null } },
    millis?: number,
    after?: () => void,
  ): void;
}

interface JoclyGame {
  name: string;
  module: string;
  config: { model: { levels: { ai?: string }[] } };
  mOptions: { width: number };
  mViewOptions: { skins: { name: string; "3d"?: boolean }[] };
  mBoard: JoclyBoard;
  mWho: number;
  mPlayedMoves: JoclyMove[];
  mVisitedBoards: Record<string, number>;
  /** This and the next come from patches. */
  scene: JoclyScene;
  turnMachine: { smQueueEvent(event: string, details: { action?: JoclyAction; type?: string }): void };
  cbVar: { pieceTypes: Record<string, { name: string }>; geometry: { PosName(cell: number): string } };
  cbPromoSize: number;
  fiarCoord2d(column: number, row: number): number[];
  getVCoord(cell: number): number[];
  AttachElement(element: Element): Promise<void>;
  GameInitView(): void;
  DisplayBoard(): void;
  CreateMove(fields: object): { ToString(): string };
  CloneBoard(board: JoclyBoard): JoclyBoard;
  ApplyMove(move: JoclyMove): void;
  InvertWho(): void;
  /** The side that has won, 2 for a draw, or 0. It also lists the moves and evaluates the board. */
  GetFinished(): number;
  StartMachine(options: { Done(result: { move: JoclyMove }): void }): void;
}

interface JoclyMatch {
  game: JoclyGame;
  area: Element;
  userTurn(): Promise<{ winner: number }>;
  playMove(move: JoclyMove): Promise<{ winner: number }>;
}

interface JoclyCore {
  createMatch(name: string): Promise<JoclyMatch>;
  _createInternalGame(name: string): Promise<JoclyGame>;
}

type JoclyFrame = Window & { Jocly: JoclyCore; area: Element; console: Console };

interface JoclyQuestion {
  name: string;
  newMoves: JoclyMove[];
  nodes: number;
  luck: number;
}

declare var importScripts: (path: string) => void;
declare var MersenneTwister: new (seed: number) => { random(): number };
/** From `search.js`. It leaves the game as it was. */
declare var searchMove: (game: JoclyGame, nodes: number, luck: number) => JoclyMove;
