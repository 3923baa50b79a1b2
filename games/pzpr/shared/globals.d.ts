interface PzprPiece {
  bx: number;
  by: number;
  qans: number;
  anum: number;
  line: number;
}

interface PzprPuzzle {
  board: Record<"cell" | "border" | "cross" | "excell", ArrayLike<PzprPiece>> & {
    cols: number;
    rows: number;
    segment?: ArrayLike<Record<"bx1" | "by1" | "bx2" | "by2", number>>;
  };
  painter: { x0: number; y0: number; cw: number };
  checker: { resetCache(): void };
  open(file: string, ready: () => void): void;
  ansclear(): void;
  redraw(anew: boolean): void;
  check(): { complete: boolean };
  getFileData(): string;
}

declare var pzpr: {
  Puzzle: new (element: HTMLElement | null, settings: object) => PzprPuzzle;
  connectKeyEvents(puzzle: PzprPuzzle): void;
};
