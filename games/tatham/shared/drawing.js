// The drawing calls of `front-end.c`, on the page's canvas. Most get a handle first, which is not used.

export const STATUS_HEIGHT = 16;
const VERTICAL_CENTRE = 0x100;
/** @type {CanvasTextAlign[]} */
const ALIGNMENTS = ["left", "center", "right"];
const FONTS = ["monospace", "sans-serif"];

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
Object.assign(canvas, { width: innerWidth, height: innerHeight });
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** Where the board lies on the canvas, and its colours. It is replaced as a whole, so it can be saved as it is. */
export const board = { layout: { left: 0, top: 0, colours: [""] } };

/** @type {(fill: number, outline: number) => void} A colour of -1 is none. */
function paintPath(fill, outline, lineWidth = 1) {
  const { colours } = board.layout;
  if (fill >= 0) Object.assign(pen, { fillStyle: colours[fill] }).fill();
  Object.assign(pen, { strokeStyle: colours[outline], lineWidth, lineCap: "square", lineJoin: "round" }).stroke();
}

/** @param {number[]} points x and y in turn. A line of one pixel runs through the middles of pixels. */
function trace(points, offset = 0.5) {
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at] + offset, points[at + 1] + offset);
}

/**
 * @param {() => ArrayBuffer} buffer the module's memory
 * @param {(address: number) => string} textAt
 * @returns {Record<string, (...values: number[]) => void>}
 */
export const drawingCalls = (buffer, textAt) => ({
  prepare(width, height, address, count) {
    const levels = new Float32Array(buffer(), address, 3 * count).map((level) => Math.round(255 * level));
    const colours = Array.from({ length: count }, (_, at) => `rgb(${levels.subarray(3 * at, 3 * at + 3).join(" ")})`);
    const [left, top] = [(canvas.width - width) >> 1, (canvas.height - STATUS_HEIGHT - height) >> 1];
    board.layout = { left, top, colours };
    Object.assign(pen, { fillStyle: colours[0] }).fillRect(0, 0, canvas.width, canvas.height);
    pen.translate(left, top);
  },
  text(_, x, y, font, size, align, colour, address) {
    pen.font = `${size}px ${FONTS[font]}`;
    pen.textAlign = ALIGNMENTS[align & 3];
    pen.fillStyle = board.layout.colours[colour];
    // A digit is about 0.73 of the font's size in height.
    pen.fillText(textAt(address), x, align & VERTICAL_CENTRE ? y + Math.round(0.365 * size) : y);
  },
  rectangle(_, x, y, width, height, colour) {
    pen.fillStyle = board.layout.colours[colour];
    pen.fillRect(x, y, width, height);
  },
  line(_, x1, y1, x2, y2, colour) {
    trace([x1, y1, x2, y2]);
    paintPath(-1, colour);
  },
  thickLine(_, thickness, x1, y1, x2, y2, colour) {
    trace([x1, y1, x2, y2], 0);
    Object.assign(pen, { strokeStyle: board.layout.colours[colour], lineWidth: thickness, lineCap: "butt" }).stroke();
  },
  polygon(_, address, count, fill, outline) {
    trace([...new Int32Array(buffer(), address, 2 * count)]);
    pen.closePath();
    paintPath(fill, outline);
  },
  circle(_, x, y, radius, fill, outline) {
    pen.beginPath();
    pen.arc(x + 0.5, y + 0.5, Math.max(radius, 0), 0, 2 * Math.PI);
    paintPath(fill, outline);
  },
  clip(_, x, y, width, height) {
    // A new clip replaces the one before, and restoring with nothing saved does nothing.
    pen.restore();
    pen.save();
    pen.beginPath();
    pen.rect(x, y, width, height);
    pen.clip();
  },
  unclip: () => pen.restore(),
  status(address) {
    const { left, top, colours } = board.layout;
    const y = canvas.height - STATUS_HEIGHT - top;
    Object.assign(pen, { fillStyle: colours[0] }).fillRect(-left, y, canvas.width, STATUS_HEIGHT);
    Object.assign(pen, { fillStyle: "black", font: "11px sans-serif", textAlign: "left" });
    pen.fillText(textAt(address), 4 - left, y + 12, canvas.width - 8);
  },
  readPixels(address, x, y, width, height) {
    const { left, top } = board.layout;
    new Uint8Array(buffer()).set(pen.getImageData(left + x, top + y, width, height).data, address);
  },
  writePixels(address, x, y, width, height) {
    const pixels = new Uint8ClampedArray(buffer(), address, 4 * width * height);
    pen.putImageData(new ImageData(pixels, width), board.layout.left + x, board.layout.top + y);
  },
});
