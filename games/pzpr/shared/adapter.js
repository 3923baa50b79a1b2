const SAMPLES = "ppbench/vendor/pzprjs/dist/js/pzpr-samples";
/** The part of the reward that is paid for coming near the answer. */
const FOR_PROGRESS = 0.5;

/** @type {PzprPuzzle} */
let puzzle;
let rules = "";
/** @type {Set<string>} */
let answer;

/** A type's sample file holds its rules, and boards that are answered wrongly or, under no error's name, rightly. */
async function readSample(/** @type {string} */ type) {
  const response = await fetch(`${SAMPLES}/${encodeURIComponent(type)}.js`);
  if (!response.ok) throw new RangeError(`pzpr.js has no puzzle of the type ${JSON.stringify(type)}`);
  const sample = { rules: "", solved: [""] };
  const debug = {
    /** @type {(type: string, languages: {rules: string}[]) => void} */
    addRules(_, [english]) {
      sample.rules = english.rules;
    },
    /** @type {(type: string, data: {failcheck: [string | null, string][]}) => void} */
    addDebugData(_, { failcheck }) {
      sample.solved = failcheck.filter(([error]) => error === null).map(([, board]) => board);
    },
  };
  new Function("ui", await response.text())({ debug });
  return sample;
}

/** Each shading, number and line that the player has put on the board. Notes, such as dots and crosses, do not count. */
function marks() {
  const { cell, border, cross, excell, segment = [] } = puzzle.board;
  const onPieces = [cell, border, cross, excell]
    .flatMap((pieces) => Array.from(pieces))
    .flatMap((piece) =>
      /** @type {const} */ (["qans", "anum", "line"])
        .filter((kind) => piece[kind] !== Object.getPrototypeOf(piece)[kind])
        .map((kind) => `${piece.bx} ${piece.by} ${kind} ${piece[kind]}`),
    );
  return new Set([...onPieces, ...Array.from(segment, ({ bx1, by1, bx2, by2 }) => `${bx1} ${by1} ${bx2} ${by2}`)]);
}

function isSolved() {
  puzzle.checker.resetCache();
  return puzzle.check().complete;
}

window.muniverse = {
  async init({ type, sample: number }, tools) {
    const sample = await readSample(String(type));
    const solved = sample.solved[Number(number)];
    if (!solved) throw new RangeError(`the option "sample" must be from 0 to ${sample.solved.length - 1}`);
    // Pieces that move would hide where they started, and could be dragged only along their whole path.
    const settings = { type: "player", graphic: "canvas", config: { dispmove: false } };
    puzzle = new pzpr.Puzzle(document.getElementById("board"), { ...settings, width: innerWidth, height: innerHeight });
    await new Promise((resolve) => puzzle.open(solved, () => resolve(null)));
    [rules, answer] = [sample.rules, marks()];
    puzzle.ansclear();
    pzpr.connectKeyEvents(puzzle);
    await tools.frame();
    puzzle.redraw(true);
  },
  done: isSolved,
  score() {
    if (isSolved()) return 1;
    const made = marks();
    const right = made.intersection(answer).size;
    return (FOR_PROGRESS * Math.max(right - (made.size - right), 0)) / answer.size;
  },
  state() {
    const { board, painter } = puzzle;
    const grid = { left: painter.x0, top: painter.y0, cellSize: painter.cw, columns: board.cols, rows: board.rows };
    return { rules, board: puzzle.getFileData(), grid };
  },
};
