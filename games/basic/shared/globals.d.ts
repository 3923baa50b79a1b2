/** From each game's patch. Any further members become its state. */
declare var basicGame: () => { score: number; over: boolean };
declare var shrunkCanvas: (scale: number) => Pick<HTMLCanvasElement, "width" | "height">;
