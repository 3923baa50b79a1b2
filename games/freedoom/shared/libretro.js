// Runs the PrBoom core through libretro's interface. Its module holds RetroArch too, which would draw with WebGL and keep
// state outside the module's memory, so that is never started.

/** Places in the module's table of functions. They hold for this build only. */
const CORE = { loadGame: 130, run: 136, setController: 138, init: 149 };
/** The function, if any, that takes each callback; and the callback's own place, which held an unused function. */
const CALLBACKS = {
  environment: { setter: 144, slot: 131, parameters: 2, returns: true },
  video: { setter: 143, slot: 133, parameters: 4, returns: false },
  audio: { setter: 141, slot: 134, parameters: 2, returns: true },
  poll: { setter: 140, slot: 135, parameters: 0, returns: false },
  input: { setter: 139, slot: 137, parameters: 4, returns: true },
  log: { setter: 0, slot: 148, parameters: 3, returns: false },
};
const SET_PIXEL_FORMAT = 10;
const GET_LOG_INTERFACE = 27;
const JOYPAD = 1;
const WAD = "/game.wad";

/** @param {string} path */
const bytesOf = async (path) => (await fetch(path)).bytes();

async function unpackCore() {
  const archive = await bytesOf("packages/@emulatorjs/core-prboom/prboom-wasm.data");
  const { FS, callMain } = await SevenZip({ print() {} });
  FS.writeFile("core.7z", archive);
  callMain(["x", "core.7z"]);
  new Function(`${new TextDecoder().decode(FS.readFile("prboom_libretro.js"))}; window.EJS_Runtime = EJS_Runtime`)();
  return await WebAssembly.compile(FS.readFile("prboom_libretro.wasm"));
}

/**
 * A table takes only WebAssembly's functions, so this makes a module that exports the one that it imports.
 * @type {(callback: Function, type: {parameters: number, returns: boolean}) => unknown}
 */
function asWasmFunction(callback, { parameters, returns }) {
  const integers = (/** @type {number} */ count) => [count, ...Array(count).fill(0x7f)];
  const section = (/** @type {number} */ id, /** @type {number[]} */ entry) => [id, entry.length + 1, 1, ...entry];
  const type = section(1, [0x60, ...integers(parameters), ...integers(Number(returns))]);
  const bytes = [0, 97, 115, 109, 1, 0, 0, 0, ...type, ...section(2, [0, 0, 0, 0]), ...section(7, [0, 0, 0])];
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), { "": { "": callback } }).exports[""];
}

/**
 * @param {string} wadPath
 * @param {{isHeld: (button: number) => boolean, show: (address: number) => void}} player `show` gets a frame in RGB565
 */
export async function loadCore(wadPath, { isHeld, show }) {
  const [module, wad] = [await unpackCore(), await bytesOf(wadPath)];
  /** @type {unknown[]} */
  let exported = [];
  const runtime = await EJS_Runtime({
    noInitialRun: true,
    print() {},
    printErr() {},
    /** @type {(imports: WebAssembly.Imports, done: Function) => Promise<void>} */
    async instantiateWasm(imports, done) {
      const instance = await WebAssembly.instantiate(module, imports);
      exported = Object.values(instance.exports);
      done(instance, module);
    },
  });
  const memory = /** @type {WebAssembly.Memory} */ (exported.find((each) => each instanceof WebAssembly.Memory));
  const table = /** @type {WebAssembly.Table} */ (exported.find((each) => each instanceof WebAssembly.Table));
  /** @type {Record<string, (...values: number[]) => unknown>} */
  const callbacks = {
    environment(command, answer) {
      if (command === GET_LOG_INTERFACE) new DataView(memory.buffer).setUint32(answer, CALLBACKS.log.slot, true);
      return command === GET_LOG_INTERFACE || command === SET_PIXEL_FORMAT;
    },
    log() {},
    video: show,
    audio: (_, samples) => samples,
    poll() {},
    input: (_port, device, _index, button) => device === JOYPAD && isHeld(button),
  };
  for (const [name, callback] of Object.entries(CALLBACKS)) {
    table.set(callback.slot, asWasmFunction(callbacks[name], callback));
    if (callback.setter) table.get(callback.setter)(callback.slot);
  }

  // libretro's description of a game: a pointer to its path, and three words that stay 0.
  const game = runtime._malloc(32);
  new Uint8Array(memory.buffer, game, 32).fill(0).set(new TextEncoder().encode(WAD), 16);
  new DataView(memory.buffer).setUint32(game, game + 16, true);
  runtime.FS.writeFile(WAD, wad, { canOwn: true });
  table.get(CORE.init)();
  if (!table.get(CORE.loadGame)(game)) throw new Error(`the engine cannot load ${wadPath}`);
  runtime.FS.unlink(WAD);
  table.get(CORE.setController)(0, JOYPAD);
  return { memory, wadBytes: wad.length, /** @type {() => void} */ run: table.get(CORE.run) };
}
