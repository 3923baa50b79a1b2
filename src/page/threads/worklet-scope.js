// Makes a worker stand in for an audio worklet's scope. `shims/audio-callbacks.js` is the page's side.
// Nothing is mixed: each processor gets silence, and what it writes is dropped.

import { describe } from "../support/describe.js";

/** @import { EventLoop } from "../clock/event-loop.js" */

/**
 * @typedef {{load: string, reply: MessagePort}} LoadModule
 * @typedef {{create: string, id: number, options: Required<AudioWorkletNodeOptions>, port: MessagePort}} CreateNode
 * @typedef {{renderUntil: number, parameters: Map<number, Record<string, Float32Array>>}} Render
 * @typedef {{registered: string, parameters: {name: string, defaultValue?: number}[]} | {failed: number}} WorkletNews
 */

export const QUANTUM_FRAMES = 128;

/**
 * @param {EventLoop} loop
 * @param {number} sampleRate
 */
export function installWorkletScope(loop, sampleRate) {
  /** @type {(news: WorkletNews) => void} */
  const tellPage = self.postMessage.bind(self);
  /** @type {Map<string, any>} */
  const classes = new Map();
  /** @type {Map<number, {processor: any, inputs: Float32Array[][], outputs: Float32Array[][]}>} */
  const running = new Map();
  /** @type {MessagePort | undefined} */
  let nextPort;

  const scope = Object.assign(self, {
    AudioWorkletGlobalScope: Object.getPrototypeOf(self).constructor,
    AudioWorkletProcessor: class {
      port = nextPort;
    },
    /** @type {(name: string, processorClass: any) => void} */
    registerProcessor(name, processorClass) {
      classes.set(name, processorClass);
      tellPage({ registered: name, parameters: [...(processorClass.parameterDescriptors ?? [])] });
    },
    sampleRate,
    currentFrame: 0,
    currentTime: 0,
  });

  /** @type {(id: number, work: () => void) => void} */
  const orFail = (id, work) => {
    try {
      work();
    } catch (error) {
      running.delete(id);
      tellPage({ failed: id });
      loop.run(() => {
        throw error;
      });
    }
  };

  /** @param {LoadModule} request */
  async function load({ load: url, reply }) {
    try {
      await loop.deferToClock(`the worklet ${url}`, import(url));
      reply.postMessage("");
    } catch (error) {
      reply.postMessage(describe(error));
    }
  }

  /** @param {CreateNode} request */
  function create({ create: name, id, options, port }) {
    /** @param {number} channels */
    const silence = (channels) => Array.from({ length: channels }, () => new Float32Array(QUANTUM_FRAMES));
    const inputs = Array.from({ length: options.numberOfInputs }, () => silence(options.channelCount ?? 2));
    const outputs = Array.from({ length: options.numberOfOutputs }, (_, index) =>
      silence(options.outputChannelCount?.[index] ?? options.channelCount ?? 2),
    );
    nextPort = port;
    orFail(id, () => running.set(id, { processor: new (classes.get(name))(options), inputs, outputs }));
  }

  /** @param {Render} request */
  function render({ renderUntil, parameters }) {
    while (scope.currentFrame < renderUntil) {
      for (const [id, { processor, inputs, outputs }] of running) {
        orFail(id, () => processor.process(inputs, outputs, parameters.get(id)) || running.delete(id));
      }
      scope.currentFrame += QUANTUM_FRAMES;
      scope.currentTime = scope.currentFrame / sampleRate;
    }
  }

  self.addEventListener("message", ({ data }) => {
    if ("load" in data) load(data);
    else if ("create" in data) create(data);
    else if (running.size > 0) render(data);
    else Object.assign(scope, { currentFrame: data.renderUntil, currentTime: data.renderUntil / sampleRate });
  });
}
