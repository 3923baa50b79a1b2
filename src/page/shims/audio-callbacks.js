// Script processors and audio worklets, whose callbacks a game may keep time by. They run on the virtual clock.
// A worker stands in for each context's worklet; `threads/worklet-scope.js` runs inside it.

import { replaceConstructor, replaceMethod, watchMembers } from "../support/replace-builtins.js";
import { TURN } from "../threads/workers.js";
import { QUANTUM_FRAMES } from "../threads/worklet-scope.js";

/** @import { Clock, Task } from "../clock/clock.js" */
/** @import { WorkletNews } from "../threads/worklet-scope.js" */

/** @typedef {WeakMap<object, Set<{schedule: () => void}>>} Timed what keeps time with each of our contexts */

/** A worklet renders this much at a time, which is about one animation frame. */
const WORKLET_BLOCK_FRAMES = 6 * QUANTUM_FRAMES;

/** Calls back after each block of a context's sample frames, while that context runs. */
class BlockTimer {
  /** @type {Task | undefined} */
  #next;

  /**
   * @param {AudioContext} context
   * @param {number} blockFrames
   * @param {Clock} clock
   * @param {(frame: number) => void} onBlock
   */
  constructor(context, blockFrames, clock, onBlock) {
    let frame = Math.floor((context.currentTime * context.sampleRate) / blockFrames) * blockFrames;
    this.stop = () => clock.cancel(this.#next);
    this.schedule = () => {
      this.stop();
      if (context.state !== "running") return;
      this.#next = clock.after(((frame + blockFrames) / context.sampleRate - context.currentTime) * 1000, () => {
        frame += blockFrames;
        this.schedule();
        onBlock(frame);
      });
    };
    this.schedule();
  }
}

/**
 * @param {any} realm
 * @param {Clock} clock
 * @param {Timed} timed has no entry for a page's own offline context, which the browser really renders
 */
export function installScriptProcessors(realm, clock, timed) {
  const { AudioProcessingEvent, ScriptProcessorNode } = realm;
  /** @type {WeakMap<object, number[]>} The numbers of input and output channels. */
  const channelsOf = new WeakMap();
  /** @type {WeakMap<object, BlockTimer>} */
  const timers = new WeakMap();
  replaceMethod(
    realm.BaseAudioContext.prototype,
    "createScriptProcessor",
    (native) =>
      function (size, inputs = 2, outputs = 2) {
        const node = native.call(this, size, inputs, outputs);
        channelsOf.set(node, [inputs, outputs]);
        return node;
      },
  );
  watchMembers(ScriptProcessorNode.prototype, ["connect"], (node) => {
    const { context, bufferSize } = node;
    if (!timed.has(context) || timers.has(node)) return;
    const [inputBuffer, outputBuffer] = (channelsOf.get(node) ?? []).map((channels) =>
      context.createBuffer(channels || 1, bufferSize, context.sampleRate),
    );
    const timer = new BlockTimer(context, bufferSize, clock, (frame) => {
      const playbackTime = (frame + bufferSize) / context.sampleRate;
      node.dispatchEvent(new AudioProcessingEvent("audioprocess", { playbackTime, inputBuffer, outputBuffer }));
    });
    timers.set(node, timer);
    timed.get(context)?.add(timer);
  });
  watchMembers(ScriptProcessorNode.prototype, ["disconnect"], (node) => {
    const timer = timers.get(node);
    if (!timer) return;
    timer.stop();
    timers.delete(node);
    timed.get(node.context)?.delete(timer);
  });
}

/** One context's worklet. */
class WorkletThread {
  /** @type {Map<string, {name: string, defaultValue?: number}[]>} Each processor's parameters. */
  registered = new Map();
  /** @type {any[]} A node's index is its id. */
  nodes = [];

  /** @param {Worker} worker */
  constructor(worker) {
    this.worker = worker;
    worker.addEventListener("message", (/** @type {MessageEvent<WorkletNews>} */ { data }) => {
      if ("registered" in data) this.registered.set(data.registered, data.parameters);
      else this.nodes[data.failed].dispatchEvent(new ErrorEvent("processorerror"));
    });
  }

