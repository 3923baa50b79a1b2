// CSS animations, transitions and Web Animations. The host has stopped the documents' timelines;
// each virtual frame advances every animation, and sends the events that real frames would.

import { TICKS_PER_MS } from "../clock/clock.js";
import { intercept, replaceAccessor, replaceConstructor, replaceMethod } from "../support/replace-builtins.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const setNativeStartTime = Object.getOwnPropertyDescriptor(Animation.prototype, "startTime")?.set;
const CSS_EVENTS = [
  ...["start", "iteration", "end", "cancel"].map((name) => `animation${name}`),
  ...["run", "start", "end", "cancel"].map((name) => `transition${name}`),
];
/** Listeners for prefixed names get only native events, so they are registered under the standard names. */
const PREFIXED_EVENTS = new Map(
  ["AnimationStart", "AnimationIteration", "AnimationEnd", "TransitionEnd"].map((name) => [
    `webkit${name}`,
    name.toLowerCase(),
  ]),
);

/**
 * @typedef {object} Progress
 * @property {"new" | "before" | "active" | "after"} phase
 * @property {number | null | undefined} iteration
 * @property {number} time the exact current time; the browser keeps only whole microseconds
 * @property {unknown} reported the browser's value for `time`; if it differs later, the page has set the time
 */

export class Animations {
  /** Whether the page has ever had one. */
  hasAnimated = false;
  /** @type {Set<WeakRef<Document | ShadowRoot>>} */
  #roots = new Set();
  /** @type {Map<Animation, Progress>} */
  #tracked = new Map();
  /** @type {WeakSet<Animation>} */
  #intercepted = new WeakSet();
  #lastFrame = 0;
  #clock;
  #onStyleChange;
  #isStill;

