import assert from "node:assert/strict";
import { test } from "node:test";
import { crowdedFolders, importCircles, upwardImports } from "./checks.js";
import { python } from "./python.js";
import { rust } from "./rust.js";
import { entriesOf, filesUnder, importGraph, javascript } from "./sources.js";

const MAX_FILES = 16;
const BINDINGS = entriesOf("bindings").filter((entry) => entry.isDirectory());
const SOURCE_FOLDERS = [
  ...["src", "util/src", "chrome/src", "codegen/src", "container/src", "agents/src", "bindings/python/muniverse"],
  ...BINDINGS.map(({ name }) => `bindings/${name}/src`),
];

/** Each tree's layers, from top to bottom. A small crate has none. */
const TREES = [
  {
    root: "src/page",
    reader: javascript,
    layers: [
      ["main.js", "worker.js"],
      ["host"],
      ["moments"],
      ["adapter"],
      ["runtime"],
      ["shims", "threads", "sandbox", "input", "capture"],
      ["clock"],
      ["support"],
    ],
  },
  {
    root: "util/src/web/page",
    reader: javascript,
    layers: [["play", "view"], ["shared"]],
  },
  {
    root: "src",
    reader: rust,
    layers: [
      ["lib.rs"],
      ["vector", "replay.rs"],
      ["wrappers"],
      ["recording"],
      ["env", "original"],
      ["session"],
      ["browser", "capture"],
      ["game", "task"],
      ["model"],
    ],
  },
  { root: "util/src", reader: rust, layers: [["main.rs", "lib.rs"], ["commands"], ["web", "search"], ["support"]] },
  {
    root: "bindings/python/muniverse",
    reader: python,
    layers: [
      ["__init__.py", "__main__.py", "_moved.py"],
      ["benchmark", "ctf.py", "dm.py", "minari.py", "pettingzoo.py", "sb3.py", "tf_agents.py"],
      ["gym"],
      ["task", "env.py", "recording.py"],
      ["actions.py", "spec.py"],
      ["support"],
      ["errors.py"],
    ],
  },
  ...["agents", "bindings/bind", "bindings/python", "chrome", "codegen", "container"].map((crate) => ({
    root: `${crate}/src`,
    reader: rust,
  })),
];

test(`no source folder holds more than ${MAX_FILES} files`, () => {
  assert.deepEqual(crowdedFolders(SOURCE_FOLDERS.flatMap(filesUnder), MAX_FILES), []);
});

for (const { root, reader, layers } of TREES) {
  const graph = importGraph(root, reader);

  if (layers) test(`no import in ${root} runs upward`, () => assert.deepEqual(upwardImports(graph, root, layers), []));

  test(`no files in ${root} import each other in a circle`, () => {
    assert.ok([...graph.values()].flat().length > 0, "the reader found no imports");
    assert.deepEqual(importCircles(graph), []);
  });
}
