// One episode: carries out the host's commands through the game's adapter.

import { AdapterClock } from "../adapter/adapter-clock.js";
import { ContractError, methodFailure } from "../adapter/contract-error.js";
import { makeOriginalGlobals } from "../adapter/original-globals.js";
import { makeTools } from "../adapter/tools.js";
import { Capture } from "../capture/capture.js";
import { TICKS_PER_MS } from "../clock/clock.js";
import { Moments } from "../moments/moments.js";
import { describe } from "../support/describe.js";
import { toJson } from "../support/json.js";
import { realMillis } from "../support/stopwatch.js";

/** @import { CaptureConfig } from "../capture/capture.js" */
/** @import { Input } from "../input/devices.js" */
/** @import { Runtime, Seed } from "../runtime/runtime.js" */
/** @import { KeyTable } from "../adapter/tools.js" */

/**
 * @typedef {CaptureConfig & {adapters: {path: string, source: string}[], toolScript: string, options: object,
 *   keys: KeyTable, touch: boolean, gamepad: boolean, maxStateBytes: number, keepsPage: boolean}} EpisodeConfig
 * @typedef {{ticks: number, events: Input[], afterBrowserInput: boolean}} StepCommand
 */

const LIMIT_SECONDS = 300;
const ADAPTER_TIMEOUT_MS = 30_000;
const ADAPTER_POLL_MS = 50;
const evaluateGlobally = /** @type {(source: string) => unknown} */ (Reflect.get(globalThis, "eval"));

export class Episode {
  #config;
  #runtime;
  #adapterClock;
  /** @type {Capture | undefined} */
  #capture;
  moments;
  #loaded;
  #originalGlobals;
  #hasLoaded = false;
  /** @type {ContractError | undefined} */
  #adapterError;

