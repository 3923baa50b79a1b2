const SCREEN_WIDTH = 256;
const OPAQUE = 0xff000000;
/** @type {Record<string, NesButton>} */
const BUTTONS = { KeyX: "A", KeyZ: "B", ArrowUp: "UP", ArrowDown: "DOWN", ArrowLeft: "LEFT", ArrowRight: "RIGHT" };

/** @returns {(screen: number[]) => void} Draws the part of a screen that has this corner and the viewport's size. */
function painter(/** @type {number} */ left, /** @type {number} */ top) {
  const [width, height] = [innerWidth, innerHeight];
  const canvas = Object.assign(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")), { width, height });
  const [context, image] = [canvas.getContext("2d"), new ImageData(width, height)];
  const pixels = new Uint32Array(image.data.buffer);
  return (screen) => {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) pixels[y * width + x] = OPAQUE | screen[(top + y) * SCREEN_WIDTH + left + x];
    }
    context?.putImageData(image, 0, 0);
  };
}

window.loadNes = async (rom) => {
  /** @type {number[]} */
  let screen = [];
  const nes = new jsnes.NES({ emulateSound: false, onFrame: (pixels) => (screen = pixels) });
  nes.loadROM(String.fromCharCode(...(await (await fetch(rom)).bytes())));
  const hold = (/** @type {NesButton} */ button, /** @type {boolean} */ down) =>
    nes[down ? "buttonDown" : "buttonUp"](1, jsnes.Controller[`BUTTON_${button}`]);
  const skip = (/** @type {number} */ frames) => {
    for (let frame = 0; frame < frames; frame++) nes.frame();
  };
  return {
    ram: nes.cpu.mem,
    skip,
    tap(buttons, frames) {
      for (const button of buttons) hold(button, true);
      skip(2);
      for (const button of buttons) hold(button, false);
      skip(frames);
    },
    randomize(address, length) {
      nes.cpu.mem.splice(address, length, ...crypto.getRandomValues(new Uint8Array(length)));
    },
    play(left, top, isOver) {
      addEventListener("keydown", ({ code }) => hold(BUTTONS[code], true));
      addEventListener("keyup", ({ code }) => hold(BUTTONS[code], false));
      const paint = painter(left, top);
      const advance = () => {
        nes.frame();
        paint(screen);
        if (!isOver()) requestAnimationFrame(advance);
      };
      advance();
    },
  };
};
