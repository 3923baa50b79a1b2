interface Pyodide {
  FS: { mkdirTree(path: string): void; writeFile(path: string, bytes: Uint8Array): void };
  // biome-ignore lint/suspicious/noExplicitAny: a Python module's members are known only to Python.
  pyimport(name: string): any;
  _module: { HEAPU8: Uint8Array };
}

declare var loadPyodide: (settings: object) => Promise<Pyodide>;
