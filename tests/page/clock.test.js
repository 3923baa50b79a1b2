import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../src/page/clock/clock.js";
import { FrameQueue } from "../../src/page/clock/frame-queue.js";
import { advance, advanceTicks, millisOf } from "./helpers.js";

/** A clock, and the ticks at which its frames have run. */
function clockWithFrames(frameRate) {
  const clock = new Clock();
  const frames = [];
  clock.frameRate = frameRate;
  clock.onFrame(() => [() => frames.push(clock.now)]);
  return { clock, frames };
}

test("tasks run by deadline, and ties in the order they were added", () => {
  const clock = new Clock();
  const seen = [];
  for (const [name, millis] of Object.entries({ a: 20, b: 10, c: 20, d: 0, e: 10, f: -5 })) {
    clock.after(millis, () => seen.push(`${name}@${millisOf(clock)}`));
  }
  advance(clock, 50);
  assert.deepEqual(seen, ["d@0", "f@0", "b@10", "e@10", "a@20", "c@20"]);
  assert.equal(millisOf(clock), 50);
});

test("a task is due exactly at its tick, and time never goes back", () => {
  const clock = new Clock();
  const run = () => {};
  clock.after(1000 / 60, run);
  assert.equal(clock.nextDeadline, 50_000);
  assert.equal(clock.next(49_999), null);
  assert.equal(clock.next(50_000), run);
  assert.equal(clock.next(10), null);
  assert.deepEqual([clock.now, clock.nextDeadline], [50_000, Infinity]);
});

test("cancelling a task that has run, or twice, touches no other", () => {
  const clock = new Clock();
  const seen = [];
  const tasks = [1, 2, 3, 4].map((millis) => clock.after(millis, () => seen.push(millis)));
  advance(clock, 1);
  for (const task of [tasks[0], tasks[2], tasks[2], undefined]) clock.cancel(task);
  advance(clock, 10);
  assert.deepEqual(seen, [1, 2, 4]);
});

test("an endless chain of tasks without delay lets time move", () => {
  const clock = new Clock();
  const times = [];
  const again = () => clock.after(0, () => times.push(millisOf(clock)) && again());
  again();
  advance(clock, 3);
  assert.deepEqual(times, [...Array(1000).fill(0), 1, 2, 3]);
});

test("a busy wait sees time move, and later readings never go back", () => {
  const clock = new Clock();
  let reads = 1;
  while (clock.read() < 5) reads++;
  assert.deepEqual([reads, clock.now], [100_500, 0]);
  advance(clock, 2);
  assert.equal(clock.read(), 5);
  advance(clock, 4);
  assert.equal(clock.read(), 6);
});

test("a stopped clock runs nothing", () => {
  const { clock, frames } = clockWithFrames(60);
  clock.after(1, assert.fail);
  clock.stop();
  advance(clock, 100);
  assert.deepEqual([frames, clock.nextDeadline], [[], Infinity]);
});

test("frames do not drift in an hour, even at a rate that does not divide a second's ticks", () => {
  for (const [rate, first] of [
    [60, [50_000, 100_000, 150_000]],
    [7, [428_571, 857_143, 1_285_714]],
  ]) {
    const { clock, frames } = clockWithFrames(rate);
    advance(clock, 3_600_000);
    assert.deepEqual([frames.slice(0, 3), frames.length, frames.at(-1)], [first, rate * 3600, 10_800_000_000]);
  }
});

test("a new frame rate counts from the change, and 0 gives no frames", () => {
  const { clock, frames } = clockWithFrames(0);
  advanceTicks(clock, 1_000_000);
  clock.frameRate = 100;
  advanceTicks(clock, 40_000);
  clock.frameRate = 100;
  advanceTicks(clock, 25_000);
  clock.frameRate = 50;
  advanceTicks(clock, 60_000);
  assert.deepEqual(frames, [1_030_000, 1_060_000, 1_125_000]);
});

test("a frame follows the tasks due with it, and no task interrupts its phases", () => {
  const clock = new Clock();
  clock.frameRate = 100;
  const [animation, idle] = [new FrameQueue(clock), new FrameQueue(clock)];
  const seen = [];
  const note = (name) => () => seen.push(`${name}@${millisOf(clock)}`);
  animation.add(() => {
    note("first")();
    clock.after(0, note("task from frame"));
    animation.add(note("next frame"));
    idle.add(note("idle"));
    animation.cancel(cancelled);
  });
  const cancelled = animation.add(note("cancelled"));
  animation.add((time) => seen.push(time));
  clock.after(10, note("task"));
  advance(clock, 100);
  assert.deepEqual(seen, ["task@10", "first@10", 10, "idle@10", "task from frame@10", "next frame@20"]);
});
