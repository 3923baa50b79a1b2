// The page contract. docs/games.md explains it.

/** Helpers for passing a game's menus. All their waiting is in game time. */
interface MuniverseTools {
  wait(millis: number): Promise<void>;
  /** Resolves after the next animation frame, by when most games have drawn their new state. */
  frame(): Promise<void>;
  /** Resolves once `check` is true, and fails if it still is not after a minute. */
  until(check: () => unknown): Promise<void>;
  /** Presses a key, named as in `KeyboardEvent.code`, for 50 ms. */
  press(code: string): Promise<void>;
  /** Clicks a point of the viewport, holding the button for 50 ms. */
  click(x: number, y: number): Promise<void>;
  /** Touches a point of the viewport for 50 ms. */
  tap(x: number, y: number): Promise<void>;
  /** Presses a gamepad's button, numbered as in the standard mapping, for 50 ms. */
  pad(button: number): Promise<void>;
  /** Logs something that the user must hear of, such as an ignored option. */
  warn(text: string): void;
  /** For a `restart` that runs the game's script again: takes away all timers and listeners, and sets the clock to 0. */
  clearTimersAndListeners(): void;
  /** For a `restart` in shortcuts.js: runs the adapter's files again, so that their own variables start anew. */
  reloadAdapter(): void;
}

interface MuniverseMemory {
  buffer: ArrayBufferLike;
  /** The parts that can change, each as its first byte and the one after its last. By default, all can. */
  ranges?: number[][];
}

interface MuniverseAdapter {
  init(options: Record<string, unknown>, tools: MuniverseTools): unknown;
  /** Null, here and for `done`, says that it is not known yet. */
  score: (() => number | Promise<number>) | null;
  done?: (() => unknown) | null;
  lives?(): number;
  truncated?(): unknown;
  step?(millis: number): unknown;
  state?(): unknown;
  /** What a player may know, where `state` holds more. */
  view?(): unknown;
  /** In place of `init`, in a page that has been played: makes the game as a fresh page's `init` would leave it. */
  restart?(options: Record<string, unknown>, tools: MuniverseTools): unknown;
  /** A copy of the game's own variables. `load` may be given it many times, and must not change it. */
  save?(): unknown;
  // biome-ignore lint/suspicious/noExplicitAny: it is whatever `save` returned.
  load?(saved: any): void;
  /** WebAssembly memory that is saved and loaded with no code of the adapter's. */
  memory?(): MuniverseMemory;
}

declare var muniverse: MuniverseAdapter;
