// As much of xterm.js's interface as these games use.

/** @typedef {{color: number, background: number, bold: boolean, dim: boolean, inverse: boolean}} Style */

/** @type {Style} Colours are numbers of the 256-colour palette. */
const PLAIN = { color: 15, background: 16, bold: false, dim: false, inverse: false };
const ESCAPE = "\x1b[";
const CLEAR = `${ESCAPE}2J`;
const CODE = /^([^a-zA-Z]*)([a-zA-Z])/;
/** @type {Record<number, Partial<Style>>} Italics and blinking are not shown. */
const SWITCHES = { 0: PLAIN, 1: { bold: true }, 2: { dim: true }, 3: {}, 5: {}, 7: { inverse: true } };

/** @type {(style: Style, numbers: number[]) => Style} */
function restyled(style, [code, ...rest]) {
  if (code === undefined) return style;
  if (code === 38 || code === 48)
    return restyled({ ...style, [code === 38 ? "color" : "background"]: rest[1] }, rest.slice(2));
  const tens = Math.floor(code / 10);
  const color = (code % 10) + (tens >= 9 ? 8 : 0);
  const change =
    SWITCHES[code] ?? { 3: { color }, 9: { color }, 4: { background: color }, 10: { background: color } }[tens];
  if (!change) throw new RangeError(`the terminal has no style ${code}`);
  return restyled({ ...style, ...change }, rest);
}

export class Terminal {
  /** @type {string[]} Row by row. */
  #characters = [];
  /** @type {Style[]} */
  #styles = [];
  #style = PLAIN;
  #column = 0;
  #row = 0;
  #unread = CLEAR;

  /**
   * @param {number} cols
   * @param {number} rows
   */
  constructor(cols, rows) {
    this.cols = cols;
    this.rows = rows;
  }

  /** @param {string} text */
  write(text) {
    // Most writes redraw the whole screen, so only the last before a frame is read.
    this.#unread = text.startsWith(CLEAR) ? text : this.#unread + text;
  }

  /** @param {(key: {domEvent: KeyboardEvent}) => void} listener */
  onKey(listener) {
    document.addEventListener("keydown", (domEvent) => {
      domEvent.preventDefault();
      domEvent.stopPropagation();
      listener({ domEvent });
    });
  }

  /** It never changes size. */
  onResize() {}

  /** Each cell's character and style, row by row. */
  cells() {
    const [text, ...coded] = this.#unread.split(ESCAPE);
    this.#unread = "";
    this.#print(text);
    for (const part of coded) {
      const [code, numbers, letter] = CODE.exec(part) ?? [part, "", ""];
      this.#obey(letter, numbers);
      this.#print(part.slice(code.length));
    }
    return { characters: this.#characters, styles: this.#styles };
  }

  /**
   * @param {string} letter
   * @param {string} list
   */
  #obey(letter, list) {
    // xterm.js ignores a code with a negative or fractional number. `?` sets modes that show nothing here.
    if (/[^\d;]/.test(list)) return;
    const numbers = list.split(";").map(Number);
    if (letter === "m") {
      this.#style = restyled(this.#style, numbers);
    } else if (letter === "H") {
      this.#row = Math.min(numbers[0] || 1, this.rows) - 1;
      this.#column = Math.min(numbers[1] || 1, this.cols) - 1;
    } else if (letter === "J") {
      this.#characters = Array(this.cols * this.rows).fill(" ");
      this.#styles = Array(this.cols * this.rows).fill(PLAIN);
    } else {
      throw new RangeError(`the terminal has no code ${list}${letter}`);
    }
  }

  /** @param {string} text */
  #print(text) {
    for (const character of text) {
      if (this.#column === this.cols) [this.#column, this.#row] = [0, Math.min(this.#row + 1, this.rows - 1)];
      const cell = this.#row * this.cols + this.#column++;
      this.#characters[cell] = character;
      this.#styles[cell] = this.#style;
    }
  }
}
