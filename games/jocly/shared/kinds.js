// What differs between Jocly's kinds of game: how a board holds its pieces, and which clicks make a move.

/** @import { Point, View } from "./view.js" */

/**
 * @typedef {{gadgets: string[], at: Point}} Click any of the gadgets takes it
 * @typedef {{move: JoclyMove, clicks: Click[]}} Route
 * @typedef {{side: number, kind: string, cell: string, at: Point}} Piece
 * @typedef {object} Kind
 * @property {(game: JoclyGame, view: View) => Piece[]} pieces
 * @property {(game: JoclyGame, view: View) => Route[]} routes from the start of the turn
 * @property {(game: JoclyGame, view: View) => void} [prepareTurn]
 */

/** @type {(view: View, ...gadgets: string[]) => Click} */
const clickOn = (view, ...gadgets) => ({ gadgets, at: view.centreOf(gadgets[0]) });

/** @param {JoclyGame} game */
const piecesInPlay = (game) => game.mBoard.pieces.filter((piece) => piece && piece.p >= 0);

/**
 * The cells that are not 0, of a board that holds a number for each.
 * @param {JoclyGame} game
 */
const filledCells = (game) =>
  Array.from(game.mBoard.board, (mark, cell) => ({ mark, cell })).filter(({ mark }) => mark);

/**
 * Walks the tree of choices by which the views of chess and draughts take a move.
 * @param {JoclyGame} game
 * @param {(action: JoclyAction, index: number, count: number) => Point} placeOf
 */
function routesByActions(game, placeOf) {
  const board = game.mBoard;
  const input = board.xdInput(game.scene, game);
  /** @type {(moves: JoclyMove[], chosen: object, clicks: Click[]) => Route[]} */
  const walk = (moves, chosen, clicks) => {
    const actions = Object.values(input.getActions.call(board, moves, chosen) ?? {});
    if (actions.length === 0) return [{ move: moves[0], clicks }];
    return actions.flatMap((action) => {
      const isAutomatic = actions.length === 1 && action.skipable;
      const place = () => placeOf(action, moves.indexOf(action.moves[0]), moves.length);
      const click = isAutomatic ? [] : [{ gadgets: action.click, at: place() }];
      return walk(action.moves, { ...chosen, ...action.validate }, [...clicks, ...click]);
    });
  };
  // As the view does, since a piece may have two ways to one cell.
  const distinct = new Map(board.mMoves.map((move) => [JSON.stringify(move), move]));
  return walk([...distinct.values()], input.initial, []);
}

/** The distance between the choices of a promotion, in the scene's units, where there is room. */
const PROMOTION_SPACING = 2000;

/** Jocly has a type for each side's pawn, and for one that has not moved: `ipawn-w`. @param {string} type */
const plainName = (type) => type.toLowerCase().replace(/^i+c?(?=pawn)|(-|(?<=pawn|prince|soldier|corporal))[wb]$/g, "");

/** @type {Kind} */
const chessbase = {
  pieces: (game, view) =>
    piecesInPlay(game).map(({ s, t, p }) => ({
      side: s,
      kind: plainName(game.cbVar.pieceTypes[t].name),
      cell: game.cbVar.geometry.PosName(p),
      at: view.centreOf(`clicker#${p}`),
    })),
  routes: (game, view) =>
    routesByActions(game, (action, index, count) =>
      // A promotion's choices are laid out only when they are shown.
      action.pr === undefined ? view.centreOf(action.view[0]) : view.pixel([(index - count / 2) * game.cbPromoSize, 0]),
    ),
  // A long row of choices would run off the board.
  prepareTurn(game, view) {
    const alike = Map.groupBy(game.mBoard.mMoves, ({ f, t }) => `${f} ${t}`);
    const mostChoices = Math.max(...Array.from(alike.values(), (moves) => moves.length));
    game.cbPromoSize = Math.min(PROMOTION_SPACING, view.width / (mostChoices + 1));
  },
};

