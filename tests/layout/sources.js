// Reads the repository's folders and imports. Paths are relative to its root, with forward slashes.

import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const ROOT = new URL("../../", import.meta.url);
const NOT_SOURCE = /^\.|^__pycache__$|\.so$/;
/** `from "x"` (also in a JSDoc `@import`), `import "x"` and `import("x")`, where x is a relative path. */
const JAVASCRIPT_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

export const entriesOf = (folder) => readdirSync(new URL(folder, ROOT), { withFileTypes: true });

/** The files in a folder and its subfolders. */
export function filesUnder(folder) {
  return entriesOf(folder)
    .filter(({ name }) => !NOT_SOURCE.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`]));
}

/** An import reader: `reads` says which files are in its language, and `importsOf` returns the paths one imports. */
export const javascript = {
  reads: (file) => /\.(js|ts)$/.test(file),
  importsOf: (file, text) =>
    Array.from(text.matchAll(JAVASCRIPT_IMPORT), ([, specifier]) => posix.join(posix.dirname(file), specifier)),
};

/** Maps each file under `folder` in the reader's language to the files that it imports. */
export function importGraph(folder, reader) {
  const files = filesUnder(folder).filter(reader.reads);
  const texts = new Map(files.map((file) => [file, readFileSync(new URL(file, ROOT), "utf8")]));
  return new Map([...texts].map(([file, text]) => [file, [...new Set(reader.importsOf(file, text, texts))]]));
}
