/** In the 800×600 field. */
interface PaperPoint {
  x: number;
  y: number;
}

/** From patches. */
declare var paperoids: {
  score(): number;
  lives(): number;
  ship: { item: { position: PaperPoint }; vector: PaperPoint; angle: number; dying?: boolean };
  rocks: { position: PaperPoint; vector: PaperPoint; bounds: { width: number } }[];
};
