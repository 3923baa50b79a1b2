// The layout's rules, for any language. Each check returns its problems as sentences.
// A graph is a Map from each file to the files that it imports.

import { posix } from "node:path";

export function crowdedFolders(files, maxFiles) {
  const counts = new Map();
  for (const folder of files.map(posix.dirname)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > maxFiles).map(([folder, count]) => `${folder} holds ${count} files`);
}

/**
 * A file may import from its own layer and those below it. `layers` goes from top to bottom, and each layer lists
 * files and folders inside `root`.
 */
export function upwardImports(graph, root, layers) {
  const layerOf = (file) =>
    layers.findIndex((names) => names.some((name) => `${file}/`.startsWith(`${root}/${name}/`)));
  return [...graph].flatMap(([file, imports]) => {
    if (layerOf(file) < 0) return [`${file} is in no layer`];
    return imports
      .filter((imported) => layerOf(imported) < layerOf(file))
      .map((imported) => `${file} imports ${imported}, which is ${layerOf(imported) < 0 ? "in no layer" : "above it"}`);
  });
}

/** Reports at least one circle from each group of files that import each other. */
export function importCircles(graph) {
  const circles = [];
  const finished = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    else if (!finished.has(file)) {
      for (const imported of graph.get(file) ?? []) visit(imported, [...path, file]);
      finished.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}
