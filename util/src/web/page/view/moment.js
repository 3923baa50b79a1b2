// Shows one step of a recording: its frame, its reward, and what was held.

import { find, listFacts, make, say } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { canvas, showFrame, showTally } from "../shared/screen.js";

/**
 * @param {import("../shared/types.d.ts").Moment} moment
 * @param {[number, number] | null} viewport What the pointer's place is measured in, if not the frame.
 */
export async function showMoment({ tally, reward, events, held, frame }, viewport) {
  if (frame.url) await showFrame(frame.url);
  // The picture is then another step's, and must not pass for this one's.
  else canvas.classList.add("stale");
  say(
    "banner",
    frame.reached === undefined
      ? ""
      : `Playing the inputs again: step ${number(frame.reached)} of ${number(tally.steps)}…`,
  );
  say("problem", frame.error ?? "");
  say("notes", frame.notes?.join(" ") ?? "");
  showTally(tally);
  const buttons = held.buttons.map((button) => `, ${button.toLowerCase()} button down`).join("");
  const fingers = Object.entries(held.fingers ?? {});
  const pad = [
    ...(held.pad_buttons ?? []).map((index) => `button ${index}`),
    ...Object.entries(held.axes ?? {}).map(([index, tilt]) => `axis ${index} at ${number(tilt)}`),
  ];
  /** @type {[string, string][]} */
  const devices = [
    ["Fingers", fingers.map(([id, place]) => `${id} at ${place.map(number).join(" ")}`).join(", ")],
    ["Gamepad", pad.join(", ")],
  ];
  listFacts("now", [
    ["Reward", number(reward)],
    ["Held", held.keys.join(", ") || "no key"],
    ["Pointer", held.pointer ? held.pointer.map(number).join(" ") + buttons : "unused"],
    ...devices.filter(([, text]) => text),
    ["Events", events.join(", ") || "none"],
  ]);

  const [width, height] = viewport ?? [canvas.width, canvas.height];
  /** @type {(marker: HTMLElement, place: number[]) => HTMLElement} */
  const put = (marker, [x, y]) => {
    Object.assign(marker.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
    return marker;
  };
  // A tap or a click within one step leaves nothing held.
  const landings = events.filter((event) => event.startsWith("+touch ")).map((event) => event.split(" ").slice(1));
  const touched = new Map([
    ...landings.map(([id, ...place]) => /** @type {const} */ ([id, place.map(Number)])),
    ...fingers,
  ]);
  const fingerMarkers = Array.from(touched.values(), (place) => put(make("div", { class: "pointer pressed" }), place));
  find("fingers", HTMLElement).replaceChildren(...fingerMarkers);

  const marker = find("pointer", HTMLElement);
  marker.hidden = !held.pointer;
  if (held.pointer) put(marker, held.pointer);
  marker.classList.toggle("pressed", Boolean(buttons) || events.some((event) => /^\+(left|middle|right) /.test(event)));
}
