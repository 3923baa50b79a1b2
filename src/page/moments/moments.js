// Going back in time without a new page. The adapter looks after the game's own variables; this does the rest: the
// clock and its timers, random numbers, devices, listeners, storage and 2D canvases.

import { ContractError, methodFailure } from "../adapter/contract-error.js";
import { watchLastingState } from "../sandbox/lasting-state.js";
import { watchMembers } from "../support/replace-builtins.js";
import { Listeners } from "./listeners.js";
import { saveCanvases } from "./saved-canvases.js";
import { SavedMemory } from "./saved-memory.js";

/** @import { Restore } from "../clock/clock.js" */
/** @import { Runtime } from "../runtime/runtime.js" */

/** @type {(restores: Restore[]) => Restore} */
const inOrder = (restores) => () => {
  for (const restore of restores) restore();
};

export class Moments {
  /** Takes away all timers and listeners, and puts the clock back to 0. */
  clearTimersAndListeners = () => {};
  #runtime;
  #memory = new SavedMemory();
  /** @type {Listeners | undefined} */
  #listeners;
  /** @type {string | undefined} */
  #used;
  /** @type {Restore | undefined} */
  #beforeInit;
  #animatedBeforeInit = false;
  /** @type {Map<number, Restore>} */
  #kept = new Map();

  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.#runtime = runtime;
  }

  /** Starts to follow the page, if its adapter has a use for that. The earlier this is called, the more it sees. */
  watch() {
    if (this.#listeners || !(has("restart") || canSave())) return;
    this.#listeners = new Listeners();
    this.clearTimersAndListeners = inOrder([this.#runtime.loop.clock.save(), this.#listeners.save()]);
    const note = (/** @type {string} */ what) => {
      this.#used ??= what;
    };
    watchLastingState(window, note);
    watchMembers(Element.prototype, ["requestFullscreen", "webkitRequestFullscreen"], () => note("fullscreen"));
    watchMembers(window.Clipboard?.prototype ?? {}, ["write", "writeText"], () => note("the clipboard"));
    watchMembers(Document.prototype, ["execCommand"], () => note("the clipboard"));
  }

  /**
   * What the page has used that cannot be put back, if anything.
   * @param {string} op the host's command
   */
  obstacleTo(op) {
    const { hasHadFrames, animations } = this.#runtime;
    if (hasHadFrames) return "a frame";
    // An adapter's `restart` can play an animation again, but no moment can hold one that is under way.
    const canReplay = op === "restart" && has("restart") && !this.#animatedBeforeInit && !animations.isAnimating;
    return animations.hasAnimated && !canReplay ? "a CSS or Web animation" : this.#used;
  }

  get abilities() {
    return { restarts: Boolean(this.#beforeInit), saves: Boolean(this.#listeners) && canSave() };
  }

  markStart() {
    this.watch();
    if (!this.#listeners) return;
    this.#animatedBeforeInit = document.getAnimations().length > 0 || this.#runtime.animations.hasAnimated;
    if (has("restart")) this.#beforeInit = this.#savePage();
    // What the game has made from the seed so far would be loaded into every later episode.
    if (this.#beforeInit || this.#runtime.dependsOnSeed) return;
    try {
      this.#beforeInit = this.#saveAll().restore;
    } catch {
      // An adapter need not be able to save a game that has not begun. Its resets then load a page.
    }
  }

  /** @returns {"restart" | "init" | null} the adapter's method that starts the episode, or null if it needs a new page */
  goToStart() {
    try {
      this.#beforeInit?.();
    } catch {
      return null;
    }
    return has("restart") ? "restart" : "init";
  }

  /**
   * @param {number} id
   * @param {number[]} forget the moments that make room for this one
   */
  keep(id, forget) {
    for (const old of forget) this.#kept.delete(old);
    const { restore, bytes } = this.#saveAll();
    this.#kept.set(id, restore);
    return { bytes };
  }

  /** @param {number} id */
  goTo(id) {
    this.#kept.get(id)?.();
  }

  #saveAll() {
    const page = this.#savePage();
    const save = has("save") && has("load");
    const { restore = () => {}, bytes = 0 } = has("memory") ? this.#memory.save(findMemory) : {};
    const saved = save && call("save");
    // The page's part is last, so that whatever `load` draws or schedules leaves no trace.
    return { restore: inOrder([restore, () => save && call("load", saved), page]), bytes };
  }

  #savePage() {
    const runtime = this.#runtime;
    const listeners = /** @type {Listeners} */ (this.#listeners);
    const storages = [localStorage, sessionStorage].map(saveStorage);
    return inOrder([runtime.save(), listeners.save(), ...storages, ...saveCanvases(runtime.contexts)]);
  }
}

/** @param {keyof MuniverseAdapter} name */
const has = (name) => typeof window.muniverse?.[name] === "function";
const canSave = () => (has("save") && has("load")) || has("memory");

/** @type {(name: "save" | "load" | "memory", ...args: unknown[]) => any} */
function call(name, ...args) {
  const adapter = /** @type {any} */ (window.muniverse);
  let result;
  try {
    result = adapter[name](...args);
  } catch (error) {
    throw methodFailure(name, error);
  }
  if (result?.then) throw new ContractError(`${name}() returned a promise, but must finish at once`, name);
  return result;
}

function findMemory() {
  const memory = call("memory");
  if (memory?.buffer?.byteLength % 4 === 0) return memory;
  throw new ContractError("memory() must return a WebAssembly.Memory, or a typed array over one", "memory");
}

/**
 * @param {Storage} storage
 * @returns {Restore}
 */
function saveStorage(storage) {
  const items = Object.entries(storage);
  return () => {
    if (storage.length > 0) storage.clear();
    for (const [key, value] of items) storage.setItem(key, value);
  };
}
