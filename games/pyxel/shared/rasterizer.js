// Carries out the drawing commands of `images.py`, on pixels in Python's memory. A pixel is a colour's number.

const TILE = 8;
const GLYPH = { width: 4, height: 6, first: 32 };
const NEW_LINE = 10;
/** In sixteenths, for each place in a square of 4×4: a dithered pixel is drawn if its opacity is above this. */
const DITHER = [1, 9, 3, 11, 13, 5, 15, 7, 3, 11, 1, 9, 15, 7, 13, 5];

/** @param {number} value Pyxel takes single floats, and rounds halves away from 0. */
const round = (value) => (value < 0 ? -Math.round(Math.fround(-value)) : Math.round(Math.fround(value))) | 0;

export class Rasterizer {
  #heap;
  #font;
  #pen;
  #image;
  /** @type {Uint8Array} */
  #bytes = new Uint8Array();
  #target = { address: 0, width: 0, height: 0, left: 0, top: 0, right: 0, bottom: 0, x: 0, y: 0, opacity: 1 };
  #palette = new Uint8Array(256);

  /**
   * @param {() => Uint8Array} heap
   * @param {Uint32Array} font
   * @param {HTMLCanvasElement} canvas
   */
  constructor(heap, font, canvas) {
    this.#heap = heap;
    this.#font = font;
    Object.assign(canvas, { width: innerWidth, height: innerHeight });
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#image = new ImageData(innerWidth, innerHeight);
  }

  /** @type {(address: number, count: number) => void} Each command is its number, its count of values, and those. */
  draw(address, count) {
    this.#bytes = this.#heap();
    const all = new Float64Array(this.#bytes.buffer, address, count);
    for (let at = 0; at < count; at += 2 + all[at + 1])
      this.#commands[all[at]](all.subarray(at + 2, at + 2 + all[at + 1]));
  }

  /** @type {((values: Float64Array) => void)[]} In the order of their numbers. */
  #commands = [
    (values) => this.#choose(values),
    (values) => this.#show(values),
    ([color]) => this.#bytes.fill(this.#palette[color], this.#target.address, this.#addressOf(0, this.#target.height)),
    ([x, y, color]) => this.#dot(this.#x(x), this.#y(y), color),
    ([x1, y1, x2, y2, color]) => this.#line(this.#x(x1), this.#y(y1), this.#x(x2), this.#y(y2), color),
    ([x, y, width, height, color]) => this.#rectangle(this.#x(x), this.#y(y), round(width), round(height), color),
    ([x, y, width, height, color]) => this.#frame(this.#x(x), this.#y(y), round(width), round(height), color),
    ([x, y, radius, color, isFilled]) => this.#circle(this.#x(x), this.#y(y), round(radius), color, isFilled),
    (values) => this.#text(this.#x(values[0]), this.#y(values[1]), values[2], values.subarray(3)),
    (values) => this.#copy(values),
  ];

  #x = (/** @type {number} */ x) => round(x) - this.#target.x;
  #y = (/** @type {number} */ y) => round(y) - this.#target.y;
  /** @type {(x: number, y: number) => number} */
  #addressOf = (x, y) => this.#target.address + y * this.#target.width + x;

