// Runs before a game's scripts for `check` and `new`, and tells them what is on its page. It changes no play.

(() => {
  const MAX_TEXTS = 200;
  const START_WORDS = `start play begin new.game jouer démarrer commencer jugar empezar comenzar iniciar jogar começar
    spielen starten gioca inizia graj mulai başla играть начать старт`.split(/\s+/);
  /** Chinese, Japanese and Korean put no spaces around such words. */
  const STARTS = new RegExp(
    `(?<!\\p{L})(${START_WORDS.join("|")})(?!\\p{L})|^(easy|normal)$|▶|开始|開始|スタート|시작`,
    "iu",
  );
  /** These lead on only as the whole label of a button. */
  const LEADS_ON =
    /^\W*((let.?s )?go|ok|okay|got it|continue|next|skip|ready|launch|enter|classic|medium|(single|one|1).?player|level 1)\W*$/i;
  const NOT_A_START = /\b(again|how|auto|demo|pause|music|sound|google|comment|c[oó]mo)\b|重新/i;
  /** A canvas that is about as large as the largest is one of its layers. */
  const LAYER_SHARE = 0.9;
  const LARGE_SHARE = 0.25;
  /** @type {Map<HTMLCanvasElement, string>} */
  const renderers = new Map();
  /** @type {Map<HTMLCanvasElement, Map<string, DOMPoint>>} Each one's texts that have not been covered. */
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
  /** @type {WeakSet<EventTarget>} */
  const pressable = new WeakSet();
  watch(EventTarget.prototype, "addEventListener", (target, [type]) => {
    if (target && /^(click|(mouse|pointer)(down|up))$/.test(type)) pressable.add(target);
  });
  const pen = CanvasRenderingContext2D.prototype;
  watch(HTMLCanvasElement.prototype, "getContext", (canvas, [kind]) => renderers.set(canvas, kind));
  watch(pen, "fillText", (context, [given, x, y]) => {
    const text = String(given);
    const box = asksToStart(text) && context.measureText(text);
    noteText(context, text, {
      x: Number(x) + (box ? box.actualBoundingBoxRight - box.actualBoundingBoxLeft : 0) / 2,
      y: Number(y) + (box ? box.actualBoundingBoxDescent - box.actualBoundingBoxAscent : 0) / 2,
    });
  });
  // Setting a canvas's width clears it.
  const width = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, "width")
  );
  watch(width, "set", (canvas) => written.delete(canvas));
  Object.defineProperty(HTMLCanvasElement.prototype, "width", width);
  for (const name of ["clearRect", "fillRect", "drawImage"]) {
    watch(pen, name, (context, args) => {
      const texts = written.get(context.canvas);
      if (!texts?.size) return;
      const { a, d, e, f } = context.getTransform();
      const [x, y, width, height] =
        args.length === 3 ? [args[1], args[2], args[0].width, args[0].height] : args.slice(-4);
      const box = new DOMRect(x * a + e, y * d + f, width * a, height * d);
      // A background may be drawn in strips or tiles.
      const isWhole = Math.abs(box.width) >= context.canvas.width && Math.abs(box.height) >= context.canvas.height;
      for (const [text, at] of texts)
        if (isWhole || (at.x >= box.left && at.x <= box.right && at.y >= box.top && at.y <= box.bottom))
          texts.delete(text);
    });
  }

  // Phaser and others write each text on a hidden canvas, and copy that to the shown one.
  watch(pen, "drawImage", (context, [source, ...numbers]) => {
    if (!written.has(source) || source.isConnected) return;
    const whole = [0, 0, source.width, source.height];
    const [fromX, fromY, fromWidth, fromHeight, x, y, width = fromWidth, height = fromHeight] =
      numbers.length === 8 ? numbers : [...whole, ...numbers];
    for (const [text, at] of [...(written.get(source) ?? [])]) {
      const [across, down] = [(at.x - fromX) / fromWidth, (at.y - fromY) / fromHeight];
      if (Math.min(across, down) >= 0 && Math.max(across, down) <= 1)
        noteText(context, text, { x: x + across * width, y: y + down * height });
    }
  });

  let drawsWebGl = true;
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.keys(prototype).filter((each) => /^draw(Range)?(Arrays|Elements)/.test(each))) {
      /** @type {(draw: Function, context: unknown, args: unknown[]) => unknown} */
      const apply = (draw, context, args) => (drawsWebGl ? Reflect.apply(draw, context, args) : undefined);
      Reflect.set(prototype, name, new Proxy(Reflect.get(prototype, name), { apply }));
    }
  }

  /** @type {(context: CanvasRenderingContext2D, text: string, middle: DOMPointInit) => void} */
  function noteText(context, text, middle) {
    const texts = written.get(context.canvas) ?? new Map();
    if (texts.size < MAX_TEXTS)
      written.set(context.canvas, texts.set(text, context.getTransform().transformPoint(middle)));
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

  /** @type {(element: Element) => string} The shortest that selects this element alone. */
  function selectorOf(element) {
    const { id, classList, localName, parentElement } = element;
    const names = [
      ...(id ? [`#${CSS.escape(id)}`] : []),
      ...[...classList].map((name) => `.${CSS.escape(name)}`),
      CSS.escape(localName),
    ];
    const own = names.find((name) => document.querySelectorAll(name).length === 1);
    if (own || !parentElement) return own ?? localName;
    return `${selectorOf(parentElement)} > :nth-child(${[...parentElement.children].indexOf(element) + 1})`;
  }

  const pageElements = () => [...document.querySelectorAll("body, body *")].filter(isOnScreen);
  /** @param {string} text */
  const asksToStart = (text) => text.length < 60 && STARTS.test(text) && !NOT_A_START.test(text);

  /** @param {Element} element */
  const labelOf = (element) => ownText(element).trim() || (element instanceof HTMLInputElement && element.value) || "";
  /** @param {Element} element */
  const isButton = (element) =>
    element.matches("button, input, a") ||
    pressable.has(element) ||
    Boolean(Reflect.get(element, "onclick")) ||
    getComputedStyle(element).cursor === "pointer";
  /** @param {Element} element Beside a canvas, a link leads away from the game; with none, it may lead to it. */
  const isAside = (element) =>
    element.closest("canvas") ||
    (renderers.size > 0 && element.closest("a[href]:not([href^='#'], [href^='javascript:'])"));
  /** @param {Element} element */
  const leadsOn = (element) => isButton(element) && LEADS_ON.test(labelOf(element)) && !isAside(element);

  /** @param {Element} element */
  function isStartButton(element) {
    const label = labelOf(element);
    const picture = element.getAttribute("src")?.split("/").pop()?.slice(0, 30) ?? "";
    const name = `${element.id} ${element.getAttribute("class")} ${picture}`.replace(/([a-z])([A-Z])|[-_]/g, "$1 $2");
    const isNamed = isButton(element) && STARTS.test(name) && !NOT_A_START.test(`${name} ${label}`);
    return (asksToStart(label) || isNamed) && !isAside(element);
  }

  /** @param {HTMLCanvasElement} canvas What shows through it: the nearest background, or the browser's white. */
  function backdropOf(canvas) {
    const sample = new OffscreenCanvas(16, 16).getContext("2d");
    if (canvas.width && canvas.height) sample?.drawImage(canvas, 0, 0, 16, 16);
    const isOpaque = sample?.getImageData(0, 0, 16, 16).data.every((level, index) => index % 4 < 3 || level === 255);
    for (let element = /** @type {Element | null} */ (canvas); element; element = element.parentElement) {
      const { backgroundColor, backgroundImage } = getComputedStyle(element);
      if (backgroundImage !== "none" && !isOpaque)
        return { backdrop: `${backgroundColor} ${backgroundImage} 0 0 / cover fixed`, hasBackdropImage: true };
      if (backgroundColor !== "rgba(0, 0, 0, 0)") return { backdrop: backgroundColor, hasBackdropImage: false };
    }
    return { backdrop: "white", hasBackdropImage: false };
  }

  Object.defineProperty(window, "muniverseInspector", {
    value: {
      ownText,
      selectorOf,

      /** For an episode whose frames nobody looks at. Drawing is nearly all the cost of WebGL in software. */
      stopDrawing() {
        drawsWebGl = false;
      },

      /** The text that a player can read. */
      texts: () => [
        ...pageElements().map((each) => ownText(each).trim()),
        ...[...written].flatMap(([canvas, texts]) => (isOnScreen(canvas) ? [...texts.keys()] : [])),
      ],

      /** Selectors of the elements that look like a button that starts the game. */
      startButtons: () => [...pageElements().filter(isStartButton), ...pageElements().filter(leadsOn)].map(selectorOf),

      emptyFields: () =>
        pageElements()
          .filter((element) => element instanceof HTMLInputElement && element.type === "text" && !element.value)
          .map(selectorOf),

      /** The middle of each text that seems to start the game. */
      startTexts() {
        const drawn = [...written].flatMap(([canvas, texts]) => {
          const { x, y, width, height } = canvas.getBoundingClientRect();
          const points = isOnScreen(canvas) ? [...texts].filter(([text]) => asksToStart(text)).map(([, at]) => at) : [];
          return points.map((point) => [x + (point.x * width) / canvas.width, y + (point.y * height) / canvas.height]);
        });
        const shown = pageElements()
          .filter((element) => asksToStart(ownText(element).trim()))
          .map((element) => element.getBoundingClientRect())
          .map(({ x, y, width, height }) => [x + width / 2, y + height / 2]);
        return [...drawn, ...shown].map((point) => point.map(Math.round)).filter(([x, y]) => x >= 0 && y >= 0);
      },

      /** The largest canvas, or else the page's content. */
      playArea() {
        const area = (/** @type {HTMLCanvasElement} */ each) => each.clientWidth * each.clientHeight;
        const shown = [...renderers.keys()].filter((each) => each.isConnected && each.checkVisibility());
        const [canvas] = shown.sort((a, b) => area(b) - area(a));
        const layers = shown.filter((each) => area(each) >= LAYER_SHARE * area(canvas));
        // Large canvases of several sizes, such as scrolling backgrounds, are left where the page puts them.
        const isComposite = shown.some((each) => !layers.includes(each) && area(each) >= LARGE_SHARE * area(canvas));
        if (isComposite) return { renderer: "dom", width: innerWidth, height: innerHeight };
        if (canvas) {
          const isEnlarged = canvas.width < canvas.clientWidth && canvas.height < canvas.clientHeight;
          const isAll = layers.length === document.querySelectorAll("canvas").length;
          return {
            renderer: renderers.get(canvas),
            // A canvas that CSS enlarges shows no more than at its own size, which is quicker.
            width: isEnlarged ? canvas.width : canvas.clientWidth,
            height: isEnlarged ? canvas.height : canvas.clientHeight,
            drawnWidth: canvas.width,
            canvases: isAll ? "canvas" : layers.map(selectorOf).join(", "),
            unfocused: canvas.hasAttribute("tabindex") && canvas !== document.activeElement ? selectorOf(canvas) : null,
            isPixelated: getComputedStyle(canvas).imageRendering !== "auto",
            ...backdropOf(canvas),
          };
        }
        const content = document.createRange();
        content.selectNodeContents(document.body);
        const { right, bottom } = content.getBoundingClientRect();
        // A block as wide as the window would be centred or wrapped again in a narrower one.
        const width = Math.min(Math.ceil(right), innerWidth);
        // What no scrolling would show is no part of the game.
        const height = Math.min(Math.ceil(bottom), document.scrollingElement?.scrollHeight ?? Infinity);
        return { renderer: "dom", width, height };
      },
    },
  });
})();
