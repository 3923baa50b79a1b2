// The list that a recording was opened from, kept for the tab, so that the player can go back to it and along it.

const KEY = "list";

/** @param {string[]} ids in the list's order */
export function keepList(ids) {
  sessionStorage.setItem(KEY, JSON.stringify({ query: location.search, ids }));
}

/** @returns {{query: string, ids: string[]}} */
export function keptList() {
  return JSON.parse(sessionStorage.getItem(KEY) ?? '{"query": "", "ids": []}');
}
