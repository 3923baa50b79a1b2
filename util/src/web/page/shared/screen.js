// What playing and watching both show: the frame, the figures, and the keys.

import { find, make, say } from "./dom.js";
import { clock, number } from "./format.js";

/** @type {Record<string, string>} */
const KEY_LABELS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

export const canvas = find("frame", HTMLCanvasElement);

/** @param {string} url */
export async function showFrame(url) {
  const image = make("img", { src: url });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.parentElement?.style.setProperty("--aspect", String(width / height));
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  // Square pixels look uneven unless they are large.
  canvas.className = canvas.clientWidth * devicePixelRatio >= 2 * width ? "blocky" : "";
}

/** @param {import("./types.d.ts").Tally} tally */
export function showTally({ score, seconds, steps }) {
  say("score", number(score));
  say("time", clock(seconds));
  say("steps", number(steps));
}

/**
 * Draws a cap for each key, and returns the function that lights those that are held.
 * @param {string[]} codes
 */
export function showKeys(codes) {
  const caps = codes.map((code) => make("kbd", { title: code }, KEY_LABELS[code] ?? code.replace(/^(Key|Digit)/, "")));
  find("keys", HTMLElement).replaceChildren(...caps.map((cap) => make("li", {}, cap)));
  return (/** @type {string[]} */ held) => {
    for (const cap of caps) cap.classList.toggle("held", held.includes(cap.title));
  };
}

/** @param {string} name */
export function showName(name) {
  say("name", name);
  document.title = `${name} · μniverse`;
}
