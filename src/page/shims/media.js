// `<audio>` and `<video>`. The browser loads them but never plays them: their position and events
// follow the virtual clock, and a video keeps showing its first picture.

import { realDelay } from "../support/real-timers.js";
import {
  intercept,
  replaceAccessor,
  replaceConstructor,
  replaceMethod,
  watchMembers,
} from "../support/replace-builtins.js";

/** @import { Clock, Task } from "../clock/clock.js" */
/** @import { Log } from "../support/log.js" */
/** @import { Delivery, EventLoop } from "../clock/event-loop.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

const LOADING_EVENTS = ["loadstart", "durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const OTHER_EVENTS = [
  "error",
  "progress",
  "suspend",
  "stalled",
  "waiting",
  "emptied",
  "abort",
  "play",
  "playing",
  "pause",
];
const MEDIA_EVENTS = [...LOADING_EVENTS, ...OTHER_EVENTS, "timeupdate", "ended"];
const TIME_UPDATE_MS = 250;
const REAL_POLL_MS = 2;
/** The wait needs a limit, because a stream that the page feeds never becomes ready while the clock stands still. */
const REAL_TIMEOUT_MS = 10_000;
const pauseNatively = HTMLMediaElement.prototype.pause;

/** One element's playback. Its times are in seconds. */
class Playback {
  paused = true;
  ready = false;
  #position = 0;
  #since = 0;
  #rate = 1;
  /** @type {Task | undefined} */
  #nextEvent;
  #element;
  #clock;

  /**
   * @param {HTMLMediaElement} element
   * @param {Clock} clock
   */
  constructor(element, clock) {
    this.#element = element;
    this.#clock = clock;
  }

