// The page on which a person plays.

import { complain, find, get, keepKeysFor, listFacts, recall, remember, SERVER_GONE, say } from "../shared/dom.js";
import { clock, number } from "../shared/format.js";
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
  over: "Alt+R plays it again, and Alt+N with a new seed.",
  failed: "Stopped. Alt+R tries again.",
  lost: "Stopped.",
};
const SLOW_MOTION = "0.25";
const INSPECT_MS = 500;

const stage = find("stage", HTMLElement);
const pauseButton = find("pause", HTMLButtonElement);
const stepButton = find("step", HTMLButtonElement);
const speedMenu = find("speed", HTMLSelectElement);
const rateMenu = find("rate", HTMLSelectElement);
const seedBox = find("seed", HTMLInputElement);
const inspector = find("inside", HTMLDetailsElement);

const game = await load(recall("name"));
const connection = new Connection(() => episode.lose());
const episode = new Episode(game, connection, { showReply, showPhase, showPace });
/** @type {SearchPanel | undefined} */
let panel;
/** @type {number | null} */
let secondsInAll = null;
/** How the episode has ended, if it has. */
let outcome = "";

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
async function showReply({ frame, tally, reward, timeLimit, seed, recording, saved, inspects, warnings }) {
  await showFrame(frame);
  showTally(tally);
  if (tally.steps === 0) secondsInAll = timeLimit;
  find("countdown", HTMLElement).hidden = secondsInAll === null;
  say("left", clock(Math.max(0, (secondsInAll ?? 0) - tally.seconds)));
  outcome = describeEnd(tally, reward);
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
 * A game does not say who has won. One whose only reward comes with its end has judged the player by it.
 * @param {import("../shared/types.d.ts").Tally} tally
 * @param {number} lastReward
 */
function describeEnd({ score, truncated }, lastReward) {
  const isJudged = lastReward !== 0 && lastReward === score;
  const verdict = truncated ? "Out of time" : isJudged ? (score > 0 ? "Won" : "Lost") : "Game over";
  return `${verdict}, with a score of ${number(score)}.`;
}

/**
 * @param {import("./episode.js").Phase} phase
 * @param {unknown} [error]
 */
function showPhase(phase, error) {
  document.body.dataset.phase = phase;
  say("banner", phase === "over" ? `${outcome} ${BANNERS.over}` : BANNERS[phase]);
  say("pause", phase === "playing" ? "Pause" : "Play");
  pauseButton.disabled = stepButton.disabled = !episode.isLive;
  // The library's advice is for programs.
  complain(error instanceof Error ? error.message.replaceAll("call `reset`", "press Alt+R") : "");
  if (phase === "failed") say("saved", "");
  if (phase !== "lost") return;
  say("recording", "");
  complain(SERVER_GONE);
  for (const button of document.querySelectorAll("button")) button.disabled = true;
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
  if (!speedMenu.value) speedMenu.value = "1";
  [episode.speed, episode.playsOut] = [Number(speedMenu.value) || 0, speedMenu.value !== "held"];
  remember({ speed: speedMenu.value === "1" ? "" : speedMenu.value });
  if (episode.phase === "playing") episode.play();
}

/** @param {string} rate */
function setRate(rate) {
  rateMenu.value = rate;
  if (!rateMenu.value) rateMenu.selectedIndex = 0;
  episode.rate = Number(rateMenu.value);
  remember({ rate: rateMenu.selectedIndex === 0 ? "" : rateMenu.value });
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
    (pauseButton.disabled ? seedBox : pauseButton).focus();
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
stepButton.onclick = SHORTCUTS.KeyS;
find("reseed", HTMLElement).onclick = SHORTCUTS.KeyN;
find("restart", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  restart(seedBox.value);
};
speedMenu.onchange = () => setSpeed(speedMenu.value);
rateMenu.onchange = () => setRate(rateMenu.value);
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
keepKeysFor(stage, ".toolbar button, .toolbar select, summary");
addEventListener("blur", () => episode.pause());

setSpeed(recall("speed"));
setRate(recall("rate"));
seedBox.value = recall("seed");
restart(seedBox.value);
inspectWhileOpen();
