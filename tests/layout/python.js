// The import reader for Python, whose package imports its own modules by relative names.

import { posix } from "node:path";

const FROM_IMPORT = /^\s*from (\.+)([\w.]*) import (?:\(([^)]*)\)|(.*))/gm;

export const python = {
  reads: (file) => file.endsWith(".py"),
  importsOf(file, text, texts) {
    const moduleAt = (path) => [`${path}.py`, `${path}/__init__.py`].find((each) => texts.has(each));
    const imported = [...text.matchAll(FROM_IMPORT)].flatMap(([, dots, module, several, some]) => {
      const place = posix.join(file, "../".repeat(dots.length), ...module.split(".")).replace(/\/$/, "");
      const names = (several ?? some).match(/\w+/g).filter((name) => name !== "_native");
      return names.map((name) => moduleAt(`${place}/${name}`) ?? moduleAt(place));
    });
    return imported.filter(Boolean);
  },
};
