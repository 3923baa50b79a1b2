// The entry point, called in every frame before the frame's own scripts.

import { Episode } from "./host/episode.js";
import { errorReply } from "./host/error-reply.js";
import { Link } from "./host/link.js";
import { Runtime } from "./runtime/runtime.js";

/** @import { EpisodeConfig } from "./host/episode.js" */
/** @import { RuntimeConfig } from "./runtime/runtime.js" */

const INSTALL_IN_FRAME = Symbol.for("muniverse.install");
const SEED = Symbol.for("muniverse.seed");

/** @param {EpisodeConfig & RuntimeConfig & {binding: string | null}} config */
export function main(config) {
  if (window !== window.top) {
    if (config.binding) Reflect.deleteProperty(window, config.binding);
    joinTopWindow(config);
    return;
  }
  const runtime = new Runtime(config, () => link.ask("frame"));
  /** @type {Link} */
  const link = new Link(config.binding, runtime.loop.pump, async (command) => {
    const { payload, ...reply } = await runCommand(command).catch(errorReply);
    link.send({ ...reply, log: runtime.log.take() }, payload);
  });
  if (config.binding) Reflect.deleteProperty(window, config.binding);
  const episode = new Episode(config, runtime);
  Object.defineProperty(window, INSTALL_IN_FRAME, { value: runtime.install.bind(runtime) });
  onSeed((seed) => {
    runtime.seed(seed);
    episode.loadAdapters();
  });

  /** @type {(command: any) => Promise<any>} */
  async function runCommand(command) {
    runtime.stopwatch.start();
    switch (command.op) {
      case "start":
        return episode.start();
      case "step":
        return { ...(await episode.step(command)), ...(command.observe ? await episode.observe() : {}) };
      case "steps":
        return episode.steps(command.steps, command.budgetMs);
      case "dispatch":
        await episode.dispatch(command.event);
        return {};
      case "settle":
        runtime.layOut();
        await runtime.loop.settle();
        return {};
      case "observe":
        return episode.observe();
      case "state":
        return episode.state(command.expression);
      case "profile":
        return { profile: runtime.stopwatch.take() };
      default:
        return episode.rehearse(command.steps, () => link.ask("screenshot"));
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
 * @param {(seed: number[]) => void} useSeed
 */
function onSeed(useSeed) {
  /** @param {number[]} seed */
  const value = (seed) => {
    Reflect.deleteProperty(window, SEED);
    useSeed(seed);
  };
  Object.defineProperty(window, SEED, { value, configurable: true });
}
