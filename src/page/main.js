// The entry point, called in every frame before the frame's own scripts.

import { Episode } from "./host/episode.js";
import { errorReply } from "./host/error-reply.js";
import { Link } from "./host/link.js";
import { Runtime } from "./runtime/runtime.js";
import { toJson } from "./support/json.js";
import { copyMethods } from "./support/own-methods.js";

/** @import { EpisodeConfig } from "./host/episode.js" */
/** @import { RuntimeConfig, Seed } from "./runtime/runtime.js" */

const INSTALL_IN_FRAME = Symbol.for("muniverse.install");
const EXPLAIN_STALL = Symbol.for("muniverse.stall");
const SEED = Symbol.for("muniverse.seed");
const NEED_MOMENTS = ["restart", "keep", "goTo"];

/** @param {EpisodeConfig & RuntimeConfig & {binding: string | null}} config */
export function main(config) {
  if (window !== window.top) {
    if (config.binding) Reflect.deleteProperty(window, config.binding);
    joinTopWindow(config);
    copyMethods();
    return;
  }
  const runtime = new Runtime(config, () => link.ask("frame"));
  /** @type {Link} */
  const link = new Link(config.binding, runtime.loop.pump, async (command) => {
    let outcome;
    try {
      outcome = await runCommand(command);
    } catch (error) {
      outcome = errorReply(error);
    }
    const { payload, ...reply } = outcome;
    const [unshared, { needsFullSize }] = [runtime.sharedRenderer?.unshared, runtime.contexts.small];
    link.send({ ...reply, log: runtime.log.take(), unshared, needsFullSize }, payload);
  });
  if (config.binding) Reflect.deleteProperty(window, config.binding);
  const episode = new Episode(config, runtime);
  Object.defineProperty(window, INSTALL_IN_FRAME, { value: runtime.install.bind(runtime) });
  /** @type {string | undefined} Kept, since the host asks a busy page twice and hears only the second answer. */
  let stall;
  Object.defineProperty(window, EXPLAIN_STALL, {
    value: () => (stall ??= toJson({ waitingFor: episode.waitingFor, log: runtime.log.take() })),
  });
  copyMethods();
  onSeed((seed) => {
    runtime.seed(seed);
    episode.loadAdapters();
  });

  /** @type {(command: any) => Promise<any>} */
  async function runCommand(command) {
    runtime.stopwatch.start();
    const { moments } = episode;
    const obstacle = NEED_MOMENTS.includes(command.op) && moments.obstacleTo(command.op);
    if (obstacle) return { obstacle };
    switch (command.op) {
      case "start":
        return await episode.start();
      case "restart":
        return await episode.restart(command.seed);
      case "keep":
        return moments.keep(command.id, command.forget);
      case "goTo":
        moments.goTo(command.id);
        return { lives: episode.lives };
      case "show":
        runtime.contexts.small.show();
        return {};
      case "step":
        return { ...(await episode.step(command)), ...(command.observe ? await episode.observe() : {}) };
      case "steps":
        return await episode.steps(command.steps, command.budgetMs);
      case "dispatch":
        await episode.dispatch(command.event);
        return {};
      case "settle":
        runtime.layOut();
        await runtime.loop.settle();
        return {};
      case "observe":
        return await episode.observe();
      case "state":
        return await episode.state(command.expression, command.forPlayer);
      case "profile":
        return { profile: runtime.stopwatch.take() };
      default:
        return await episode.rehearse(command.steps, () => link.ask("screenshot"));
    }
  }
}

/**
 * Frames share the top window's clock. A cross-origin frame cannot reach that clock, and gets one that never moves.
 * @param {RuntimeConfig} config
 */
function joinTopWindow(config) {
  const sameOrigin = Object.getPrototypeOf(window.top) !== null;
  if (sameOrigin) /** @type {any} */ (window.top)[INSTALL_IN_FRAME](window);
  else {
    const runtime = new Runtime(config, async () => {});
    runtime.install(window);
    onSeed((seed) => runtime.seed(seed));
  }
}

/**
 * The host sends the seed in a separate script. That may run much later, but always before the page's scripts.
 * @param {(seed: Seed) => void} useSeed
 */
function onSeed(useSeed) {
  /** @param {Seed} seed */
  const value = (seed) => {
    Reflect.deleteProperty(window, SEED);
    useSeed(seed);
  };
  Object.defineProperty(window, SEED, { value, configurable: true });
}
