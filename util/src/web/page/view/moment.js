// Shows one step of a recording: its frame, its reward, and what was held.

import { find, listFacts, say } from "../shared/dom.js";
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
  listFacts("now", [
    ["Reward", number(reward)],
    ["Held", held.keys.join(", ") || "no key"],
    ["Pointer", held.pointer ? held.pointer.map(number).join(" ") + buttons : "unused"],
    ["Events", events.join(", ") || "none"],
  ]);

  const marker = find("pointer", HTMLElement);
  marker.hidden = !held.pointer;
  if (!held.pointer) return;
  const [width, height] = viewport ?? [canvas.width, canvas.height];
  marker.style.left = `${(100 * held.pointer[0]) / width}%`;
  marker.style.top = `${(100 * held.pointer[1]) / height}%`;
  // A click within one step leaves nothing held.
  marker.classList.toggle("pressed", Boolean(buttons) || events.some((event) => /^\+(left|middle|right) /.test(event)));
}
