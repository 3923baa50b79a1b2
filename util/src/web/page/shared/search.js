// The search box of a list, and moving through what it found with the keyboard.

import { find, recall } from "./dom.js";

export const searchBox = find("search", HTMLInputElement);
searchBox.value = recall("search");

/** @param {(string | null | undefined)[]} texts */
export function matchesSearch(texts, words = searchBox.value) {
  const text = texts.join(" ").toLowerCase();
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** @param {string} selector The links to move among, in a column or a grid. */
export function moveByKeys(selector) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const links = [...document.querySelectorAll(selector)].filter((link) => link instanceof HTMLElement);
    const next = event.target === searchBox ? fromSearchBox(event.key, links) : fromList(event, links);
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (event.key === "Enter") next.click();
  });
}

/**
 * @param {string} key
 * @param {HTMLElement[]} links
 */
function fromSearchBox(key, links) {
  return key === "ArrowDown" || key === "Enter" ? links[0] : undefined;
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} links
 */
function fromList({ key, target }, links) {
  if (key === "/") return searchBox;
  const index = target instanceof HTMLElement ? links.indexOf(target) : -1;
  const top = links[0]?.getBoundingClientRect().top;
  const columns = links.filter((link) => link.getBoundingClientRect().top === top).length;
  const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (index < 0 || !move) return undefined;
  return index + move < 0 ? searchBox : links[Math.min(index + move, links.length - 1)];
}
