/** @type {(read: () => unknown, keep?: (last: number, next: number) => number) => () => number} */
export const lastNumber = (read, keep = (_, next) => next) => {
  let last = 0;
  return () => {
    try {
      const next = read();
      if (Number.isFinite(next)) last = keep(last, Number(next));
    } catch {
      // The game has no such number at this moment, as between two scenes.
    }
    return last;
  };
};
