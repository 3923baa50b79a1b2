/** @typedef {number[]} Region x, y, width and height */

const screenPen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
let latestScreen = { time: NaN, image: new ImageData(1, 1) };
// The page's canvases, as they are now.
export const screenImage = () => {
  if (latestScreen.time === performance.now()) return latestScreen.image;
  Object.assign(screenPen.canvas, { width: innerWidth, height: innerHeight });
  screenPen.imageSmoothingEnabled = false;
  screenPen.fillStyle = "#808080";
  screenPen.fillRect(0, 0, innerWidth, innerHeight);
  for (const canvas of document.querySelectorAll("canvas")) {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    if (canvas.width && canvas.height && canvas.checkVisibility({ visibilityProperty: true }))
      screenPen.drawImage(canvas, x, y, width, height);
  }
  latestScreen = { time: performance.now(), image: screenPen.getImageData(0, 0, innerWidth, innerHeight) };
  return latestScreen.image;
};
// Whether a pixel is near a colour.
/** @type {(image: ImageData, x: number, y: number, ink: number[]) => boolean} */
export const isInk = ({ data, width }, x, y, [red, green, blue]) => {
  const at = 4 * (y * width + x);
  return Math.abs(data[at] - red) + Math.abs(data[at + 1] - green) + Math.abs(data[at + 2] - blue) < 120;
};
