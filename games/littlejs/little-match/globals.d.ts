/** From a patch. Tiles are colour numbers, row by row from the bottom, and −1 is a hole. */
declare var littleMatch: () => { score: number; falling: boolean; tiles?: number[] };
