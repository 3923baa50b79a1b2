// The browser's own timers, for the few waits that must take real time.

export const setRealTimeout = setTimeout.bind(globalThis);
export const clearRealTimeout = clearTimeout.bind(globalThis);

/**
 * @param {number} millis
 * @returns {Promise<void>}
 */
export const realDelay = (millis) => new Promise((wake) => setRealTimeout(wake, millis));
