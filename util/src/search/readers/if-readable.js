// Gives undefined while the game has no such value.
/** @type {(read: () => unknown) => () => unknown} */
export const ifReadable = (read) => () => {
  try {
    return read();
  } catch {
    return undefined;
  }
};
