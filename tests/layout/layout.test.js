import assert from "node:assert/strict";
import { test } from "node:test";
import { crowdedFolders, importCircles, upwardImports } from "./checks.js";
import { entriesOf, filesUnder, importGraph, javascript } from "./sources.js";

const MAX_FILES = 16;
const BINDINGS = entriesOf("bindings").filter((entry) => entry.isDirectory());
const SOURCE_FOLDERS = [
  ...["src", "util/src", "chrome/src", "codegen/src", "container/src", "agents/src", "bindings/python/muniverse"],
  ...BINDINGS.map(({ name }) => `bindings/${name}/src`),
];

/** Each tree's layers, from top to bottom. */
const TREES = [
  {
    root: "src/page",
    reader: javascript,
    layers: [
      ["main.js", "worker.js"],
      ["host"],
      ["adapter"],
      ["runtime"],
      ["shims", "sandbox", "input", "capture"],
      ["clock"],
      ["support"],
    ],
  },
  {
    root: "util/src/web/page",
    reader: javascript,
    layers: [
      ["gallery.js", "game.js", "player.js", "recordings.js"],
      ["controller.js", "moment.js", "plot.js", "search.js"],
      ["episode.js"],
      ["hand.js", "seat.js", "screen.js"],
      ["dom.js", "format.js", "types.d.ts"],
    ],
  },
];

test(`no source folder holds more than ${MAX_FILES} files`, () => {
  assert.deepEqual(crowdedFolders(SOURCE_FOLDERS.flatMap(filesUnder), MAX_FILES), []);
});

for (const { root, reader, layers } of TREES) {
  const graph = importGraph(root, reader);

  test(`no import in ${root} runs upward`, () => {
    assert.ok([...graph.values()].flat().length > 0, "the reader found no imports");
    assert.deepEqual(upwardImports(graph, root, layers), []);
  });

  test(`no files in ${root} import each other in a circle`, () => {
    assert.deepEqual(importCircles(graph), []);
  });
}