  /** @param {number} frame */
  renderUntil(frame) {
    /** @type {Map<number, Record<string, Float32Array>>} */
    const parameters = new Map();
    for (const [id, node] of this.nodes.entries()) {
      const values = Array.from(node.parameters, ([name, { value }]) => [name, Float32Array.of(value)]);
      parameters.set(id, Object.fromEntries(values));
    }
    this.worker.postMessage({ renderUntil: frame, parameters });
  }
}

/**
 * @param {any} realm a window whose `Worker` and `MessageChannel` have been replaced
 * @param {Clock} clock
 * @param {Timed} timed
 * @returns {(context: AudioContext) => AudioWorklet} makes a context's `audioWorklet`
 */
export function installAudioWorklets(realm, clock, timed) {
  const { AudioWorklet, Blob, DOMException, GainNode, MessageChannel, URL, Worker, document } = realm;
  const { createObjectURL } = URL;
  /** @type {WeakMap<object, WorkletThread>} */
  const threads = new WeakMap();
  /** @type {WeakSet<object>} */
  const ourNodes = new WeakSet();

  /** @param {AudioContext} context */
  function threadOf(context) {
    let thread = threads.get(context);
    if (!thread) {
      const script = createObjectURL(new Blob(["void 0;"], { type: "text/javascript" }));
      thread = new WorkletThread(new Worker(script, { [TURN]: { sampleRate: context.sampleRate } }));
      threads.set(context, thread);
    }
    return thread;
  }

  // The node is a gain node underneath, so that it can be connected.
  replaceConstructor(realm, "AudioWorkletNode", (build, args, subclass) => {
    const [context, name, given] = args;
    if (!timed.has(context)) return build(args);
    const thread = threads.get(context);
    const descriptors = thread?.registered.get(name);
    if (!thread || !descriptors)
      throw new DOMException(`The node name '${name}' is not defined in AudioWorkletGlobalScope.`, "InvalidStateError");
    const options = { numberOfInputs: 1, numberOfOutputs: 1, ...given };
    const parameters = new Map();
    for (const { name, defaultValue = 0 } of descriptors)
      parameters.set(name, new GainNode(context, { gain: options.parameterData?.[name] ?? defaultValue }).gain);
    const { port1: port, port2 } = new MessageChannel();
    const node = Reflect.construct(GainNode, [context], subclass);
    const { numberOfInputs, numberOfOutputs } = options;
    for (const [key, value] of Object.entries({
      port,
      parameters,
      numberOfInputs,
      numberOfOutputs,
      onprocessorerror: null,
    }))
      Object.defineProperty(node, key, { value, writable: true });
    node.addEventListener("processorerror", (/** @type {Event} */ event) => node.onprocessorerror?.(event));
    ourNodes.add(node);
    thread.worker.postMessage({ create: name, id: thread.nodes.push(node) - 1, options, port: port2 }, [port2]);
    if (thread.nodes.length === 1)
      timed
        .get(context)
        ?.add(new BlockTimer(context, WORKLET_BLOCK_FRAMES, clock, (frame) => thread.renderUntil(frame)));
    return node;
  });
  replaceMethod(
    realm.AudioNode.prototype,
    "connect",
    (native) =>
      function (...args) {
        // A gain node has only one input and one output to name.
        return native.apply(this, ourNodes.has(this) || ourNodes.has(args[0]) ? [args[0]] : args);
      },
  );
  replaceMethod(
    realm.AudioNode.prototype,
    "disconnect",
    (native) =>
      function (...args) {
        if (!ourNodes.has(this) && !ourNodes.has(args[0])) native.apply(this, args);
      },
  );

  return (context) => {
    /** @type {(url: string) => Promise<void>} */
    const addModule = (url) =>
      new Promise((resolve, reject) => {
        const { port1, port2: reply } = new MessageChannel();
        // The clock's next task has the worker's news, which must come first.
        port1.onmessage = (/** @type {MessageEvent<string>} */ { data: problem }) =>
          clock.after(0, () => (problem ? reject(new DOMException(problem, "AbortError")) : resolve()));
        threadOf(context).worker.postMessage({ load: new URL(url, document.baseURI).href, reply }, [reply]);
      });
    return Object.create(AudioWorklet.prototype, { addModule: { value: addModule, writable: true } });
  };
}
