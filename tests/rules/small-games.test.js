import "./seeded.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { ButtonsAndDoors } from "../../games/classic/buttons-and-doors/rules.js";
import { RingsAndPoles } from "../../games/classic/rings-and-poles/rules.js";
import { TicTacToe } from "../../games/classic/tic-tac-toe/rules.js";

const [PRESS, LEFT, DOWN, RIGHT] = [0, 1, 2, 3];

test("a failed action on rings is counted, and changes nothing else", () => {
  const game = new RingsAndPoles({ start: "empty", max_actions: 8 });
  game.placeRing(3, "A");
  game.placeRing(2, "A");
  game.placeRing(1, "B");
  for (const [act, event] of [
    [() => game.placeRing(4, "C"), { type: "RingFailedToPlace", ring: 4, pole: "C" }],
    [() => game.placeRing(1, "C"), { type: "RingFailedToPlace", ring: 1, pole: "C" }],
    [() => game.moveRing(3, "A", "C"), { type: "RingFailedToMove", ring: 3, from: "A", to: "C" }],
    [() => game.moveRing(1, "C", "A"), { type: "RingFailedToMove", ring: 1, from: "C", to: "A" }],
    [() => game.moveRing(2, "A", "B"), { type: "RingFailedToMove", ring: 2, from: "A", to: "B" }],
  ]) {
    assert.equal(game.done, false);
    act();
    assert.deepEqual([game.state().last_event, game.poles], [event, { A: [3, 2], B: [1], C: [] }]);
  }
  assert.deepEqual([game.done, game.truncated, game.score], [true, true, 0]);
});

test("random tic-tac-toe has exactly the reference means", () => {
  const means = { marks: 0, steps: 0, full: 0, return: 0 };
  // Cells are alike, so one empty and one marked cell stand for the rest.
  const visit = (cells, probability) => {
    const game = new TicTacToe({});
    for (const cell of cells) game.choose(cell);
    if (!game.done) {
      if (game.marks > 0) visit([...cells, 0], (probability * game.marks) / 9);
      return visit([...cells, game.marks], probability * (1 - game.marks / 9));
    }
    const outcome = { marks: game.marks, steps: cells.length, full: game.marks === 9, return: game.score };
    for (const name in means) means[name] += probability * outcome[name];
  };
  visit([], 1);
  const rounded = Object.values(means).map((mean) => mean.toFixed(6));
  assert.deepEqual(rounded, ["3.458316", "4.457379", "0.000937", "-0.825258"]);
});

const LEVEL = "@aA.\n.##T\n\na: A T\ntarget: T\n";

test("doors block and hide until a button toggles them, and the target must be seen open", () => {
  const game = new ButtonsAndDoors({ level: LEVEL, view: 2 });
  const seen = () =>
    game
      .state()
      .cells.map(([, , cell]) => cell)
      .join("");
  assert.equal(seen(), ".aA.#");
  for (const move of [PRESS, LEFT, RIGHT, RIGHT, DOWN]) game.act(move);
  assert.deepEqual([game.pos, game.steps, seen()], [[0, 1], 5, ".aA.#"]);
  const door = () => game.state().entities.find(({ id }) => id === "A");
  for (const open of [true, false, true]) {
    game.act(PRESS);
    assert.deepEqual(door(), { id: "A", type: "door", pos: [0, 2], open });
  }
  assert.equal(game.done, false);
  game.act(RIGHT);
  assert.deepEqual([game.score, game.done, game.truncated], [1, true, false]);
});

test("a level reads the same however it was saved", () => {
  const level = (text) => new ButtonsAndDoors({ level: text }).level;
  for (const text of [
    LEVEL.replaceAll("\n", "\r\n"),
    LEVEL.replaceAll("\n", "\r"),
    `\ufeff\n${LEVEL.replaceAll("\n", " \t\n\n  ")}`,
    "@aA.\n.##T\nTarget : T\na:A,T",
    "@aA.\n.##T\na: A\na: T\ntarget: T",
  ])
    assert.deepEqual(level(text), level(LEVEL));
});

test("a generated level has one working button in each room", () => {
  const { grid, wiring, target } = new ButtonsAndDoors({ rooms: 4, buttons: 6 }).level;
  const room = (id) => Math.floor((Math.max(...grid.map((row) => row.indexOf(id))) - 1) / 6);
  assert.deepEqual(
    [grid.length, grid[0].length, target, grid.flat().join("").match(/[a-z]/g).length],
    [7, 25, "D", 24],
  );
  const wired = [...wiring].flatMap(([button, doors]) => [room(button), ...[...doors].map(room)]);
  assert.deepEqual(wired, [0, 0, 1, 1, 2, 2, 3, 3]);
});

test("bad options name the key or the line", () => {
  for (const [Game, options, message] of [
    [RingsAndPoles, { rings: 10 }, "rings is 10, but must be a whole number from 3 to 9"],
    [RingsAndPoles, { rings: "" }, 'rings is ""'],
    [RingsAndPoles, { start: "full" }, "must be stacked or empty"],
    [RingsAndPoles, { ring: 4 }, 'no option "ring"; this game has rings, start, max_actions'],
    [TicTacToe, { size: 4 }, "this game has none"],
    [ButtonsAndDoors, { rooms: 9 }, "rooms × buttons is 27"],
    [ButtonsAndDoors, { level: 7 }, "level is 7"],
    [ButtonsAndDoors, { level: "" }, "no start"],
    [ButtonsAndDoors, { level: "@T\n\n.\ntarget: T" }, "line 3: it has 1 cells, but the first has 2"],
    [ButtonsAndDoors, { level: "@T T" }, 'line 1: " " is not'],
    [ButtonsAndDoors, { level: "@TT" }, "line 1: there is a second T"],
    [ButtonsAndDoors, { level: "@aT\nA: T" }, 'line 2: the grid has no button "A"'],
    [ButtonsAndDoors, { level: "@aT\na: B" }, 'line 2: the grid has no door "B"'],
    [ButtonsAndDoors, { level: "@aT\na: T" }, "no line such as `target: T`"],
    [ButtonsAndDoors, { level: ".".repeat(161) }, "line 1: a side may have 160 cells"],
  ])
    assert.throws(
      () => new Game(options),
      (error) => error.message.includes(message) || assert.fail(error.message),
    );
});