  get currentTime() {
    if (this.paused || !this.ready) return this.#position;
    return Math.min(this.#position + ((this.#clock.read() - this.#since) / 1000) * this.#rate, this.#element.duration);
  }

  get ended() {
    return this.ready && !this.#element.loop && this.currentTime >= this.#element.duration;
  }

  /**
   * Applies a change of state, queues `events`, and schedules the next event from `position`.
   * @param {{paused?: boolean, ready?: boolean, position?: number}} change
   * @param {string[]} events
   */
  update({ paused = this.paused, ready = this.ready, position = this.currentTime }, events = []) {
    const element = this.#element;
    Object.assign(this, { paused, ready });
    this.#position = position;
    this.#since = this.#clock.read();
    this.#rate = element.playbackRate;
    for (const type of events) this.#clock.after(0, () => element.dispatchEvent(new Event(type)));
    this.#clock.cancel(this.#nextEvent);
    if (paused || !ready || !(element.duration > 0 && this.#rate > 0)) return;
    const untilEnd = ((element.duration - position) / this.#rate) * 1000;
    this.#nextEvent = this.#clock.after(Math.min(untilEnd, TIME_UPDATE_MS), () => {
      if (untilEnd > TIME_UPDATE_MS) this.update({}, ["timeupdate"]);
      else if (element.loop) this.update({ position: 0 }, ["timeupdate"]);
      else this.update({ paused: true, position: element.duration }, ["timeupdate", "pause", "ended"]);
    });
  }

  play() {
    if (this.paused)
      this.update({ paused: false, position: this.ended ? 0 : undefined }, this.ready ? ["play", "playing"] : ["play"]);
  }
}

export class Media {
  /** @type {WeakMap<HTMLMediaElement, Playback>} */
  #playbacks = new WeakMap();
  /** @type {Set<HTMLMediaElement>} */
  #loading = new Set();
  /** @type {Delivery[]} */
  #loaded = [];
  #loop;
  #log;

  /**
   * @param {EventLoop} loop
   * @param {Log} log
   */
  constructor(loop, log) {
    this.#loop = loop;
    this.#log = log;
    loop.addSource({
      pending: () =>
        this.#loading.size > 0 ? { what: "a sound or video to load", arrival: this.#finishLoading() } : null,
      deliveries: () => this.#loaded.splice(0),
    });
  }

  /** @param {EventTarget} root a document, a shadow root or a media element */
  addRoot(root) {
    intercept(root, MEDIA_EVENTS, ({ target, type }) => {
      if (target.localName !== "audio" && target.localName !== "video") return false;
      if (type === "loadstart") this.#load(target);
      if (type === "play") pauseNatively.call(target);
      return true;
    });
  }

  /** @param {Realm} realm */
  install(realm) {
    const media = this;
    const { DOMException } = realm;
    const { prototype } = realm.HTMLMediaElement;
    replaceConstructor(realm, "Audio", (build, [source]) =>
      Object.assign(build([]), source === undefined ? {} : { src: source }),
    );
    realm.HTMLAudioElement.prototype.constructor = realm.HTMLAudioElement;
    watchMembers(prototype, ["src", "load"], (element) => {
      this.#of(element).update({ paused: true, ready: false, position: 0 });
      this.#load(element);
    });
    watchMembers(prototype, ["addEventListener", "append", "appendChild", "setAttribute"], (element) => {
      this.#of(element);
      this.#loop.noteBackgroundWork();
    });
    replaceMethod(
      prototype,
      "play",
      () =>
        async function () {
          if (this.error) throw new DOMException("The element has no supported sources.", "NotSupportedError");
          media.#of(this).play();
        },
    );
    replaceMethod(
      prototype,
      "pause",
      () =>
        function () {
          if (!this.paused) media.#of(this).update({ paused: true }, ["timeupdate", "pause"]);
        },
    );
    for (const name of /** @type {const} */ (["currentTime", "ended", "paused"])) {
      replaceAccessor(prototype, name, () => ({
        get() {
          return media.#of(this)[name];
        },
      }));
    }
    replaceAccessor(prototype, "currentTime", () => ({
      set(seconds) {
        if (!Number.isFinite(Number(seconds))) throw new TypeError("The provided double value is non-finite.");
        const playback = media.#of(this);
        const position = Math.max(Math.min(seconds, this.duration || Infinity), 0);
        playback.update({ position }, playback.ready ? ["seeking", "timeupdate", "seeked"] : []);
      },
    }));
    replaceAccessor(prototype, "playbackRate", ({ set }) => ({
      set(rate) {
        set.call(this, rate);
        media.#of(this).update({});
      },
    }));
  }

  /** @param {HTMLMediaElement} element */
  #of(element) {
    let playback = this.#playbacks.get(element);
    if (!playback) {
      playback = new Playback(element, this.#loop.clock);
      this.#playbacks.set(element, playback);
      this.addRoot(element);
    }
    return playback;
  }

  /** @param {HTMLMediaElement} element */
  #load(element) {
    // With any other `preload`, the browser would stop loading before the element is ready.
    element.preload = "auto";
    this.#loading.add(element);
    this.#loop.noteBackgroundWork();
  }

  /** Polls the elements, because no single event marks every way that loading can end. */
  async #finishLoading() {
    /** @param {HTMLMediaElement} element */
    const isBusy = (element) =>
      (element.networkState === element.NETWORK_IDLE || element.networkState === element.NETWORK_LOADING) &&
      element.readyState < element.HAVE_ENOUGH_DATA &&
      !element.error &&
      !element.srcObject;
    let waited = 0;
    do await realDelay(REAL_POLL_MS);
    while ([...this.#loading].some(isBusy) && ++waited * REAL_POLL_MS < REAL_TIMEOUT_MS);

    for (const element of this.#loading) {
      const playback = this.#of(element);
      const kind = element.currentSrc.startsWith(`${location.origin}/`) ? "missingFile" : "other";
      if (isBusy(element)) this.#log.add(`request failed: ${element.currentSrc} never became ready to play`, kind);
      else if (element.error) this.#loaded.push(() => playback.update({ paused: true }, ["loadstart", "error"]));
      else if (element.readyState === element.HAVE_ENOUGH_DATA) {
        this.#loaded.push(() => {
          playback.update({ ready: true }, playback.paused ? LOADING_EVENTS : [...LOADING_EVENTS, "playing"]);
          if (element.autoplay) playback.play();
        });
      }
    }
    this.#loading.clear();
  }
}
