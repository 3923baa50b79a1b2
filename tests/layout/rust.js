// The import reader for Rust. A name counts as an import of the file that defines it, whichever re-exports lead there.
// Declaring a module and re-exporting from it are no imports.

import { posix } from "node:path";

const USE = /^\s*(pub(?:\([a-z]+\))? )?use ([^;]+);/gm;
const INLINE_PATH = /\b(?:crate|super)(?:::\w+)+/g;

/** The paths of a `use` tree, such as `a::{b, c::d}`. */
function pathsIn(tree) {
  const innermost = /([\w:]*)\{([^{}]*)\}/;
  let flat = tree.replaceAll(/ as \w+|\s/g, "");
  while (innermost.test(flat)) {
    flat = flat.replace(innermost, (_, head, names) =>
      names
        .split(",")
        .filter(Boolean)
        .map((name) => head + name),
    );
  }
  return flat.split(",").map((path) => path.split("::"));
}

const withoutComments = (text) => text.replaceAll(/\/\/.*/g, "");
const usesIn = (text) =>
  [...text.matchAll(USE)].flatMap(([, isPublic, tree]) => pathsIn(tree).map((path) => ({ isPublic, path })));
const folderOf = (file) => file.replace(/\/(mod|lib|main)\.rs$|\.rs$/, "");

/** The file that defines what `path` names in `file`, or undefined if another crate does. */
function resolve(file, [name, ...rest], texts, isStart = true) {
  const moduleAt = (folder) => [`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`].find((each) => texts.has(each));
  const within = (next) => next && resolve(next, rest, texts, false);
  if (name === undefined) return file;
  if (name === "self") return within(file);
  if (name === "super") return within(moduleAt(posix.dirname(folderOf(file))));
  if (name === "crate")
    return within(moduleAt(file.match(/^(.*?\/)?src/)[0]) ?? file.replace(/src\/.*/, "src/main.rs"));
  const child = moduleAt(`${folderOf(file)}/${name}`);
  if (child) return within(child);
  if (isStart) return undefined;
  const brought = usesIn(withoutComments(texts.get(file))).find(({ path }) => path.at(-1) === name);
  return brought ? resolve(file, brought.path, texts) : file;
}

export const rust = {
  reads: (file) => file.endsWith(".rs"),
  importsOf(file, text, texts) {
    // A test module's `super` is its own file.
    const code = withoutComments(text).split("#[cfg(test)]")[0];
    const used = usesIn(code).flatMap(({ isPublic, path }) => (isPublic ? [] : [path]));
    const inline = (code.replaceAll(USE, "").match(INLINE_PATH) ?? []).map((path) => path.split("::"));
    return [...used, ...inline].map((path) => resolve(file, path, texts)).filter((each) => each && each !== file);
  },
};
