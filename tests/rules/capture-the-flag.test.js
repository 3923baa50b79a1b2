import assert from "node:assert/strict";
import { test } from "node:test";
import { parseBoard, placesOf, randomBoard } from "../../games/classic/capture-the-flag/board.js";
import { CaptureTheFlag } from "../../games/classic/capture-the-flag/orders.js";
import { readSettings } from "../../games/classic/capture-the-flag/settings.js";
import { between } from "../../games/classic/shared/chance.js";
import { lines } from "../../games/classic/shared/options.js";
import { share } from "./seeded.js";

const [STAY, LEFT, RIGHT] = [0, 1, 3];

function after(board, config, moves, options = {}) {
  const control = { CONTROL_ALL: true, ...config.control };
  const game = new CaptureTheFlag({ board, config: { ...config, control }, ...options });
  for (const move of moves) game.order(move);
  return game;
}

const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.04, `${actual} is not ${expected}`);

test("by default a lone invader dies, and a lone defender half the time", () => {
  const alive = (team, config) =>
    share(2000, () => after("6 2 0 4 7", config, [STAY, LEFT]).state().units[team][0].alive);
  assert.equal(alive("red", {}), 0);
  assertNear(alive("blue", {}), 1 / 2);
  assertNear(alive("red", { control: { RED_ADV_BIAS: 2 } }), 2 / 4);
  assertNear(alive("blue", { settings: { STOCH_ATTACK_BIAS: 3 } }), 3 / 4);
});

test("a slip replaces an action with any of the five", () => {
  const config = { settings: { STOCH_TRANSITIONS: true, STOCH_TRANSITIONS_EPS: 0.5 } };
  const column = () => after("6 2 0 0 1 1 4 7", config, [RIGHT, STAY]).state().units.blue[0].pos[1];
  assertNear(
    share(2000, () => column() === 2),
    0.5 + 0.5 / 5,
  );
});

test("two captures at once are a draw, even on the last turn", () => {
  const game = after("2 7 8 8 6 4", { control: { MAX_STEP: 1 } }, [RIGHT, LEFT]);
  assert.deepEqual([game.state().winner, game.score, game.done, game.truncated], ["draw", 0, true, false]);
});

test("a respawned flag avoids its guards, and the last turn's capture counts", () => {
  const game = after("6 2 7 1 8 4", { experiments: { RESPAWN_FLAG: true }, control: { MAX_STEP: 2 } }, [RIGHT, STAY]);
  assert.deepEqual([game.state().terrain, game.score, game.done], [[[6, 0, 1, 7, 8, 1]], 1, false]);
  for (const move of [RIGHT, STAY]) game.order(move);
  assert.deepEqual([game.state().winner, game.score, game.truncated], ["blue", 2, true]);
});

test("with respawning, turns go on when no unit is left, and elimination breaks a tie", () => {
  const config = { experiments: { RESPAWN_FLAG: true }, control: { MAX_STEP: 3 }, settings: { STOCH_ATTACK: false } };
  const ending = (board, moves) => after(board, config, moves).state().winner;
  assert.equal(ending("6 2 4 7", [STAY, STAY, STAY]), null);
  assert.equal(ending("6 2 4 7", [STAY, STAY, STAY, STAY]), "draw");
  assert.equal(ending("6 2 4 7 4", Array(5).fill(STAY)), "red");
});

const STRIP = "6 8 1 0 0 0 2 0 0 0 0 5 4 7";

test("a view has the team's own as 1 and the enemy's as -1, within sight", () => {
  const { blue, red } = after(STRIP, { settings: { RED_PARTIAL: false } }, []).state().views;
  const cells = (view, columns) => columns.map((column) => view[0][column].join(" "));
  assert.deepEqual(cells(blue, [0, 1, 2]), ["1 0 0 0 0 0", "0 0 0 1 0 0", "0 -1 0 0 0 0"]);
  assert.deepEqual(cells(blue, [6, 11, 12]), ["0 1 0 0 1 0", "0 -1 0 0 0 -1", "1 0 0 0 0 0"]);
  assert.deepEqual(cells(red, [0, 6, 13]), ["0 0 -1 0 0 0", "0 -1 0 0 -1 0", "0 0 1 0 0 0"]);
});

test("sight is a circle", () => {
  const board = Array.from({ length: 15 }, () => Array(15).fill(0));
  [board[7][7], board[0][0], board[0][1], board[0][2]] = [2, 6, 7, 4];
  const { blue } = after(board.map(String), {}, []).state().views;
  assert.equal(blue.flat().filter(([visibility]) => visibility === 0).length, 81);
});

test("fog remembers territory and obstacles, but no flag or unit", () => {
  const moves = [LEFT, STAY, STAY, RIGHT, STAY, STAY, RIGHT, STAY, STAY, LEFT, STAY, STAY];
  const view = (TEAM_MEMORY, turns) =>
    after(STRIP, { memory: { TEAM_MEMORY } }, moves.slice(0, 3 * turns)).state().views.blue[0];
  assert.deepEqual(view("fog", 3).slice(0, 2), [
    [-1, 0, 0, 0, 0, 0],
    [-1, 0, 0, 1, 0, 0],
  ]);
  assert.deepEqual(view("fog", 4).slice(12), [
    [-1, -1, 0, 0, 0, 0],
    [1, 0, 0, 0, 0, 0],
  ]);
  assert.deepEqual(view("None", 4)[12], [1, 0, 0, 0, 0, 0]);
});

