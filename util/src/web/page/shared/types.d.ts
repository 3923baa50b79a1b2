// What the server sends.

export interface Game {
  name: string;
  variant_of: string | null;
  family: string | null;
  genre: string;
  aliases: string[];
  rank: number | null;
  description: string;
  controls: string;
  reward: string;
  ending: string;
  author: string;
  license: string;
  source: string;
  picture: string | null;
  width: number;
  height: number;
  keys: string[];
  tap_keys: boolean;
  input: "page" | "browser";
  mouse: "none" | "tap" | "general" | "relative";
  touch: boolean;
  gamepad: boolean;
  mouse_required: boolean;
  step_rate: number;
  frame_rate: number;
}

export interface Tally {
  steps: number;
  seconds: number;
  score: number;
  done: boolean;
  truncated: boolean;
}

/** The reply to a reset or a step. */
export interface StepReply {
  frame: string;
  tally: Tally;
  reward: number;
  /** In seconds, after a reset, if the game's state gives one. */
  timeLimit: number | null;
  seed: string;
  recording: boolean;
  inspects: boolean;
  /** The adapter's, after a reset. */
  warnings: string[];
  saved: string | null;
}

export interface Summary {
  path: string;
  game: string | null;
  seed: string | null;
  steps: number;
  frames: number;
  reward: number;
  seconds: number;
  done: boolean;
  truncated: boolean;
  finished: boolean;
  inputs_only: boolean;
  /** Why only part of it could be read. */
  damage: string | null;
}

/** One with an `error` has nothing of its summary but the path. */
export interface Row extends Summary {
  id: string;
  modified: number;
  error?: string;
  damaged_frames: number;
}

export interface Outline {
  facts: Summary & { size: [number, number] | null; options: object | null; browser: string | null };
  viewport: [number, number] | null;
  /** The game time after each number of steps. A salvaged recording may have frames beyond its steps. */
  millis: number[];
  /** Each step that has a reward, with the sum of rewards after it. */
  scores: [number, number][];
  keys: string[];
  landmarkGap: number;
}

export interface Moment {
  tally: Tally;
  reward: number;
  events: string[];
  held: {
    keys: string[];
    buttons: string[];
    pointer: [number, number] | null;
    fingers?: Record<string, [number, number]>;
    pad_buttons?: number[];
    axes?: Record<string, number>;
  };
  /** A picture, or how far drawing it has come, or why there is none. */
  frame: { url?: string; notes?: string[]; reached?: number; error?: string };
}
