const [COLUMNS, CELLS, SHUFFLE_MOVES] = [4, 12, 200];

const tiles = () => /** @type {SlidingTile[]} */ (engineObjects);
/** @param {SlidingTile} tile */
const cellOf = ({ gridPos }) => gridPos.x + gridPos.y * COLUMNS;
const placed = () => tiles().filter((tile) => tile.text === cellOf(tile)).length;
const isSolved = () => placed() === tiles().length;
/** @param {SlidingTile} tile */
const isBesideGap = ({ gridPos }) => Math.abs(gridPos.x - emptyGridPos.x) + Math.abs(gridPos.y - emptyGridPos.y) === 1;

function shuffle() {
  /** @type {SlidingTile | undefined} */
  let last;
  for (let move = 0; move < SHUFFLE_MOVES || isSolved(); move++) {
    const choices = tiles().filter((tile) => tile !== last && isBesideGap(tile));
    last = choices[Math.floor(Math.random() * choices.length)];
    [emptyGridPos, last.gridPos] = [last.gridPos, emptyGridPos];
    last.lastPos = last.pos = last.gridPos.multiply(last.size);
  }
}

window.muniverse = {
  async init(_options, tools) {
    await startShort(8, "2d");
    shuffle();
    await tools.frame();
  },
  score: placed,
  done: isSolved,
  state() {
    const cells = Array(CELLS).fill(0);
    for (const tile of tiles()) cells[cellOf(tile)] = tile.text;
    return { placed: placed(), cells };
  },
};
