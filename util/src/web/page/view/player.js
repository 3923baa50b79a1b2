// The page that plays a recording.

import { find, get, keepKeysFor, listFacts, recall, remember, say } from "../shared/dom.js";
import { clock, counted, ending, number } from "../shared/format.js";
import { drawPlot, plot } from "../shared/plot.js";
import { showKeys, showName } from "../shared/screen.js";
import { showMoment } from "./moment.js";
import { keptList } from "./visited-list.js";

/** A frame that takes longer than this is said to be on its way. */
const PATIENCE_MS = 250;

const scrubber = find("scrubber", HTMLInputElement);
const speedMenu = find("speed", HTMLSelectElement);
const targetBox = find("target", HTMLInputElement);

const address = `recordings/${encodeURIComponent(recall("id"))}`;
/** @type {import("../shared/types.d.ts").Outline} */
const { facts, viewport, millis, scores, keys, landmarkGap } = await get(address).finally(() => say("banner", ""));
const last = millis.length - 1;
const movePlayhead = drawPlot(scores, last);
const lightKeys = showKeys(keys);

let [wanted, shown] = [0, -1];
let [isFetching, isPlaying, isDragging] = [false, false, false];
/** While playing, the game time that is due, and the real time at which it was. */
let [gameTime, realTime] = [0, 0];
let pendingAddress = 0;

/** @param {number} step */
function want(step) {
  wanted = Math.max(0, Math.min(last, Math.round(step)));
  scrubber.valueAsNumber = wanted;
  movePlayhead(wanted);
  // Browsers refuse to change the address many times a second.
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => remember({ step: String(wanted || "") }), 300);
  if (!isFetching) fetchWanted();
}

/** One request at a time, always for the latest wish, so that dragging builds no queue. */
async function fetchWanted() {
  isFetching = true;
  try {
    while (shown !== wanted) {
      const step = wanted;
      const isQuiet = find("banner", HTMLElement).hidden;
      const slow = setTimeout(() => isQuiet && say("banner", "Starting the game, to draw this frame…"), PATIENCE_MS);
      /** @type {import("../shared/types.d.ts").Moment} */
      const moment = await get(`${address}/${step}`).finally(() => clearTimeout(slow));
      await showMoment(moment, viewport);
      // A key that was tapped within the step is not held after it.
      const pressed = moment.events
        .filter((event) => event.startsWith("+"))
        .map((event) => event.slice(1).split(" ")[0]);
      lightKeys([...moment.held.keys, ...pressed]);
      shown = moment.frame.reached === undefined ? step : -1;
      document.body.dataset.step = String(shown);
      if (moment.frame.error) setPlaying(false);
    }
  } finally {
    isFetching = false;
    if (shown !== wanted) setPlaying(false);
  }
}

/** @param {number} step */
function goTo(step) {
  want(step);
  gameTime = millis[wanted];
}

/** @param {number} step */
function stopAt(step) {
  setPlaying(false);
  goTo(step);
}

/** @param {boolean} shouldPlay */
function setPlaying(shouldPlay) {
  if (shouldPlay && wanted === last) goTo(0);
  [isPlaying, realTime] = [shouldPlay, performance.now()];
  say("pause", isPlaying ? "Pause" : "Play");
}

/** It skips steps to keep the pace, but waits for a frame that is long in coming. */
function advance() {
  requestAnimationFrame(advance);
  if (!isPlaying || isDragging || shown !== wanted) return;
  const now = performance.now();
  gameTime += Math.min(now - realTime, 250) * Number(speedMenu.value);
  realTime = now;
  let step = wanted;
  while (step < last && millis[step + 1] <= gameTime) step++;
  if (step !== wanted) want(step);
  if (step === last) setPlaying(false);
}

/**
 * A pointer lands on steps whose frames are kept once they have been drawn.
 * @param {number} step
 */
function dragTo(step) {
  goTo(step >= last ? step : Math.round(step / landmarkGap) * landmarkGap);
}

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  " ": () => setPlaying(!isPlaying),
  ArrowLeft: () => stopAt(wanted - 1),
  ArrowRight: () => stopAt(wanted + 1),
  Home: () => stopAt(0),
  End: () => stopAt(last),
  n: () => stopAt(scores.find(([step]) => step > wanted)?.[0] ?? wanted),
  p: () => stopAt(scores.findLast(([step]) => step < wanted)?.[0] ?? wanted),
};

showName(facts.game ?? "A recording without a seed");
listFacts("facts", [
  ["Return", number(facts.reward)],
  ["Length", `${counted(facts.steps, "step")}, ${clock(facts.seconds)}`],
  ["Ending", ending(facts)],
  ["Damage", facts.damage],
  ["Seed", facts.seed],
  [
    "Frames",
    `${facts.inputs_only ? "drawn on demand" : number(facts.frames)}${facts.size ? `, ${facts.size.join("×")}` : ""}`,
  ],
  ["Options", Object.keys(facts.options ?? {}).length ? JSON.stringify(facts.options) : null],
  ["Browser", facts.browser],
  ["Folder", facts.path],
]);
scrubber.max = targetBox.max = String(last);

const { query, ids } = keptList();
find("list", HTMLAnchorElement).search = query;
for (const [name, offset] of Object.entries({ previous: -1, next: 1 })) {
  const id = ids.includes(recall("id")) && ids[ids.indexOf(recall("id")) + offset];
  Object.assign(find(name, HTMLAnchorElement), { hidden: !id, href: `player.html?id=${id}` });
}
keepKeysFor(scrubber, ".toolbar button, .toolbar select");

find("pause", HTMLElement).onclick = SHORTCUTS[" "];
find("back", HTMLElement).onclick = SHORTCUTS.ArrowLeft;
find("forward", HTMLElement).onclick = SHORTCUTS.ArrowRight;
find("jump", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  stopAt(targetBox.valueAsNumber);
  scrubber.focus();
};
scrubber.oninput = () => (isDragging ? dragTo : goTo)(scrubber.valueAsNumber);
scrubber.onpointerdown = () => {
  isDragging = true;
};
plot.onpointerdown = plot.onpointermove = (event) => {
  if (event.type === "pointerdown") {
    isDragging = true;
    plot.setPointerCapture(event.pointerId);
  }
  const { left, width } = plot.getBoundingClientRect();
  if (plot.hasPointerCapture(event.pointerId)) dragTo(((event.clientX - left) / width) * last);
};
window.onpointerup = window.onpointercancel = () => {
  isDragging = false;
};
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isControlsOwn =
    target === targetBox || target === speedMenu || (key === " " && target instanceof HTMLButtonElement);
  const shortcut = SHORTCUTS[key.length === 1 ? key.toLowerCase() : key];
  if (!shortcut || isControlsOwn || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  shortcut();
});

goTo(Number.parseInt(recall("step"), 10) || 0);
advance();
