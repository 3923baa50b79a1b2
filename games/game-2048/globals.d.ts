/** From a patch. */
declare var game2048: {
  score: number;
  won: boolean;
  /** By column, then row. */
  grid: { cells: ({ value: number } | null)[][] };
  isGameTerminated(): boolean;
};
