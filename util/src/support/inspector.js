// Runs before a game's scripts for `check` and `new`, and tells them what is on its page. It changes no play.

(() => {
  const MAX_DEPTH = 3;
  const MAX_OBJECTS = 20_000;
  const MAX_TEXTS = 200;
  const evaluate = /** @type {(source: string) => unknown} */ (Reflect.get(globalThis, "eval"));
  const browserGlobals = new Set(Object.getOwnPropertyNames(window));
  /** @type {Map<HTMLCanvasElement, string>} */
  const renderers = new Map();
  /** @type {Map<HTMLCanvasElement, Set<string>>} What has been written on each since it was last covered. */
  const written = new Map();

  /** @type {(owner: any, name: string, notice: (target: any, args: any[]) => void) => void} */
  const watch = (owner, name, notice) => {
    owner[name] = new Proxy(owner[name], {
      apply(method, target, args) {
        const result = Reflect.apply(method, target, args);
        if (result !== null) notice(target, args);
        return result;
      },
    });
  };
  const pen = CanvasRenderingContext2D.prototype;
  watch(HTMLCanvasElement.prototype, "getContext", (canvas, [kind]) => renderers.set(canvas, kind));
  watch(pen, "fillText", ({ canvas }, [text]) => {
    const texts = written.get(canvas) ?? new Set();
    if (texts.size < MAX_TEXTS) written.set(canvas, texts.add(String(text)));
  });
  for (const name of ["clearRect", "fillRect", "drawImage"]) {
    watch(pen, name, (context, args) => {
      const { a, d } = context.getTransform();
      const [width, height] = args.length === 3 ? [args[0].width, args[0].height] : args.slice(-2);
      const { canvas } = context;
      if (Math.abs(width * a) >= canvas.width && Math.abs(height * d) >= canvas.height) written.delete(canvas);
    });
  }

  /** @param {Element} element */
  function isOnScreen(element) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isShown = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return isShown && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  }

  /** @param {Element} element */
  const ownText = (element) =>
    [...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.textContent : "")).join("");

  /** @type {(name: string) => unknown} */
  const globalNamed = (name) => {
    try {
      return evaluate(name);
    } catch {
      return undefined;
    }
  };

  Object.defineProperty(window, "muniverseInspector", {
    value: {
      /** The text that a player can read. */
      texts: () => [
        ...[...document.querySelectorAll("body, body *")].filter(isOnScreen).map((each) => ownText(each).trim()),
        ...[...written].flatMap(([canvas, texts]) => (isOnScreen(canvas) ? [...texts] : [])),
      ],

      /** The largest canvas, or else the page's content. */
      playArea() {
        const area = (/** @type {HTMLCanvasElement} */ each) => each.clientWidth * each.clientHeight;
        const [canvas] = [...renderers.keys()].filter(isOnScreen).sort((a, b) => area(b) - area(a));
        if (canvas) return { renderer: renderers.get(canvas), width: canvas.clientWidth, height: canvas.clientHeight };
        const content = document.createRange();
        content.selectNodeContents(document.body);
        const { right, bottom } = content.getBoundingClientRect();
        // A block as wide as the window would be centred or wrapped again in a narrower one.
        return { renderer: "dom", width: Math.min(Math.ceil(right), innerWidth), height: Math.ceil(bottom) };
      },

      /**
       * The game's own globals. Those made by `let` and `const` cannot be listed, only tried.
       * @param {string[]} words
       */
      globalsAmong: (words) =>
        [...new Set([...Object.keys(window), ...words])].filter(
          (name) => /^[\w$]+$/.test(name) && !browserGlobals.has(name) && globalNamed(`(${name})`) !== undefined,
        ),

      /**
       * Numbers and flags within reach of these globals, and numbers in the page's text, by their expressions.
       * @param {string[]} names
       */
      values(names) {
        /** @type {Map<string, number | boolean>} */
        const found = new Map();
        const seen = new Set([window, document, /** @type {unknown} */ (null)]);
        /** @type {[string, any, number][]} */
        const queue = names.map((name) => [name, globalNamed(name), 1]);
        for (const [path, value, depth] of queue) {
          if (Number.isFinite(value) || typeof value === "boolean") found.set(path, value);
          if (typeof value !== "object" || seen.has(value) || depth === MAX_DEPTH || seen.size > MAX_OBJECTS) continue;
          seen.add(value);
          if (value instanceof Node || ArrayBuffer.isView(value) || Array.isArray(value)) continue;
          for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
            if (/^[a-z_$][\w$]*$/i.test(key)) queue.push([`${path}.${key}`, member.value, depth + 1]);
          }
        }
        for (const element of document.querySelectorAll("body [id], body [class]")) {
          const selector = element.id ? `#${CSS.escape(element.id)}` : `.${CSS.escape(element.classList[0] ?? "")}`;
          const number = /\d/.test(ownText(element)) && element.textContent.match(/\d+/);
          if (!number || selector === "." || document.querySelector(selector) !== element) continue;
          found.set(`Number(document.querySelector(${JSON.stringify(selector)}).textContent.match(/\\d+/))`, +number);
        }
        return Object.fromEntries(found);
      },
    },
  });
})();
