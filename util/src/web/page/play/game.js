// The page on which a person plays.

import { complain, find, get, listFacts, recall, remember, say } from "../shared/dom.js";
import { showFrame, showKeys, showName, showTally } from "../shared/screen.js";
import { Connection } from "./connection.js";
import { connect } from "./controller.js";
import { connectDevices, describeDevices } from "./devices.js";
import { Episode } from "./episode.js";
import { SearchPanel } from "./search-panel.js";

/** @type {Record<import("./episode.js").Phase, string>} */
const BANNERS = {
  loading: "Loading… A game is downloaded the first time that it is played.",
  ready: "Press one of the game's keys, or click it, to start.",
  playing: "",
  paused: "Paused. Alt+P goes on, and Alt+S plays one step.",
  over: "The episode is over. Alt+R plays it again, and Alt+N with a new seed.",
  failed: "Stopped. Alt+R tries again.",
};
const SLOW_MOTION = "0.25";
const INSPECT_MS = 500;

const stage = find("stage", HTMLElement);
const pauseButton = find("pause", HTMLButtonElement);
const speedMenu = find("speed", HTMLSelectElement);
const rateMenu = find("rate", HTMLSelectElement);
const seedBox = find("seed", HTMLInputElement);
const inspector = find("inside", HTMLDetailsElement);

const game = await load(recall("name"));
const connection = new Connection();
const episode = new Episode(game, connection, { showReply, showPhase, showPace });
/** @type {SearchPanel | undefined} */
let panel;

/** @param {string} name */
async function load(name) {
  /** @type {import("../shared/types.d.ts").Game[]} */
  const games = await get("games");
  const found = games.find((each) => each.name === name);
  if (found) return found;
  say("banner", "");
  throw new Error(`There is no game named ${JSON.stringify(name)}.`);
}

/** @param {import("../shared/types.d.ts").StepReply} reply */
async function showReply({ frame, tally, seed, recording, saved, inspects, warnings }) {
  await showFrame(frame);
  showTally(tally);
  say("recording", recording ? "Recording" : "");
  say("saved", saved ? `Saved ${saved}` : "");
  if (inspects) panel ??= new SearchPanel(episode, connection, () => restart(seedBox.value));
  panel?.plot(tally);
  if (tally.steps > 0) return;
  say("warnings", warnings.join(" "));
  seedBox.value = seed;
  remember({ seed });
}

/**
 * @param {import("./episode.js").Phase} phase
 * @param {unknown} [error]
 */
function showPhase(phase, error) {
  document.body.dataset.phase = phase;
  say("banner", BANNERS[phase]);
  say("pause", phase === "playing" ? "Pause" : "Play");
  complain(error ?? "");
}

/** @param {number} share */
function showPace(share) {
  say("lag", share < 0.9 ? `This machine runs the game at ${Math.round(share * 100)}% of the chosen speed.` : "");
}

function togglePause() {
  if (episode.phase === "playing") return episode.pause();
  stage.focus();
  episode.play();
}

/** @param {string} seed */
function restart(seed) {
  // A slip of the finger must not end the episode.
  if (!/^\s*\d*\s*$/.test(seed) || BigInt(seed) >> 64n) {
    if (episode.phase === "loading") say("banner", BANNERS.failed);
    return complain(`The seed ${JSON.stringify(seed)} is not a whole number from 0 to ${2n ** 64n - 1n}.`);
  }
  stage.focus();
  episode.restart(seed);
}

/** @param {string} speed */
function setSpeed(speed) {
  speedMenu.value = speed;
  episode.speed = Number(speed);
  if (episode.phase === "playing") episode.play();
}

/** @type {Record<string, () => void>} With Alt, since a game may take any key alone. */
const SHORTCUTS = {
  KeyP: togglePause,
  KeyS: () => episode.stepOnce(),
  KeyM: () => setSpeed(speedMenu.value === SLOW_MOTION ? "1" : SLOW_MOTION),
  KeyR: () => restart(seedBox.value),
  KeyN: () => restart(""),
  KeyQ: () => {
    episode.pause();
    pauseButton.focus();
  },
};

async function inspectWhileOpen() {
  if (inspector.open && episode.phase !== "loading") {
    const { log, state } = await connection.inspect().catch(() => ({ log: [], state: null }));
    say("log", log.join("\n") || "The log is empty.");
    say("state", state === null ? "" : JSON.stringify(state, null, 1));
  }
  if (episode.phase !== "loading") await panel?.refresh();
  setTimeout(inspectWhileOpen, INSPECT_MS);
}

showName(game.name);
say("description", game.description);
say("controls", [game.controls, ...describeDevices(game)].join(" "));
listFacts("facts", [
  ["Reward", game.reward],
  ["Ending", game.ending],
  ["Author", game.author],
  ["Licence", game.license],
]);
rateMenu.add(new Option(`${game.step_rate}/s, as agents`, String(game.step_rate)));
if (game.frame_rate > game.step_rate) rateMenu.add(new Option(`${game.frame_rate}/s, smooth`, String(game.frame_rate)));
connect(stage, game, episode, showKeys(game.keys));
connectDevices(stage, game, episode);

pauseButton.onclick = togglePause;
find("step", HTMLElement).onclick = SHORTCUTS.KeyS;
find("reseed", HTMLElement).onclick = SHORTCUTS.KeyN;
find("restart", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  restart(seedBox.value);
};
speedMenu.onchange = () => setSpeed(speedMenu.value);
rateMenu.onchange = () => {
  episode.rate = Number(rateMenu.value);
};
addEventListener(
  "keydown",
  (event) => {
    const shortcut = event.altKey && !event.ctrlKey && SHORTCUTS[event.code];
    if (!shortcut) return;
    event.preventDefault();
    if (!event.repeat || event.code === "KeyS") shortcut();
  },
  { capture: true },
);
for (const control of [speedMenu, rateMenu, find("step", HTMLElement)]) {
  // After a click, the next key is meant for the game. Someone who came by Tab stays.
  let wasClicked = false;
  control.onpointerdown = control.onkeydown = (/** @type {Event} */ event) => {
    wasClicked = event.type === "pointerdown";
  };
  control.addEventListener(
    control instanceof HTMLSelectElement ? "change" : "click",
    () => wasClicked && stage.focus(),
  );
}
addEventListener("blur", () => episode.pause());

restart(recall("seed"));
inspectWhileOpen();
