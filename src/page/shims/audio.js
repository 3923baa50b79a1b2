// Web Audio. Nothing is played: each `AudioContext` is an offline context that never renders. Its time
// comes from the virtual clock, and its sources end at the virtual time when they would have finished.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";
import { installAudioWorklets, installScriptProcessors } from "./audio-callbacks.js";

/** @import { Clock, Task } from "../clock/clock.js" */
/** @import { EventLoop } from "../clock/event-loop.js" */
/** @import { Timed } from "./audio-callbacks.js" */

const SAMPLE_RATE = 44100;

/**
 * @param {any} realm
 * @param {EventLoop} loop
 */
export function installAudio(realm, loop) {
  const { clock } = loop;
  const { DOMException, MediaStream } = realm;
  /** @type {Timed} */
  const playingIn = new WeakMap();
  const makeWorklet = installAudioWorklets(realm, clock, playingIn);

  class AudioContext extends realm.OfflineAudioContext {
    baseLatency = 0;
    outputLatency = 0;
    #state = "running";
    #secondsBefore = 0;
    #runningSince = clock.read();
    #worklet = makeWorklet(/** @type {any} */ (this));

    constructor({ sampleRate = SAMPLE_RATE } = {}) {
      super(2, 1, sampleRate);
      playingIn.set(this, new Set());
    }

    get audioWorklet() {
      return this.#worklet;
    }

    get state() {
      return this.#state;
    }

    get currentTime() {
      return this.#secondsBefore + (this.#state === "running" ? (clock.read() - this.#runningSince) / 1000 : 0);
    }

    getOutputTimestamp() {
      return { contextTime: this.currentTime, performanceTime: clock.read() };
    }

    async resume() {
      this.#setState("running");
    }

    async suspend() {
      this.#setState("suspended");
    }

    async close() {
      this.#setState("closed");
    }

    createMediaElementSource() {
      return this.createGain();
    }

    createMediaStreamSource() {
      return this.createGain();
    }

    createMediaStreamDestination() {
      return Object.assign(this.createGain(), { stream: new MediaStream() });
    }

    /** @param {string} state */
    #setState(state) {
      if (this.#state === "closed") throw new DOMException("The AudioContext is closed.", "InvalidStateError");
      if (state === this.#state) return;
      this.#secondsBefore = this.currentTime;
      this.#runningSince = clock.read();
      this.#state = state;
      for (const playing of playingIn.get(this) ?? []) playing.schedule();
      clock.after(0, () => this.dispatchEvent(new Event("statechange")));
    }
  }
  realm.AudioContext = AudioContext;

  replaceMethod(
    realm.BaseAudioContext.prototype,
    "decodeAudioData",
    (native) =>
      function (data, onDecoded, onError) {
        const decoded = loop.deferToClock("decodeAudioData()", native.call(this, data));
        if (onDecoded || onError) decoded.then(onDecoded, onError ?? (() => {}));
        return decoded;
      },
  );
  installSources(realm, clock, playingIn);
  installScriptProcessors(realm, clock, playingIn);
}

/** A source that has been started and has not ended. Its times are its context's, in seconds. */
class PlayingSource {
  stopsAt = Infinity;
  /** How much of the buffer was played before `startsAt`, at other speeds. */
  #played = 0;
  /** @type {Task | undefined} */
  #ending;

  /**
   * @param {any} source
   * @param {number[]} startArguments
   * @param {Clock} clock
   * @param {Set<{schedule: () => void}>} all
   */
  constructor(source, [when = 0, offset = 0, duration = Infinity], clock, all) {
    this.source = source;
    this.startsAt = Math.max(when, source.context.currentTime);
    this.offset = offset;
    this.duration = duration;
    this.clock = clock;
    this.all = all.add(this);
  }

  get #speed() {
    const { buffer, playbackRate, detune } = this.source;
    return buffer ? playbackRate.value * 2 ** (detune.value / 1200) : 1;
  }

  /** Call this before the speed changes. */
  countPlayed() {
    const now = Math.max(this.source.context.currentTime, this.startsAt);
    this.#played += (now - this.startsAt) * this.#speed;
    this.startsAt = now;
  }

  schedule() {
    const { source, clock } = this;
    const { buffer, loop, context } = source;
    const left = Math.min(this.duration, buffer && !loop ? Math.max(buffer.duration - this.offset, 0) : Infinity);
    const speed = this.#speed;
    const endsAt = Math.min(this.stopsAt, speed > 0 ? this.startsAt + (left - this.#played) / speed : Infinity);
    clock.cancel(this.#ending);
    if (context.state !== "running" || endsAt === Infinity || !this.all.has(this)) return;
    this.#ending = clock.after((endsAt - context.currentTime) * 1000, () => {
      this.all.delete(this);
      source.dispatchEvent(new Event("ended"));
    });
  }
}

/**
 * @param {any} realm
 * @param {Clock} clock
 * @param {Timed} playingIn has no entry for a page's own offline context
 */
function installSources(realm, clock, playingIn) {
  /** @type {WeakMap<object, PlayingSource>} */
  const started = new WeakMap();
  /** @type {WeakMap<AudioParam, PlayingSource>} */
  const pacedBy = new WeakMap();
  const { DOMException } = realm;
  for (const { prototype } of [realm.AudioScheduledSourceNode, realm.AudioBufferSourceNode]) {
    replaceMethod(
      prototype,
      "start",
      (native) =>
        function (...args) {
          const all = playingIn.get(this.context);
          // Our contexts never render, so the browser would keep a natively started source in memory forever.
          if (!all) return native.apply(this, args);
          if (started.has(this)) throw new DOMException("cannot call start more than once.", "InvalidStateError");
          const playing = new PlayingSource(this, args, clock, all);
          started.set(this, playing);
          if (this.playbackRate) pacedBy.set(this.playbackRate, playing).set(this.detune, playing);
          return playing.schedule();
        },
    );
  }
  replaceMethod(
    realm.AudioScheduledSourceNode.prototype,
    "stop",
    (native) =>
      function (when = 0) {
        const playing = started.get(this);
        if (!playing) return native.call(this, when);
        playing.stopsAt = when;
        return playing.schedule();
      },
  );
  replaceAccessor(realm.AudioParam.prototype, "value", ({ set }) => ({
    set(value) {
      const playing = pacedBy.get(this);
      playing?.countPlayed();
      set.call(this, value);
      playing?.schedule();
    },
  }));
  for (const name of ["buffer", "loop"]) {
    replaceAccessor(realm.AudioBufferSourceNode.prototype, name, ({ set }) => ({
      set(value) {
        set.call(this, value);
        started.get(this)?.schedule();
      },
    }));
  }
}
