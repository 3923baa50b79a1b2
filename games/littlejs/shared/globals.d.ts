/** Positions are in world units, with y upwards. */
interface LittleObject {
  pos: { x: number; y: number };
  size: { x: number; y: number };
  velocity: { x: number; y: number };
  destroyed?: boolean;
}

/** The engine's globals, which the examples in `shorts` use. */
declare var engineObjects: LittleObject[];
declare var engineAddPlugin: (update: () => void) => void;
declare var engineInit: (...callbacksAndImages: unknown[]) => Promise<void>;
declare var vec2: (x: number, y: number) => { x: number; y: number };
declare var setCanvasFixedSize: (size: { x: number; y: number }) => void;
declare var setCameraScale: (pixels: number) => void;
declare var setTileDefaultBleed: (pixels: number) => void;
declare var setGLEnable: (enable: boolean) => void;
declare var setSoundEnable: (enable: boolean) => void;
declare var setPaused: (paused: boolean) => void;
declare var glSetAntialias: (enable: boolean) => void;

/** From the short itself. */
declare var gameInit: () => unknown;
declare var gameUpdate: (() => void) | undefined;
declare var gameRender: (() => void) | undefined;

/** From the family's adapter. */
declare var startShort: (unitPixels: number, renderer: "webgl" | "2d") => Promise<void>;
declare var motionOf: (object: LittleObject) => { x: number; y: number; vx: number; vy: number };

/** From shortcuts.js. The engine's patch calls the first. */
declare var littleEngineStarts: ((startAgain: () => Promise<void>) => void) | undefined;
declare var restartLittleEngine: () => Promise<void>;