  /** @param {Float64Array} values an image, its clip, camera and opacity, and what each colour is drawn as */
  #choose(values) {
    const [address, width, height, left, top, clipWidth, clipHeight, x, y] = Array.from(
      values.subarray(0, 9),
      (value, at) => (at ? round(value) : value),
    );
    const [right, bottom] = [Math.min(left + clipWidth, width), Math.min(top + clipHeight, height)];
    this.#target = {
      address,
      width,
      height,
      left: Math.max(left, 0),
      top: Math.max(top, 0),
      right,
      bottom,
      x,
      y,
      opacity: values[9],
    };
    this.#palette.set(values.subarray(10));
  }

  /** @param {Float64Array} colors as 0xRRGGBB */
  #show(colors) {
    const rgba = Uint32Array.from(colors, (rgb) => 0xff000000 | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16));
    const [pixels, bytes, start] = [new Uint32Array(this.#image.data.buffer), this.#bytes, this.#target.address];
    for (let at = 0; at < pixels.length; at++) pixels[at] = rgba[bytes[start + at]];
    this.#pen.putImageData(this.#image, 0, 0);
  }

  /** @type {(x: number, y: number, color: number) => void} */
  #dot(x, y, color) {
    const { left, top, right, bottom, opacity, address, width } = this.#target;
    if (x < left || x >= right || y < top || y >= bottom) return;
    if (opacity >= 1 || 16 * opacity > DITHER[4 * (y & 3) + (x & 3)])
      this.#bytes[address + y * width + x] = this.#palette[color];
  }

  /** @type {(x1: number, y1: number, x2: number, y2: number, color: number) => void} */
  #line(x1, y1, x2, y2, color) {
    const isFlat = Math.abs(x2 - x1) > Math.abs(y2 - y1);
    if (isFlat ? x2 < x1 : y2 < y1) return this.#line(x2, y2, x1, y1, color);
    const length = isFlat ? x2 - x1 : y2 - y1;
    const slope = length && Math.fround((isFlat ? y2 - y1 : x2 - x1) / length);
    for (let along = 0; along <= length; along++) {
      const across = round(slope * along);
      this.#dot(x1 + (isFlat ? along : across), y1 + (isFlat ? across : along), color);
    }
  }

  /** @type {(x: number, y: number, width: number, height: number, color: number) => void} */
  #rectangle(x, y, width, height, color) {
    const { left, top, right, bottom } = this.#target;
    for (let row = Math.max(y, top); row < Math.min(y + height, bottom); row++) {
      for (let column = Math.max(x, left); column < Math.min(x + width, right); column++) this.#dot(column, row, color);
    }
  }

  /** @type {(x: number, y: number, width: number, height: number, color: number) => void} */
  #frame(x, y, width, height, color) {
    if (width <= 0 || height <= 0) return;
    for (const row of [y, y + height - 1]) this.#rectangle(x, row, width, 1, color);
    for (const column of [x, x + width - 1]) this.#rectangle(column, y, 1, height, color);
  }

  /** @type {(x: number, y: number, radius: number, color: number, isFilled: number) => void} */
  #circle(x, y, radius, color, isFilled) {
    for (let along = 0; along <= Math.max(radius, 0); along++) {
      const reach = round(Math.sqrt(Math.max(radius, 0) ** 2 - along ** 2) + 0.01);
      for (let across = -reach; across <= reach; across += isFilled ? 1 : Math.max(2 * reach, 1)) {
        for (const side of [-along, along]) {
          this.#dot(x + side, y + across, color);
          this.#dot(x + across, y + side, color);
        }
      }
    }
  }

  /** @type {(left: number, top: number, color: number, codes: Float64Array) => void} */
  #text(left, top, color, codes) {
    let [x, y] = [left, top];
    for (const code of codes) {
      if (code === NEW_LINE) [x, y] = [left, y + GLYPH.height];
      const bits = this.#font[code - GLYPH.first];
      if (bits === undefined) continue;
      for (let at = 0; at < 24; at++) if ((bits >> (23 - at)) & 1) this.#dot(x + (at & 3), y + (at >> 2), color);
      x += GLYPH.width;
    }
  }

  /** @param {Float64Array} values A part of an image; or, if `tiles` is an address, of a map of that image's tiles. */
  #copy(values) {
    const [, , , , , , key, image, imageWidth, imageHeight, tiles, columns, rows] = values;
    const [x, y, u, v] = [this.#x(values[0]), this.#y(values[1]), round(values[2]), round(values[3])];
    const [signedWidth, signedHeight] = [round(values[4]), round(values[5])];
    const [width, height] = [Math.abs(signedWidth), Math.abs(signedHeight)];
    const [sourceWidth, sourceHeight] = tiles ? [TILE * columns, TILE * rows] : [imageWidth, imageHeight];
    const { left, top, right, bottom } = this.#target;
    const [first, end, bytes] = [Math.max(left - x, 0), Math.min(right - x, width), this.#bytes];
    for (let row = Math.max(top - y, 0); row < Math.min(bottom - y, height); row++) {
      const sourceY = v + (signedHeight < 0 ? height - 1 - row : row);
      for (let column = first; column < end && sourceY >= 0 && sourceY < sourceHeight; column++) {
        const sourceX = u + (signedWidth < 0 ? width - 1 - column : column);
        if (sourceX < 0 || sourceX >= sourceWidth) continue;
        const tile = tiles + 2 * ((sourceY >> 3) * columns + (sourceX >> 3));
        const imageX = tiles ? TILE * bytes[tile] + (sourceX & 7) : sourceX;
        const imageY = tiles ? TILE * bytes[tile + 1] + (sourceY & 7) : sourceY;
        const color = imageX < imageWidth && imageY < imageHeight ? bytes[image + imageY * imageWidth + imageX] : key;
        if (color !== key) this.#dot(x + column, y + row, color);
      }
    }
  }
}
