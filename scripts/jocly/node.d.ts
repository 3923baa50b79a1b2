// The little of Node that these scripts use.

declare module "node:crypto" {
  function createHash(name: string): {
    update(data: ArrayBufferView): { digest(): { readUInt32LE(offset: number): number } };
  };
}

declare module "node:module" {
  function createRequire(from: string): (folder: string) => JoclyCore;
}

declare var process: { argv: string[] };
