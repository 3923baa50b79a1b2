interface Element2048 extends HTMLElement {
  engine: { score: number; isGameOver: boolean; positions: (number | undefined)[][] };
}
