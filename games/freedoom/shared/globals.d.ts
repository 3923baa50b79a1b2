interface EmscriptenModule {
  callMain(args: string[]): void;
  _malloc(bytes: number): number;
  FS: {
    writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    unlink(path: string): void;
  };
}

declare var SevenZip: (settings: object) => Promise<EmscriptenModule>;
/** Defined by the script in the engine's archive. */
declare var EJS_Runtime: (settings: object) => Promise<EmscriptenModule>;
