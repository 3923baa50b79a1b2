// Keeps a list of the page's event listeners, which the browser does not give, so that they can be saved.

import { watchMembers } from "../support/replace-builtins.js";

/** @import { Restore } from "../clock/clock.js" */

/**
 * @typedef {object} Entry
 * @property {string} type
 * @property {EventListener} listener
 * @property {AddEventListenerOptions} options
 * @property {() => void} forget takes the entry off the list
 */

/** @type {(options: any) => boolean} */
const captures = (options) => Boolean(typeof options === "object" ? options?.capture : options);

/** The runtime's own listeners are not listed, since it calls its own copies of these methods. */
export class Listeners {
  /** @type {Map<EventTarget, Entry[]>} An array is never changed, so a saved moment can share it. */
  #byTarget = new Map();

  constructor() {
    const { prototype } = EventTarget;
    watchMembers(prototype, ["addEventListener"], (target, [type, listener, options]) => {
      const owner = target ?? window;
      const isShown = owner === window || owner instanceof Node;
      if (listener && isShown && !this.#find(owner, type, listener, options)) this.#add(owner, type, listener, options);
    });
    watchMembers(prototype, ["removeEventListener"], (target, [type, listener, options]) =>
      this.#find(target ?? window, type, listener, options)?.forget(),
    );
  }

  /** @returns {Restore} */
  save() {
    const saved = new Map(this.#byTarget);
    return () => {
      for (const target of new Set([...this.#byTarget.keys(), ...saved.keys()])) {
        const [now, then] = [this.#byTarget.get(target) ?? [], saved.get(target) ?? []];
        if (now === then) continue;
        // All are added anew, since their order decides who hears first.
        for (const { type, listener, options, forget } of now) {
          for (const each of [listener, forget]) target.removeEventListener(type, each, options);
        }
        for (const { type, listener, options, forget } of then) {
          for (const each of options.once ? [forget, listener] : [listener])
            target.addEventListener(type, each, options);
        }
      }
      this.#byTarget = new Map(saved);
    };
  }

  /** @type {(target: EventTarget, type: string, listener: unknown, options: unknown) => Entry | undefined} */
  #find(target, type, listener, options) {
    const capture = captures(options);
    return this.#byTarget
      .get(target)
      ?.find((entry) => entry.type === type && entry.listener === listener && entry.options.capture === capture);
  }

  /** @type {(target: EventTarget, type: string, listener: EventListener, given: any) => void} */
  #add(target, type, listener, given) {
    const options = { once: given?.once, passive: given?.passive, signal: given?.signal, capture: captures(given) };
    const forget = () => {
      target.removeEventListener(type, forget, options);
      const rest = this.#byTarget.get(target)?.filter((entry) => entry.forget !== forget) ?? [];
      if (rest.length > 0) this.#byTarget.set(target, rest);
      else this.#byTarget.delete(target);
    };
    if (options.once) target.addEventListener(type, forget, options);
    this.#byTarget.set(target, [...(this.#byTarget.get(target) ?? []), { type, listener, options, forget }]);
  }
}
