// The look that the games share.

/** @typedef {CanvasRenderingContext2D} Pen */

export const NIGHT = "#141a26";
export const PANEL = "#222b3d";
export const SLATE = "#3a465e";
export const MUTED = "#93a1bb";
export const LIGHT = "#f1f4fa";
export const GOLD = "#ffc94d";
export const GREEN = "#4fd69c";
export const RED = "#ff6b6b";
export const BLUE = "#54a8ff";
export const HEADER_HEIGHT = 28;

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {[x: number, y: number, width: number, height: number]} place
 * @param {number} radius
 */
export function box(pen, colour, place, radius = 0) {
  pen.fillStyle = colour;
  if (radius === 0) return pen.fillRect(...place);
  pen.beginPath();
  pen.roundRect(...place, radius);
  pen.fill();
}

/** @type {(pen: Pen, colour: string, x: number, y: number, radius: number) => void} */
export const disc = (pen, colour, x, y, radius) => {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
};

/** @type {(pen: Pen, colour: string, corners: number[][]) => void} */
export const polygon = (pen, colour, corners) => {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.fill();
};

/** @type {(pen: Pen, colour: string, text: string, x: number, y: number, size: number, align?: CanvasTextAlign) => void} */
export const label = (pen, colour, text, x, y, size, align = "center") => {
  Object.assign(pen, { fillStyle: colour, font: `bold ${size}px "DejaVu Sans", sans-serif`, textAlign: align });
  pen.fillText(text, x, y + size * 0.36);
};

/**
 * A message on the left, and a count on the right.
 * @param {Pen} pen
 * @param {number} width
 * @param {[colour: string, text: string]} message
 * @param {string} count
 */
export function header(pen, width, [colour, text], count) {
  box(pen, PANEL, [0, 0, width, HEADER_HEIGHT]);
  label(pen, colour, text, 10, HEADER_HEIGHT / 2, 12, "left");
  label(pen, MUTED, count, width - 10, HEADER_HEIGHT / 2, 12, "right");
}