/** @type {Kind} */
const checkers = {
  pieces: (game, view) =>
    piecesInPlay(game).map(({ s, t, p }) => ({
      side: s,
      kind: t ? "king" : "man",
      cell: game
        .CreateMove({ pos: [p, p], capt: [null, null] })
        .ToString()
        .split("-")[0],
      at: view.centreOf(`cell#${p}`),
    })),
  routes: (game, view) => routesByActions(game, (action) => view.centreOf(action.click[0])),
};

/** @type {Kind} */
const fourinarow = {
  pieces: (game, view) =>
    filledCells(game).map(({ mark, cell }) => {
      const [column, row] = [cell % game.mOptions.width, Math.floor(cell / game.mOptions.width)];
      const name = `${String.fromCharCode(65 + column)}${row + 1}`;
      return { side: mark, kind: "disc", cell: name, at: view.pixel(game.fiarCoord2d(column, row)) };
    }),
  routes: (game, view) =>
    game.mBoard.mMoves.map((move) => ({
      move,
      clicks: [clickOn(view, `clicker#${move.col}${move.op === "+" ? "t" : "b"}`)],
    })),
};

/** @type {Kind} */
const reversi = {
  pieces: (game, view) =>
    filledCells(game).map(({ mark, cell }) => {
      const [row, col] = [Math.floor(cell / game.mOptions.width), cell % game.mOptions.width];
      const name = game.CreateMove({ row, col }).ToString();
      return { side: mark, kind: "disc", cell: name, at: view.centreOf(`clicker#${row}#${col}`) };
    }),
  routes: (game, view) =>
    game.mBoard.mMoves.map((move) => ({ move, clicks: [clickOn(view, `clicker#${move.row}#${move.col}`)] })),
};

/** @type {Kind} */
const tafl = {
  pieces: (game, view) =>
    piecesInPlay(game).map(({ s, t, p }) => ({
      side: s,
      kind: t === "k" ? "king" : "soldier",
      cell: String(p),
      at: view.centreOf(`clicker#${p}`),
    })),
  routes: ({ mBoard }, view) =>
    mBoard.mMoves.map((move) => ({
      move,
      clicks: [move.f, move.t].map((cell) => clickOn(view, `clicker#${cell}`, `piece#${mBoard.board[cell]}`)),
    })),
};

/** @type {Kind} */
const mills = {
  pieces: (game, view) =>
    piecesInPlay(game).map(({ s, p }) => ({ side: s, kind: "man", cell: String(p), at: view.centreOf(`cell#${p}`) })),
  routes({ mBoard }, view) {
    const paths = mBoard.mMoves.map(({ f, t, c }) => [f, t, c].filter((cell) => cell >= 0));
    return paths.map((path, index) => {
      // The view finishes a move by itself once no other begins the same way.
      /** @type {(length: number) => boolean} */
      const isOpen = (length) =>
        paths.some((other) => other !== path && path.slice(0, length).every((cell, at) => other[at] === cell));
      const cells = path.filter((_, length) => isOpen(length));
      const clicks = cells.map((cell) => clickOn(view, `cell#${cell}`, `piece#${mBoard.board[cell]}`));
      return { move: mBoard.mMoves[index], clicks };
    });
  },
};

const MARGO_SIDES = [0, 1, -1];

/** @type {Kind} */
const margo = {
  pieces: (game, view) =>
    filledCells(game).map(({ mark, cell }) => ({
      side: MARGO_SIDES[mark],
      kind: "ball",
      cell: String(cell),
      at: view.pixel(game.getVCoord(cell)),
    })),
  routes: (game, view) =>
    // `mMoves` may hold only those that the opponent would think about.
    game.mBoard.GenerateAllMoves(game).map((move) => ({
      move,
      clicks: (move.act === "+" ? [move.pos] : [move.from, move.to]).map((cell) => ({
        gadgets: [`cell#${cell}`, `piece#${cell}`],
        at: view.pixel(game.getVCoord(cell)),
      })),
    })),
};

/** @type {Record<string, Kind>} By the name of Jocly's module. */
export const KINDS = { chessbase, checkers, fourinarow, reversi, tafl, mills, margo };
