// Seeded random schedules. A failure names its seed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../src/page/clock/clock.js";
import { FrameQueue } from "../../src/page/clock/frame-queue.js";
import { makeTimers } from "../../src/page/clock/timeouts.js";
import { makeRandom } from "../../src/page/support/random-generator.js";
import { advanceTicks } from "./helpers.js";

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);
const TOTAL_TICKS = 1_500_000;

/** Returns a function that draws an integer below its argument. */
function drawFrom(seed) {
  const nextWord = makeRandom([0x9e3779b9, seed, 0xb7e15162, 1]);
  for (let count = 0; count < 12; count++) nextWord();
  return (bound) => nextWord() % bound;
}

/** What runs, and when, in a page whose callbacks start and cancel timers and frame requests at random. */
function traceRandomPage(seed, nextStepTicks) {
  const draw = drawFrom(seed);
  const clock = new Clock();
  clock.frameRate = [7, 30, 60, 144][draw(4)];
  const frames = new FrameQueue(clock);
  const timers = makeTimers({}, clock);
  const trace = [];
  let started = 0;
  const start = () => {
    if (started === 200) return;
    const name = started++;
    const callback = () => {
      trace.push([name, clock.now]);
      for (let left = draw(3); left > 0; left--) start();
      if (draw(3) === 0) timers.clearTimeout(draw(started));
    };
    const kind = draw(5);
    if (kind === 0) frames.add(callback);
    else (kind === 1 ? timers.setInterval : timers.setTimeout)(callback, draw(2) * draw(100));
  };
  while (started < 20) start();
  while (clock.now < TOTAL_TICKS) advanceTicks(clock, Math.min(nextStepTicks(), TOTAL_TICKS - clock.now));
  return trace;
}

test("one long advance equals many short ones", () => {
  for (const seed of SEEDS) {
    const draw = drawFrom(-seed);
    const whole = traceRandomPage(seed, () => TOTAL_TICKS);
    const inPieces = traceRandomPage(seed, () => (draw(2) ? draw(20_000) : 3000 * draw(5)));
    assert.ok(whole.length > 50, `seed ${seed} ran too little`);
    assert.deepEqual(inPieces, whole, `seed ${seed}`);
  }
});

test("the queue's order is that of a stable sort, whatever is cancelled", () => {
  for (const seed of SEEDS) {
    const draw = drawFrom(seed);
    const clock = new Clock();
    const [live, ran] = [[], []];
    for (let name = 0; name < 200; name++) {
      const millis = draw(30);
      live.push({ name, millis, task: clock.after(millis, () => ran.push(name)) });
      if (draw(3) === 0) clock.cancel(live.splice(draw(live.length), 1)[0].task);
    }
    advanceTicks(clock, TOTAL_TICKS);
    const sorted = live.sort((a, b) => a.millis - b.millis).map(({ name }) => name);
    assert.deepEqual(ran, sorted, `seed ${seed}`);
  }
});
