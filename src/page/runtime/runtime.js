// Everything that replaces the browser's behaviour, installed in each window before its own scripts.

import { CanvasContexts } from "../capture/contexts.js";
import { SmallCanvases } from "../capture/small-canvases.js";
import { StyleChanges } from "../capture/style-changes.js";
import { makeBrowserLoop } from "../clock/browser-loop.js";
import { FrameQueue } from "../clock/frame-queue.js";
import { Devices } from "../input/devices.js";
import { installBlockedActions } from "../sandbox/blocked-actions.js";
import { EpisodeClipboard } from "../sandbox/clipboard.js";
import { InjectedStyle } from "../sandbox/injected-style.js";
import { installPickers } from "../sandbox/pickers.js";
import { watchShadowRoots } from "../sandbox/shadow-roots.js";
import { SharedRenderer } from "../sandbox/shared-renderer.js";
import { Animations } from "../shims/animations.js";
import { installAudio } from "../shims/audio.js";
import { ResourceLoading } from "../shims/loading.js";
import { Media } from "../shims/media.js";
import { installWindowMessages } from "../shims/messages.js";
import { RealFrames } from "../shims/real-frames.js";
import { EPOCH } from "../shims/time.js";
import { isClosed } from "../support/is-closed.js";
import { Log } from "../support/log.js";
import { drawWord } from "../support/random-generator.js";
import { Stopwatch } from "../support/stopwatch.js";
import { OffscreenCanvases } from "../threads/offscreen.js";
import { Workers } from "../threads/workers.js";
import { installGlobalScope } from "./global-scope.js";

/** @import { Size } from "../capture/small-canvases.js" */
/** @import { DeviceConfig } from "../input/devices.js" */
/** @import { Realm } from "../support/replace-builtins.js" */

/**
 * @typedef {DeviceConfig & Size & {frameRate: number, style: string, seededClock: boolean, sharesRenderer: boolean,
 *   mayDrawSmall: boolean}} RuntimeConfig
 * @typedef {{words: number[], dateOffset: number, drawSize: Size | null}} Seed
 */

export class Runtime {
  log = new Log();
  stopwatch = new Stopwatch();
  styleChanges = new StyleChanges();
  hasHadFrames = false;
  /** Whether the page can have made anything of its seed yet. */
  dependsOnSeed;
  #needsNoLayout = this.styleChanges.makeStillCheck();
  /** @type {Set<Realm>} */
  #realms = new Set();
  /** @type {WeakMap<object, Promise<void>>} */
  #installed = new WeakMap();
  #clipboard = new EpisodeClipboard();
  #style = new InjectedStyle();
  #random = new Int32Array(4);
  #calendar = { epoch: EPOCH };
  #config;
  #loading;
  #media;
  #scope;

  /**
   * @param {RuntimeConfig} config
   * @param {() => Promise<void>} runRealFrame
   */
  constructor(config, runRealFrame) {
    this.#config = config;
    this.sharedRenderer = config.sharesRenderer ? new SharedRenderer() : null;
    this.dependsOnSeed = config.seededClock;
    const nextWord = () => {
      this.dependsOnSeed = true;
      return drawWord(this.#random);
    };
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
    this.animations = new Animations(clock, onStyleChange, this.styleChanges.makeStillCheck());
    this.animationFrames = new FrameQueue(clock);
    this.contexts = new CanvasContexts(clock, this.log, new SmallCanvases(config.mayDrawSmall ? config : null));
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
  seed({ words, dateOffset, drawSize }) {
    this.#random.set(words);
    if (this.#config.seededClock) this.#calendar.epoch = EPOCH + dateOffset;
    this.contexts.small.size = drawSize;
  }

  /** Saves the clock, with the timers and devices that it keeps, and what came from the seed. */
  save() {
    const [restoreClock, random, { epoch }] = [this.loop.clock.save(), this.#random.slice(), this.#calendar];
    return () => {
      restoreClock();
      this.#random.set(random);
      this.#calendar.epoch = epoch;
    };
  }

  /**
   * @param {Realm} realm
   * @returns {Promise<void>} resolves when the window's document has loaded
   */
  install(realm) {
    const { document, Object: identity } = realm;
    this.#realms.add(realm);
    this.hasHadFrames ||= realm !== globalThis;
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
    this.sharedRenderer?.install(realm);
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
    this.animations.install(realm);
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
    this.animations.addRoot(root);
    if (root !== document) this.styleChanges.markOtherRoot();
    this.#media.addRoot(root);
  }

  /** Lays the page out, so that the browser starts to load any font or background image that is newly needed. */
  layOut() {
    if (this.#needsNoLayout()) return;
    for (const realm of this.#realms) {
      if (isClosed(realm)) this.#realms.delete(realm);
      else if (Object.getPrototypeOf(realm)) realm.document.documentElement?.getBoundingClientRect();
    }
  }
}
