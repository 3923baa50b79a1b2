/** From index.html. */
declare var host: {
  runGame(name: string, terminal: import("./terminal.js").Terminal): void;
  Display: typeof import("./display.js").Display;
  Terminal: typeof import("./terminal.js").Terminal;
};

/** From each game's patch. Any further members become its state. */
declare var peek: () => { playing: boolean; over: boolean; score: number };
declare var goToLevel: (level: number) => void;

interface TerminalOptions {
  game: string;
  /** Columns and rows. */
  terminal: [number, number];
  /** The column and row at the top left of the viewport. */
  corner: [number, number];
  /** The keys that pass the menus. */
  start: string[];
  level?: number;
}