  /**
   * @param {EpisodeConfig} config
   * @param {Runtime} runtime
   */
  constructor(config, runtime) {
    this.#config = config;
    this.#runtime = runtime;
    this.#loaded = runtime.install(window);
    if (config.capture !== "page") runtime.styleChanges.watchTopWindow();
    this.#adapterClock = new AdapterClock(runtime.loop);
    this.moments = new Moments(runtime);
    this.#originalGlobals = makeOriginalGlobals(this.#adapterClock, runtime.loop);
    Object.assign(window, this.#originalGlobals);
  }

  /** Call this only once the seed is set, because adapters may draw random numbers as they load. */
  loadAdapters() {
    this.#capture = new Capture(this.#config, this.#runtime);
    evaluateGlobally(this.#config.toolScript);
    this.#adapterError = this.#runAdapters();
    if (this.#config.keepsPage) this.moments.watch();
  }

  /** Returns the first failure, if any. */
  #runAdapters() {
    for (const { path, source } of this.#config.adapters) {
      try {
        evaluateGlobally(`${source}\n//# sourceURL=${encodeURI(path)}`);
      } catch (error) {
        return new ContractError(`${path} failed: ${describe(error)}`);
      }
    }
  }

  /** What the clock stands still for, or "" if it does not. */
  get waitingFor() {
    if (this.#hasLoaded) return this.#runtime.loop.waitingFor;
    return `the page's load event (its document is "${document.readyState}")`;
  }

  async start() {
    if (this.#adapterError) throw this.#adapterError;
    await this.#loaded;
    this.#hasLoaded = true;
    // Only a real frame gives focus to an `autofocus` element.
    await this.#finishStep(document.querySelector("[autofocus]") !== null);
    const defined = this.#adapterClock.poll(() => window.muniverse?.init, ADAPTER_POLL_MS, ADAPTER_TIMEOUT_MS);
    try {
      await this.#adapterClock.runUntil(defined, this.#whileStarting);
    } catch {
      throw new ContractError("window.muniverse.init is not defined; the game needs an adapter.js that defines it");
    }
    if (this.#config.keepsPage) this.moments.markStart();
    return await this.#begin("init");
  }

  /** @param {Seed} seed */
  async restart(seed) {
    const method = this.moments.goToStart();
    if (!method) return { obstacle: "a `load` that fails before `init`" };
    this.#runtime.seed(seed);
    return await this.#begin(method);
  }

  /** How the clocks run until the game is playable. */
  get #whileStarting() {
    const { realFrames } = this.#runtime;
    const afterEach = async () => (realFrames.needed ? await realFrames.run() : undefined);
    return { withGame: true, limitSeconds: LIMIT_SECONDS, afterEach };
  }

  /** @param {"init" | "restart"} method */
  async #begin(method) {
    const tools = makeTools(this.#adapterClock, this.#runtime, this.#config, {
      clearTimersAndListeners: this.moments.clearTimersAndListeners,
      reloadAdapter: () => {
        const failure = this.#runAdapters();
        if (failure) throw failure;
      },
    });
    const { deferred } = this.#runtime.contexts.drawingBuffers;
    deferred.begin();
    await this.#call(method, [this.#config.options, tools], this.#whileStarting);
    deferred.end();
    if (!window.muniverse.step && !window.muniverse.done && window.muniverse.done !== null)
      throw new ContractError("window.muniverse has neither done() nor step()");
    if (window.muniverse.score === null) tools.warn("this game's score is not known yet, so every reward is 0.");
    if (window.muniverse.done === null && !window.muniverse.step)
      tools.warn("this game's end is not known yet, so only a step limit ends an episode.");
    await this.#finishStep(false);
    return { score: await this.#score(), lives: this.lives, ...this.moments.abilities };
  }

  /** @param {StepCommand} command */
  async step({ ticks, events, afterBrowserInput }) {
    const { loop, realFrames, contexts } = this.#runtime;
    if (afterBrowserInput) {
      realFrames.needed = true;
      await loop.settle();
    }
    contexts.drawingBuffers.deferred.begin();
    for (const event of events) await this.dispatch(event);
    const end = loop.clock.now + ticks;
    const stepsItself = Boolean(window.muniverse?.step);
    const stepResult = stepsItself && (await this.#call("step", [ticks / TICKS_PER_MS]));
    // A `faketime` that the page brings moves only its own clock, so ours must still advance for CSS animations.
    if (!stepsItself || Reflect.get(window, "faketime") !== this.#originalGlobals.faketime) await loop.advanceTo(end);
    contexts.drawingBuffers.deferred.end();
    await this.#finishStep(false);
    const done = Boolean(stepsItself ? stepResult : window.muniverse?.done !== null && (await this.#call("done")));
    const truncated = done && Boolean(window.muniverse.truncated && (await this.#call("truncated")));
    const score = await this.#score();
    this.#runtime.stopwatch.lap("game");
    return { score, done, truncated, lives: this.lives };
  }

  /**
   * Runs several steps. Stops early if the game ends, or after `budgetMs` of real time.
   * @param {StepCommand[]} steps
   * @param {number} budgetMs
   */
  async steps(steps, budgetMs) {
    const until = realMillis() + budgetMs;
    const scores = [];
    for (;;) {
      const { score, ...ending } = await this.step(steps[scores.length]);
      scores.push(score);
      if (ending.done || scores.length === steps.length || realMillis() > until) return { scores, ...ending };
    }
  }

  /** @param {Input} event */
  dispatch(event) {
    const { loop, devices } = this.#runtime;
    return loop.runAndSettle(() => devices.dispatch(event));
  }

  observe() {
    return /** @type {Capture} */ (this.#capture).frame();
  }

  /** Undefined unless the adapter gives a count. An adapter may also have a `lives` that is only for its own use. */
  get lives() {
    try {
      const count = window.muniverse.lives?.();
      return typeof count === "number" && count < 2 ** 32 ? Math.max(0, Math.trunc(count)) : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * @param {string | null} expression code that a tool wants evaluated in place of the game's `state()`
   * @param {boolean} forPlayer whether the game's `view()` takes that place, if it has one
   */
  async state(expression, forPlayer) {
    let state = null;
    if (expression) state = evaluateGlobally(expression);
    else if (forPlayer && typeof window.muniverse?.view === "function") state = await this.#call("view");
    else if (window.muniverse?.state) state = await this.#call("state");
    let json;
    try {
      json = toJson(state) ?? "null";
    } catch (error) {
      throw new ContractError(`state() did not return JSON: ${describe(error)}`, expression ? undefined : "state");
    }
    // A message that is far too long would break the link before the host could refuse it.
    const limit = this.#config.maxStateBytes;
    if (json.length > limit) throw new ContractError(`state() returned over ${limit >> 20} MiB of JSON`, "state");
    return { payload: new TextEncoder().encode(json) };
  }

  /**
   * Steps and reads pixels, but encodes and sends nothing. Benchmarks use this as the limit on any host's speed.
   * @param {StepCommand[]} steps
   * @param {() => Promise<void>} screenshot
   */
  async rehearse(steps, screenshot) {
    let count = 0;
    for (const step of steps) {
      const { done } = await this.step(step);
      if (!(await this.#capture?.rehearse())) await screenshot();
      count++;
      if (done) break;
    }
    return { count };
  }

  /** @param {boolean} withRealFrame */
  async #finishStep(withRealFrame) {
    const runtime = this.#runtime;
    runtime.layOut();
    await runtime.loop.catchUp();
    if (runtime.offscreen.requestPictures()) await runtime.loop.catchUp();
    if (withRealFrame || runtime.realFrames.needed) await runtime.realFrames.run();
  }

  async #score() {
    const score = window.muniverse?.score === null ? 0 : await this.#call("score");
    if (!Number.isFinite(score))
      throw new ContractError(`score() returned ${describe(score, true)}, not a finite number`, "score");
    return score;
  }

  /**
   * @param {keyof MuniverseAdapter} name
   * @param {unknown[]} args
   */
  async #call(name, args = [], runOptions = { withGame: false, limitSeconds: LIMIT_SECONDS }) {
    const adapter = /** @type {any} */ (window.muniverse);
    if (typeof adapter?.[name] !== "function") throw new ContractError(`window.muniverse has no ${name}()`);
    try {
      const result = adapter[name](...args);
      return result?.then ? await this.#adapterClock.runUntil(Promise.resolve(result), runOptions) : result;
    } catch (error) {
      throw methodFailure(name, error);
    }
  }
}
