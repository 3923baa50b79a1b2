// A game may declare a global named `closed`, so the browser's own getter is kept.
const getClosed = Object.getOwnPropertyDescriptor(globalThis, "closed")?.get;

/**
 * Whether a window's frame has been removed. A worker's scope never counts as closed.
 * @param {object} realm
 * @returns {boolean}
 */
export const isClosed = (realm) => getClosed?.call(realm) ?? false;
