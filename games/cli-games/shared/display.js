// Draws the part of a terminal that fits the viewport.

/** @import { Style, Terminal } from "./terminal.js" */

const WIDTH = 6;
const HEIGHT = 12;
const BASELINE = 9;
/** The Tango colours, as in xterm.js, but with a pure white for plain text. */
const NAMED_COLORS = [
  0x2e3436, 0xcc0000, 0x4e9a06, 0xc4a000, 0x3465a4, 0x75507b, 0x06989a, 0xd3d7cf, 0x555753, 0xef2929, 0x8ae234,
  0xfce94f, 0x729fcf, 0xad7fa8, 0x34e2e2, 0xffffff,
];
/** @type {Record<string, number[]>} Top, height and opacity of the blocks, which a font would leave seams between. */
const BLOCKS = {
  "█": [0, 1, 1],
  "▀": [0, 0.5, 1],
  "▄": [0.5, 0.5, 1],
  "▓": [0, 1, 0.75],
  "▒": [0, 1, 0.5],
  "░": [0, 1, 0.25],
};

/** @param {number} number of the 256-colour palette */
function cssColor(number) {
  if (number < 16) return `#${NAMED_COLORS[number].toString(16).padStart(6, "0")}`;
  if (number >= 232) return `rgb(${Array(3).fill(8 + 10 * (number - 232))})`;
  const levels = [36, 6, 1].map((place) => Math.floor((number - 16) / place) % 6);
  return `rgb(${levels.map((level) => level && 55 + 40 * level)})`;
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

export class Display {
  #terminal;
  #corner;
  #pen;
  #columns = innerWidth / WIDTH;
  #rows = innerHeight / HEIGHT;
  #glyphPen = penOf(Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT }));
  /** @type {Map<number, ImageData>} */
  #glyphs = new Map();
  /** @type {number[]} The key of the glyph that each cell shows. */
  #shown = [];

  /**
   * @param {Terminal} terminal
   * @param {HTMLCanvasElement} canvas
   * @param {[number, number]} corner
   */
  constructor(terminal, canvas, corner) {
    this.#terminal = terminal;
    this.#corner = corner;
    this.#pen = penOf(Object.assign(canvas, { width: innerWidth, height: innerHeight }));
  }

  paint() {
    const { characters, styles } = this.#terminal.cells();
    for (let row = 0; row < this.#rows; row++) {
      const start = this.#startOf(row);
      for (let column = 0; column < this.#columns; column++) {
        const [character, style] = [characters[start + column], styles[start + column]];
        const look =
          (style.color << 11) | (style.background << 3) | (+style.bold << 2) | (+style.dim << 1) | +style.inverse;
        const key = (character.codePointAt(0) ?? 0) * 2 ** 19 + look;
        if (this.#shown[start + column] === key) continue;
        this.#shown[start + column] = key;
        const glyph = this.#glyphs.get(key) ?? this.#draw(character, style);
        this.#glyphs.set(key, glyph);
        this.#pen.putImageData(glyph, column * WIDTH, row * HEIGHT);
      }
    }
  }

  lines() {
    const { characters } = this.#terminal.cells();
    return Array.from({ length: this.#rows }, (_, row) =>
      characters.slice(this.#startOf(row), this.#startOf(row) + this.#columns).join(""),
    );
  }

  /** @param {number} row of the viewport */
  #startOf(row) {
    return (this.#corner[1] + row) * this.#terminal.cols + this.#corner[0];
  }

  /**
   * @param {string} character
   * @param {Style} style
   */
  #draw(character, { color, background, bold, dim, inverse }) {
    const pen = this.#glyphPen;
    const colors = [background, bold && color < 8 ? color + 8 : color].map(cssColor);
    if (inverse) colors.reverse();
    Object.assign(pen, { globalAlpha: 1, fillStyle: colors[0] });
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    const [top, height, opacity] = BLOCKS[character] ?? [0, 0, 1];
    const font = `${bold ? "bold" : ""} 10px "DejaVu Sans Mono", monospace`;
    Object.assign(pen, { globalAlpha: dim ? opacity / 2 : opacity, fillStyle: colors[1], font });
    if (height) pen.fillRect(0, top * HEIGHT, WIDTH, height * HEIGHT);
    else pen.fillText(character, 0, BASELINE, WIDTH);
    return pen.getImageData(0, 0, WIDTH, HEIGHT);
  }
}
