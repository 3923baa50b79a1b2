// Runs a game's adapter without our runtime, on whatever clock the page has.

/** @param {{style: string, options: Record<string, unknown>, adapters: {source: string}[], keys: Record<string, object>}} parts */
// biome-ignore lint/correctness/noUnusedVariables: the benchmark appends a call.
function setUpPage({ style, options, adapters, keys }) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  document.adoptedStyleSheets = [sheet];
  for (const { source } of adapters) Reflect.get(window, "eval")(source);

  /** @type {(millis: number) => Promise<void>} */
  const wait = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
  /** @type {(target: EventTarget | null, down: Event, up: Event) => Promise<void>} */
  const tap = async (target, down, up) => {
    target?.dispatchEvent(down);
    await wait(50);
    target?.dispatchEvent(up);
  };
  /** @type {Omit<MuniverseTools, "tap" | "pad" | "clearTimersAndListeners" | "reloadAdapter">} */
  const tools = {
    wait,
    warn: console.warn,
    frame: () => new Promise((resolve) => requestAnimationFrame(() => resolve())),
    async until(check) {
      while (!check()) await wait(16);
    },
    press(code) {
      const key = { ...keys[code], code, bubbles: true };
      return tap(document.body, new KeyboardEvent("keydown", key), new KeyboardEvent("keyup", key));
    },
    click(clientX, clientY) {
      const [target, mouse] = [document.elementFromPoint(clientX, clientY), { clientX, clientY, bubbles: true }];
      return tap(target, new MouseEvent("mousedown", mouse), new MouseEvent("mouseup", mouse));
    },
  };

  /** @type {Promise<boolean> | undefined} */
  let started;
  const start = async () => {
    await window.muniverse.init(options, /** @type {MuniverseTools} */ (tools));
    return true;
  };
  const notYet = async () => {
    for (let turn = 0; turn < 3; turn++) await null;
    return false;
  };
  const hasStarted = () => {
    started ??= start();
    return Promise.race([started, notYet()]);
  };
  Object.assign(window, { hasStarted });
}
