interface MinesweeperElement extends HTMLElement {
  engine: {
    isGameOver: boolean;
    /** A position is its count of mines around, or a word for a mine. */
    board: { positions: (number | string)[][]; revealedFields: boolean[][] };
  };
}
