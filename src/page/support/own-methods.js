// A page may replace any built-in method, as old libraries do with `Array.from` and `bind`. So each owner of methods
// keeps a copy of those that the runtime calls, under a symbol, and `build/method_calls.rs` turns the runtime's calls
// into calls of the copies. This file alone is not rewritten, and it runs only before the page's scripts.

/** The classes and namespaces whose methods the runtime calls once the page's scripts have begun. */
const OWNER_NAMES = `Array ArrayBuffer DataView Date Function JSON Map Math Number Object Promise Reflect RegExp Set String
  Uint8Array WeakMap WeakRef WeakSet WebAssembly
  AbortController AbortSignal AnimationEffect BaseAudioContext Blob CSSStyleDeclaration CSSStyleSheet
  CanvasRenderingContext2D DataTransfer Document Element Event EventTarget Headers HTMLCanvasElement HTMLMediaElement
  ImageBitmap MessagePort MutationObserver Node OffscreenCanvas OffscreenCanvasRenderingContext2D PerformanceObserver
  PerformanceObserverEntryList ReadableByteStreamController Response ShadowRoot TextEncoder VideoFrame
  WebGLRenderingContext WebGL2RenderingContext Worker`;

/** @type {[owner: any, name: string, key: symbol][]} */
const methodsToCopy = [];

/**
 * The key to call each method by: a symbol if some built-in has such a method, or else the name itself.
 * @param {string[]} names
 */
export function makeMethodKeys(names) {
  /** @type {Map<string, string | symbol>} */
  const keys = new Map(names.map((name) => [name, name]));
  const classes = OWNER_NAMES.split(/\s+/).map((name) => Reflect.get(globalThis, name));
  const owners = [...classes, Object.getPrototypeOf(Uint8Array)].flatMap((each) => [each, each?.prototype]);
  for (const owner of owners.filter((each) => each && each !== Object.prototype)) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (!keys.has(name) || typeof Object.getOwnPropertyDescriptor(owner, name)?.value !== "function") continue;
      // The symbols are shared, since the top window's runtime also handles the objects of frames.
      const key = Symbol.for(`muniverse.${name}`);
      keys.set(name, key);
      methodsToCopy.push([owner, name, key]);
      // Any other object, such as one of ours, answers with its own method of that name.
      if (!(key in Object.prototype)) {
        Object.defineProperty(Object.prototype, key, {
          get() {
            return this[name];
          },
        });
      }
    }
  }
  return keys.values();
}

/** Call this once the runtime has made its own replacements, so that they are what is copied. */
export function copyMethods() {
  const [{ exec }, { apply }] = [RegExp.prototype, Reflect];
  /** @type {(this: RegExp, text: string) => boolean} The native `test` looks `exec` up anew. */
  const test = function (text) {
    return apply(exec, this, [text]) !== null;
  };
  for (const [owner, name, key] of methodsToCopy) {
    const value = owner === RegExp.prototype && name === "test" ? test : owner[name];
    if (!Object.hasOwn(owner, key)) Object.defineProperty(owner, key, { value });
  }
}