test("a unit sees what the teammates that it hears do", () => {
  const board = `2 ${"0 ".repeat(9)}2 ${"0 ".repeat(9)}3 ${"0 ".repeat(9)}6 7 4`;
  const seen = (communication) => {
    const { view } = after(board, { communication }, [], { observation: "unit" }).state().units.blue[1];
    return view[0].filter(([visibility]) => visibility === 0).length;
  };
  assert.equal(seen({}), 6);
  assert.equal(seen({ COM_GROUND: true }), 16);
  assert.equal(seen({ COM_AIR: true }), 6 + 15);
  assert.equal(seen({ COM_GROUND: true, COM_AIR: true, COM_DISTANCE: 10 }), 16);
  assertNear(
    share(2000, () => seen({ COM_GROUND: true, COM_FREQUENCY: 0.3 }) === 16),
    0.3,
  );
});

test("a random board has every piece, and either team on the left", () => {
  for (const STOCH_ZONES of [false, true]) {
    const settings = readSettings("config", { settings: { STOCH_ZONES }, elements: { NUM_RED: 3, NUM_BLUE_UAV: 1 } });
    for (let size = 5; size <= 40; size++) {
      const board = randomBoard(size, settings);
      assert.deepEqual(
        [2, 3, 4, 5, 6, 7].map((code) => placesOf(board, code).length),
        [4, 1, 3, 2, 1, 1],
      );
    }
  }
  assertNear(
    share(2000, () => placesOf(randomBoard(8, readSettings("config", {})), 6)[0][1] < 4),
    0.5,
  );
});

test("the page's policies win as often as gym-cap's", () => {
  const config = { elements: { NUM_BLUE_UAV: 0, NUM_RED_UAV: 0 } };
  const redWins = (red_policy) =>
    share(1000, () => {
      const game = new CaptureTheFlag({ config, red_policy });
      while (!game.done) game.order(between(0, 4));
      return game.battle.winner === "red";
    });
  const [roomba, random] = [redWins("roomba"), redWins("random")];
  assert.ok(roomba >= 0.74 && roomba <= 0.84 && random >= 0.06 && random <= 0.13, `${roomba}, ${random}`);
});

test("a board reads the same however it was saved", () => {
  for (const text of [
    "6 2 0\r\n1 4 7\r\n",
    "\ufeff\n 6\t2\t0\t\r\r1  4  7  \n\n",
    "6,2,0,,\n,,,,\n1, 4, 7,,",
    "# saved by NumPy\n6.0e+00 2.0e+00 0.0e+00\n1;4;7",
  ])
    assert.deepEqual(parseBoard(lines("board", text)), [
      [6, 2, 0],
      [1, 4, 7],
    ]);
});

test("settings ignore case, read a file's words, and warn of other keys", (context) => {
  const warn = context.mock.method(console, "warn", () => {});
  const read = readSettings("config", { Control: { max_step: "9", control_all: "On", STOCH_ZONES: 1, RED_STEP: 2 } });
  assert.deepEqual([read.MAX_STEP, read.CONTROL_ALL, read.STOCH_ZONES], [9, true, false]);
  assert.deepEqual(
    warn.mock.calls.map((call) => call.arguments[0]),
    [
      'config key "STOCH_ZONES" in [Control] is ignored: it belongs in [settings]',
      'config key "RED_STEP" in [Control] is ignored: there is no such key',
    ],
  );
});

test("bad options name the key or the line", () => {
  for (const [options, message] of [
    [{ board: "6 2\n\n7 4 1" }, "board line 3: it has 3 cells, but the first has 2"],
    [{ board: "6 2 9 4 7" }, 'board line 1: "9" is not a code'],
    [{ board: "6,2,,4,7" }, 'board line 1: "" is not a code'],
    [{ board: "6 6 2 4 7" }, "board has 2 blue flags (code 6), but needs 1"],
    [{ board: "6 2 5 7" }, "board has 0 red ground units"],
    [{ board: "0\n".repeat(101) }, "line 101: a side may have 100 cells"],
    [{ config: { control: { MAX_STEP: "many" } } }, 'config key MAX_STEP is "many"'],
    [{ config: { control: { MAX_STEP: 1, max_step: 2 } } }, "MAX_STEP has two values"],
    [{ config: { settings: { STOCH_ATTACK: "maybe" } } }, "must be true or false"],
    [{ config: { MAX_STEP: 5 } }, 'config section "MAX_STEP" is 5'],
    [{ config: { elements: { NUM_RED: 30 } }, map_size: 5 }, "do not fit on a map_size of 5"],
    [{ config: { elements: { NUM_RED: 80 } }, map_size: 100, observation: "unit" }, "800000 units × cells"],
    [{ red_policy: "clever" }, "must be random or roomba"],
  ])
    assert.throws(
      () => new CaptureTheFlag(options),
      (error) => error.message.includes(message) || assert.fail(error.message),
    );
});
