interface LoveModule {
  FS_createPath(parent: string, name: string, canRead: boolean, canWrite: boolean): void;
  FS_createDataFile(parent: string, name: string, bytes: Uint8Array, ...canReadWriteAndOwn: boolean[]): void;
}

declare var Love: (settings: object) => void;
