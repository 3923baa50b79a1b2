import assert from "node:assert/strict";
import { test } from "node:test";
import { AdapterClock } from "../../src/page/adapter/adapter-clock.js";
import { makeLoop, millisOf } from "./helpers.js";

const WITH_GAME = { withGame: true, limitSeconds: 10 };
const WITHOUT_GAME = { withGame: false, limitSeconds: 10 };

function setUp() {
  const { loop, clock } = makeLoop();
  const adapter = new AdapterClock(loop);
  return { adapter, game: clock, times: () => ({ adapter: millisOf(adapter.clock), game: millisOf(clock) }) };
}

test("the game's clock runs beside a wait at the set speed, and only if asked", async () => {
  for (const [gameSpeed, options, game] of [
    [1, WITH_GAME, 100],
    [2.5, WITH_GAME, 250],
    [0, WITH_GAME, 0],
    [1, WITHOUT_GAME, 0],
  ]) {
    const { adapter, times } = setUp();
    adapter.gameSpeed = gameSpeed;
    await adapter.runUntil(adapter.wait(100), options);
    assert.deepEqual(times(), { adapter: 100, game });
  }
});

test("both clocks stop when the promise settles, and its outcome is passed on", async () => {
  const { adapter, game, times } = setUp();
  game.after(500, () => {});
  const result = new Promise((resolve) => game.after(30, () => resolve("ready")));
  assert.equal(await adapter.runUntil(result, WITH_GAME), "ready");
  const failure = adapter.wait(5).then(() => Promise.reject(new RangeError()));
  await assert.rejects(adapter.runUntil(failure, WITH_GAME), RangeError);
  assert.deepEqual(times(), { adapter: 35, game: 35 });
});

test("at the same moment, the game's tasks run first, then afterEach, then the adapter's", async () => {
  const { adapter, game } = setUp();
  const seen = [];
  const waited = adapter.wait(10).then(() => seen.push("adapter"));
  game.after(10, () => seen.push("game"));
  await adapter.runUntil(waited, { ...WITH_GAME, afterEach: async () => seen.push("afterEach") });
  assert.deepEqual(seen, ["game", "afterEach", "adapter"]);
});

test("polling ends at the first check that passes, or at its timeout", async () => {
  const { adapter, game, times } = setUp();
  const isLate = () => millisOf(game) >= 120;
  await adapter.runUntil(adapter.poll(isLate, 50, 1000), WITH_GAME);
  assert.deepEqual(times(), { adapter: 150, game: 150 });
  const never = () => false;
  await assert.rejects(adapter.runUntil(adapter.poll(never, 50, 200), WITH_GAME), {
    message: "waited 0.2 s of game time for () => false",
  });
  assert.deepEqual(times(), { adapter: 350, game: 350 });
});

test("a promise that cannot settle is an error, not a hang", async () => {
  const { adapter, game, times } = setUp();
  const never = new Promise(() => {});
  game.frameRate = 1;
  await assert.rejects(adapter.runUntil(never, WITHOUT_GAME), { message: /game time, which is standing still/ });
  await assert.rejects(adapter.runUntil(never, WITH_GAME), { message: /still pending after 10 s/ });
  assert.deepEqual(times(), { adapter: 10_000, game: 10_000 });
});
