// Shows on made-up files that each check can fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crowdedFolders, importCircles, upwardImports } from "./checks.js";
import { python } from "./python.js";
import { rust } from "./rust.js";
import { javascript } from "./sources.js";

const graphOf = (imports) => new Map(Object.entries(imports));

test("a folder with too many files is found, and its subfolders count apart", () => {
  const files = ["a/1", "a/2", "a/b/1", "a/b/2", "a/b/3"];
  assert.deepEqual(crowdedFolders(files, 3), []);
  assert.deepEqual(crowdedFolders(files, 2), ["a/b holds 3 files"]);
});

test("an upward import is found, and so is a file in no layer", () => {
  const check = (imports) => upwardImports(graphOf(imports), "r", [["main"], ["left", "right"], ["low"]]);
  assert.deepEqual(check({ "r/main": ["r/low/a"], "r/left/a": ["r/right/a", "r/low/deep/a"] }), []);
  assert.deepEqual(check({ "r/low/a": ["r/left/a", "other/a"], "r/lower/a": [] }), [
    "r/low/a imports r/left/a, which is above it",
    "r/low/a imports other/a, which is in no layer",
    "r/lower/a is in no layer",
  ]);
});

test("a circle is found, and two ways to one file are not a circle", () => {
  assert.deepEqual(importCircles(graphOf({ a: ["b", "c"], b: ["d"], c: ["d"] })), []);
  assert.deepEqual(importCircles(graphOf({ a: ["b"], b: ["c"], c: ["d"], d: ["b"] })), ["b -> c -> d -> b"]);
});

test("the JavaScript reader counts type imports", () => {
  const text = `
    import {
      a,
    } from "./a.js";
    import "../b.js";
    import { test } from "node:test";
    export { c } from "./deep/c.js";
    /** @import { D } from "../other/d.js" */
    /** @param {import("./e.d.ts").E} e */`;
  const expected = ["r/x/a.js", "r/b.js", "r/x/deep/c.js", "r/other/d.js", "r/x/e.d.ts"];
  assert.deepEqual(javascript.importsOf("r/x/file.js", text), expected);
});

test("the Rust reader follows re-exports to the file that defines a name", () => {
  const texts = graphOf({
    "c/src/lib.rs": "pub use low::{A, B};",
    "c/src/low/mod.rs": "pub use self::a::A;\npub(crate) use self::b::B;\npub use other::C;",
    "c/src/low/a.rs": "use super::b::{self, B};",
    "c/src/low/b.rs": "// use crate::A;\nuse crate::{high, low::C};",
    "c/src/high.rs": "use std::fmt;\nfn f() { crate::A::new() }",
  });
  const importsOf = (file) => [...new Set(rust.importsOf(`c/src/${file}`, texts.get(`c/src/${file}`), texts))];
  assert.deepEqual(["lib.rs", "low/a.rs", "low/b.rs", "high.rs"].map(importsOf), [
    [],
    ["c/src/low/b.rs"],
    ["c/src/high.rs"],
    ["c/src/low/a.rs"],
  ]);
});

test("the Python reader tells a module from a name in one", () => {
  const texts = graphOf({ "p/a.py": "", "p/d/__init__.py": "", "p/d/b.py": "" });
  const text = "import os\nfrom .. import _native, a\nfrom . import (\n b,\n)\nfrom ..d import name";
  assert.deepEqual(python.importsOf("p/d/c.py", text, texts), ["p/a.py", "p/d/b.py", "p/d/__init__.py"]);
});
