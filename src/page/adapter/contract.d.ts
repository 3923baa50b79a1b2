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
}

declare var muniverse: MuniverseAdapter;
