// Everything that replaces the browser's behaviour, installed in each window before its own scripts.

import { CanvasContexts } from "../capture/contexts.js";
import { StyleChanges } from "../capture/style-changes.js";
import { makeBrowserLoop } from "../clock/browser-loop.js";
import { FrameQueue } from "../clock/frame-queue.js";
import { Devices } from "../input/devices.js";
import { installBlockedActions } from "../sandbox/blocked-actions.js";
import { EpisodeClipboard } from "../sandbox/clipboard.js";
import { InjectedStyle } from "../sandbox/injected-style.js";
import { installPickers } from "../sandbox/pickers.js";
import { watchShadowRoots } from "../sandbox/shadow-roots.js";
import { Animations } from "../shims/animations.js";
import { installAudio } from "../shims/audio.js";
import { ResourceLoading } from "../shims/loading.js";
import { Media } from "../shims/media.js";
import { installWindowMessages } from "../shims/messages.js";
import { RealFrames } from "../shims/real-frames.js";
import { EPOCH } from "../shims/time.js";
import { isClosed } from "../support/is-closed.js";
import { Log } from "../support/log.js";
import { makeRandom } from "../support/random-generator.js";
import { Stopwatch } from "../support/stopwatch.js";
import { OffscreenCanvases } from "../threads/offscreen.js";
import { Workers } from "../threads/workers.js";
import { installGlobalScope } from "./global-scope.js";

/** @import { DeviceConfig } from "../input/devices.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {DeviceConfig & {frameRate: number, style: string, seededClock: boolean}} RuntimeConfig
 * @typedef {{words: number[], dateOffset: number}} Seed
 */

export class Runtime {
  log = new Log();
  stopwatch = new Stopwatch();
  styleChanges = new StyleChanges();
  /** @type {Set<Realm>} */
  #realms = new Set();
  /** @type {WeakMap<object, Promise<void>>} */
  #installed = new WeakMap();
  #clipboard = new EpisodeClipboard();
  #style = new InjectedStyle();
  #nextWord = makeRandom([0, 0, 0, 0]);
  #calendar = { epoch: EPOCH };
  #config;
  #loading;
  #animations;
  #media;
  #scope;

  /**
   * @param {RuntimeConfig} config
   * @param {() => Promise<void>} runRealFrame
   */
  constructor(config, runRealFrame) {
    this.#config = config;
    const nextWord = () => this.#nextWord();
    this.loop = makeBrowserLoop();
    const onStyleChange = () => this.styleChanges.markChanged();
    this.realFrames = new RealFrames(this.loop, () => {
      onStyleChange();
      return runRealFrame();
    });
    this.#loading = new ResourceLoading(this.loop);
    const { clock } = this.loop;
    clock.frameRate = config.frameRate;
    // Each of the next four objects adds a phase to every frame, so they are built in the browser's order of phases.
    this.#animations = new Animations(clock, onStyleChange);
    this.animationFrames = new FrameQueue(clock);
    this.contexts = new CanvasContexts(clock, this.log);
    const frames = { animation: this.animationFrames, idle: new FrameQueue(clock) };
    const { loop, log, contexts } = this;
    this.#media = new Media(loop, log);
    const calendar = this.#calendar;
    const workers = new Workers(loop, log, { id: "", nextWord, frameRate: config.frameRate, calendar });
    this.#scope = { loop, log, frames, nextWord, calendar, workers, contexts };
    this.offscreen = new OffscreenCanvases(clock, workers.ports, contexts);
    this.devices = new Devices(clock, config);
  }

  /** @param {Seed} seed */
  seed({ words, dateOffset }) {
    this.#nextWord = makeRandom(words);
    if (this.#config.seededClock) this.#calendar.epoch += dateOffset;
  }

  /**
   * @param {Realm} realm
   * @returns {Promise<void>} resolves when the window's document has loaded
   */
  install(realm) {
    const { document, Object: identity } = realm;
    this.#realms.add(realm);
    // A frame's first real document reuses the window of its initial blank one, which has the replacements already.
    const loaded = this.#installed.get(identity) ?? this.#installInWindow(realm);
    this.#installed.set(identity, loaded);
    this.#style.addDocument(realm, realm === globalThis ? this.#config.style : "");
    this.#addRoot(document);
    return loaded;
  }

  /** @param {Realm} realm */
  #installInWindow(realm) {
    const { loop, log } = this;
    const loaded = this.#loading.install(realm);
    installGlobalScope(realm, this.#scope);
    installAudio(realm, loop);
    this.#media.install(realm);
    installWindowMessages(realm, loop);
    installBlockedActions(realm, log);
    installPickers(realm);
    this.#style.install(realm);
    this.#clipboard.install(realm);
    realm.addEventListener("focusin", () => this.styleChanges.markChanged(), true);
    this.#animations.install(realm);
    this.realFrames.install(realm);
    this.offscreen.install(realm);
    this.devices.install(realm);
    watchShadowRoots(realm, (root) => this.#addRoot(root));
    return loaded;
  }

  /** @param {Document | ShadowRoot} root */
  #addRoot(root) {
    root.addEventListener("load", () => this.styleChanges.markChanged(), true);
    this.#style.addRoot(root);
    this.#loading.holdEvents(root);
    this.#animations.addRoot(root);
    this.#media.addRoot(root);
  }

  /** Lays the page out, so that the browser starts to load any font or background image that is newly needed. */
  layOut() {
    for (const realm of this.#realms) {
      if (isClosed(realm)) this.#realms.delete(realm);
      else if (Object.getPrototypeOf(realm)) realm.document.documentElement?.getBoundingClientRect();
    }
  }
}
