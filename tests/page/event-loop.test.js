import assert from "node:assert/strict";
import { test } from "node:test";
import { makeLoop, millisOf, nextNodeTask } from "./helpers.js";

test("a task's promise callbacks run before the next task", async () => {
  const { loop, clock } = makeLoop();
  const seen = [];
  clock.after(1, async () => {
    for (let hops = 0; hops < 20; hops++) await null;
    seen.push("promise");
  });
  clock.after(1, () => seen.push("task"));
  await loop.advanceTo(3000);
  assert.deepEqual(seen, ["promise", "task"]);
});

test("an exception is reported, and later tasks run", async () => {
  const { loop, clock, uncaught } = makeLoop();
  const error = new RangeError();
  clock.after(1, () => {
    throw error;
  });
  clock.after(2, () => uncaught.push("went on"));
  await loop.advanceTo(6000);
  assert.deepEqual(uncaught, [error, "went on"]);
});

test("background work takes no game time, and its results come in the order asked for", async () => {
  const { loop, clock } = makeLoop();
  const seen = [];
  const note = (name) => seen.push(`${name}@${millisOf(clock)}`);
  clock.after(1, () => {
    loop.deferToClock("slow work", new Promise((resolve) => setTimeout(resolve, 20, "slow"))).then(note);
    loop.deferToClock("", Promise.reject("failed")).catch(note);
    loop.deferToClock("", Promise.resolve("quick")).then(note);
  });
  clock.after(2, () => note("later"));
  await loop.advanceTo(6000);
  assert.deepEqual(seen, ["slow@1", "failed@1", "quick@1", "later@2"]);
});

test("a source is polled until it is idle, and delivers before awaited work", async () => {
  const { loop } = makeLoop();
  const seen = [];
  const results = [];
  let left = 3;
  loop.addSource({
    pending: () => (left > 0 ? { what: "", arrival: nextNodeTask().then(() => results.push(left--)) } : null),
    deliveries: () => results.splice(0).map((result) => () => seen.push(result)),
  });
  loop.waitFor("", Promise.resolve([() => seen.push("awaited")]));
  await loop.catchUp();
  assert.deepEqual(seen, [3, 2, 1, "awaited"]);
});

test("catching up follows a chain of background work, and moves no time", async () => {
  const { loop, clock, uncaught } = makeLoop();
  let count = 0;
  clock.after(0, async () => {
    while (count < 3)
      count = await loop.deferToClock(
        "",
        nextNodeTask().then(() => count + 1),
      );
  });
  clock.after(1, assert.fail);
  await loop.catchUp();
  assert.deepEqual([count, clock.now, uncaught], [3, 0, []]);
});

test("the loop names the work that it waits for, while it waits", async () => {
  const { loop } = makeLoop();
  let resolve;
  const promise = new Promise((finish) => {
    resolve = finish;
  });
  loop.waitFor("the level", promise);
  const settled = loop.settle();
  while (loop.waitingFor !== "the level") await nextNodeTask();
  resolve([]);
  await settled;
  assert.equal(loop.waitingFor, "");
});
