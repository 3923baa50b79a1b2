// The entry point, called in every frame before the frame's own scripts.

import { ContractError, Episode } from "./episode.js";
import { Link } from "./link.js";
import { describe } from "./log.js";
import { Runtime } from "./runtime.js";

/** @import { EpisodeConfig } from "./episode.js" */
/** @import { RuntimeConfig } from "./runtime.js" */

const INSTALL_IN_FRAME = Symbol.for("muniverse.install");

/** @param {EpisodeConfig & RuntimeConfig & {binding: string | null}} config */
export function main(config) {
  if (window !== window.top) {
    if (config.binding) Reflect.deleteProperty(window, config.binding);
    joinTopWindow(config);
    return;
  }
  const link = new Link(config.binding, async (command) => {
    const { payload, ...reply } = await carryOut(command).catch((error) => ({
      error: (error instanceof ContractError ? error.message : describe(error)).toWellFormed(),
    }));
    link.send({ ...reply, log: runtime.log.take() }, payload);
  });
  if (config.binding) Reflect.deleteProperty(window, config.binding);
  const runtime = new Runtime(config, () => link.ask("frame"));
  const episode = new Episode(config, runtime);
  Object.defineProperty(window, INSTALL_IN_FRAME, { value: runtime.install.bind(runtime) });

  /** @type {(command: any) => Promise<any>} */
  async function carryOut(command) {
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
      case "observe":
        return episode.observe();
      case "state":
        return episode.state(command.expression);
      default:
        return episode.rehearse(command.steps, () => link.ask("screenshot"));
    }
  }
}

/**
 * Frames share the top window's clock. One of another origin cannot reach it, and gets a clock that never moves.
 * @param {RuntimeConfig} config
 */
function joinTopWindow(config) {
  const sameOrigin = Object.getPrototypeOf(window.top) !== null;
  if (sameOrigin) /** @type {any} */ (window.top)[INSTALL_IN_FRAME](window);
  else new Runtime(config, async () => {}).install(window);
}