  /**
   * @param {Clock} clock
   * @param {() => void} onStyleChange called whenever an animation may have changed a style
   * @param {() => boolean} isStill whether no style can have changed since it was last called
   */
  constructor(clock, onStyleChange, isStill) {
    this.#isStill = isStill;
    this.#onStyleChange = onStyleChange;
    this.#clock = clock;
    clock.onFrame(() => this.#frame());
    clock.onSave(() => {
      const lastFrame = this.#lastFrame;
      return () => {
        this.#lastFrame = lastFrame;
      };
    });
  }

  /** Whether one is running, paused, or holding its last values. */
  get isAnimating() {
    const holdsOne = (/** @type {WeakRef<Document | ShadowRoot>} */ root) => root.deref()?.getAnimations().length;
    return this.hasAnimated && (this.#tracked.size > 0 || [...this.#roots].some(holdsOne));
  }

  /** @param {Document | ShadowRoot} root */
  addRoot(root) {
    this.#roots.add(new WeakRef(root));
    intercept(root, CSS_EVENTS);
  }

  /** @param {Realm} realm */
  install(realm) {
    const animations = this;
    intercept(realm, CSS_EVENTS);
    replaceMethod(
      realm.Element.prototype,
      "animate",
      (native) =>
        function (...args) {
          return animations.#track(native.apply(this, args));
        },
    );
    replaceConstructor(realm, "Animation", (build, args) => this.#track(build(args)));
    replaceAccessor(realm.AnimationTimeline.prototype, "currentTime", () => ({
      get: () => this.#lastFrame / TICKS_PER_MS,
    }));
    replaceAccessor(realm.Animation.prototype, "startTime", () => ({
      get() {
        const hasStarted = this.playState === "running" || this.playState === "finished";
        return hasStarted ? Number(realm.document.timeline.currentTime) - this.currentTime / this.playbackRate : null;
      },
      set(start) {
        setNativeStartTime?.call(this, start);
        if (start !== null)
          this.currentTime = (Number(realm.document.timeline.currentTime) - start) * this.playbackRate;
      },
    }));
    for (const name of ["addEventListener", "removeEventListener"]) {
      replaceMethod(
        realm.EventTarget.prototype,
        name,
        (native) =>
          function (type, listener, options) {
            native.call(this, PREFIXED_EVENTS.get(type) ?? type, listener, options);
          },
      );
    }
  }

  /** @param {Animation} animation */
  #track(animation) {
    this.hasAnimated = true;
    this.#onStyleChange();
    if (!this.#intercepted.has(animation)) intercept(animation, ["finish", "cancel"]);
    this.#intercepted.add(animation);
    if (animation.playState !== "idle" && animation.playState !== "finished" && !this.#tracked.has(animation)) {
      this.#tracked.set(animation, { phase: "new", iteration: 0, time: 0, reported: 0 });
    }
    return animation;
  }

  #frame() {
    const elapsed = (this.#clock.now - this.#lastFrame) / TICKS_PER_MS;
    this.#lastFrame = this.#clock.now;
    if (this.#isStill() && !this.hasAnimated) return [];
    for (const reference of this.#roots) {
      const root = reference.deref();
      if (!root) this.#roots.delete(reference);
      else for (const animation of root.getAnimations()) this.#track(animation);
    }
    /** @type {(() => void)[]} */
    const events = [];
    for (const [animation, progress] of this.#tracked) {
      this.#onStyleChange();
      advanceAnimation(animation, progress, elapsed);
      events.push(...eventsSince(animation, progress));
      if (animation.playState === "idle" || animation.playState === "finished") this.#tracked.delete(animation);
    }
    return events;
  }
}

/**
 * @param {Animation} animation
 * @param {Progress} progress
 * @param {number} elapsed
 */
function advanceAnimation(animation, progress, elapsed) {
  const reported = animation.currentTime;
  if (typeof reported !== "number") return;
  if (reported !== progress.reported) progress.time = reported;
  if (animation.playState === "running") {
    // A pending animation waits for a real frame, unless it is given a start time.
    if (animation.pending) setNativeStartTime?.call(animation, 0);
    const end = Number(animation.effect?.getComputedTiming().endTime ?? 0);
    progress.time = Math.min(Math.max(progress.time + elapsed * animation.playbackRate, 0), end);
  } else if (!animation.pending) return;
  animation.currentTime = Math.round(progress.time * 1000) / 1000;
  progress.reported = animation.currentTime;
}

/**
 * Updates `progress`, and returns a dispatcher for each event that the change calls for.
 * @param {any} animation
 * @param {Progress} progress
 */
function eventsSince(animation, progress) {
  const {
    localTime,
    delay = 0,
    duration,
    activeDuration,
    currentIteration,
  } = animation.effect?.getComputedTiming() ?? {};
  const cancelled = animation.playState === "idle";
  const finished = animation.playState === "finished";
  const before = progress.phase;
  const phase = localTime < delay ? "before" : localTime < delay + activeDuration ? "active" : "after";
  const isTransition = "transitionProperty" in animation;

  /** @type {[string, number][]} Names, each with its elapsed time. */
  const names = [];
  if (cancelled) {
    if (before !== "new") names.push(["cancel", progress.time - delay]);
  } else {
    if (before === "new" && isTransition) names.push(["run", 0]);
    if ((before === "new" || before === "before") && phase !== "before") names.push(["start", 0]);
    if (before === "active" && phase === "active" && currentIteration !== progress.iteration && !isTransition) {
      names.push(["iteration", currentIteration * duration]);
    }
    if (before !== "after" && phase === "after") names.push(["end", activeDuration]);
  }
  progress.phase = phase;
  progress.iteration = currentIteration;

  /** @type {(() => void)[]} */
  const events = [];
  if (isTransition || "animationName" in animation) {
    const { target, pseudoElement } = animation.effect;
    const shared = { bubbles: true, pseudoElement: pseudoElement ?? "" };
    for (const [name, millis] of names) {
      const elapsedTime = Math.max(millis, 0) / 1000;
      const event = isTransition
        ? new TransitionEvent(`transition${name}`, {
            ...shared,
            elapsedTime,
            propertyName: animation.transitionProperty,
          })
        : new AnimationEvent(`animation${name}`, { ...shared, elapsedTime, animationName: animation.animationName });
      events.push(() => target.dispatchEvent(event));
    }
  }
  if (cancelled || finished) {
    const event = new AnimationPlaybackEvent(cancelled ? "cancel" : "finish", { currentTime: animation.currentTime });
    events.push(() => animation.dispatchEvent(event));
  }
  return events;
}
