import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../src/page/clock/clock.js";
import { makeTimers } from "../../src/page/clock/timeouts.js";
import { advance, millisOf } from "./helpers.js";

function setUp() {
  const clock = new Clock();
  const realm = { Function, closed: false };
  const times = [];
  return {
    clock,
    realm,
    times,
    note: () => times.push(millisOf(clock)),
    ...makeTimers(realm, clock, ({ closed }) => closed),
  };
}

test("a delay becomes a 32-bit integer, and at least 0", () => {
  const { clock, setTimeout } = setUp();
  const delays = [undefined, -5, NaN, Infinity, 2 ** 31, 2.9, "7", 2 ** 32 + 3];
  const times = [];
  for (const [index, delay] of delays.entries()) setTimeout(() => times.push([index, millisOf(clock)]), delay);
  advance(clock, 10);
  assert.deepEqual(Object.values(Object.fromEntries(times)), [0, 0, 0, 0, 0, 2, 7, 3]);
});

test("a handler gets its arguments and the window, or is code", (context) => {
  const { clock, realm, setTimeout } = setUp();
  const handler = context.mock.fn();
  assert.deepEqual([setTimeout(handler, 1, "a", 2), setTimeout("globalThis.ranAsCode = true")], [1, 2]);
  advance(clock, 1);
  assert.deepEqual(handler.mock.calls[0].arguments, ["a", 2]);
  assert.equal(handler.mock.calls[0].this, realm);
  assert.equal(globalThis.ranAsCode, true);
});

test("timeouts nested more than five deep take at least 4 ms", () => {
  const { clock, times, note, setTimeout } = setUp();
  const again = () => setTimeout(() => note() && again());
  again();
  advance(clock, 12);
  assert.deepEqual(times, [0, 0, 0, 0, 0, 0, 4, 8, 12]);
  setTimeout(note);
  advance(clock, 0);
  assert.deepEqual(times.slice(9), [12], "a timeout set outside any timer is not nested");
});

test("an interval keeps its period, and a short one is clamped like nested timeouts", () => {
  for (const [period, expected] of [
    [5, [5, 10, 15]],
    [1, [1, 2, 3, 4, 5, 6, 10, 14]],
  ]) {
    const { clock, times, note, setInterval } = setUp();
    setInterval(note, period);
    advance(clock, 15);
    assert.deepEqual(times, expected);
  }
});

test("either clear function cancels either kind, even from its own handler", () => {
  const { clock, times, note, setTimeout, setInterval, clearTimeout, clearInterval } = setUp();
  clearInterval(setTimeout(assert.fail, 1));
  clearTimeout(String(setInterval(assert.fail, 1)));
  clearTimeout(undefined);
  const id = setInterval(() => note() === 2 && clearInterval(id), 10);
  advance(clock, 100);
  assert.deepEqual([times, clock.nextDeadline], [[10, 20], Infinity]);
});

test("an interval outlives an exception, but not its window", () => {
  const { clock, realm, setInterval } = setUp();
  setInterval(() => {
    throw new RangeError();
  }, 10);
  assert.throws(() => advance(clock, 10), RangeError);
  assert.equal(clock.nextDeadline, 60_000);
  realm.closed = true;
  advance(clock, 10);
  assert.equal(clock.nextDeadline, Infinity);
});
