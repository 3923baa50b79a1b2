// The catalogue, as cards to search.

import { find, get, make, recall, remember, say } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { matchesSearch, moveByKeys, searchBox } from "../shared/search.js";

/** @typedef {import("../shared/types.d.ts").Game} Game */

/** Families with more games than this come last, so that they do not bury the rest. */
const LARGE_FAMILY = 25;

const familyMenu = find("family", HTMLSelectElement);
const genreMenu = find("genre", HTMLSelectElement);
/** @type {Game[]} */
const all = await get("games");
const names = new Set(all.map((game) => game.name));
const bases = all.filter((game) => !names.has(game.variant_of ?? ""));
const variantsOf = Map.groupBy(all, (game) => game.variant_of);
const families = Map.groupBy(bases, (game) => game.family ?? "");

/** @param {Game} game */
function place({ family, picture, rank }) {
  // Only the user's own games have no picture, and they come first.
  if (!picture) return 0;
  return rank ?? all.length + (family && (families.get(family)?.length ?? 0) > LARGE_FAMILY ? 2 : 1);
}

/** So that "click-button" finds ClickButton. */
function withoutPunctuation(/** @type {string | null} */ text) {
  return (text ?? "").replace(/[^\p{L}\p{N}\s]/gu, "");
}

/** @param {Game} game */
function matches({ name, family, genre, aliases, description, author }) {
  const texts = [name, family, genre, ...aliases, description, author];
  return matchesSearch(texts.map(withoutPunctuation), withoutPunctuation(searchBox.value));
}

/** @param {Game} game */
function isChosen({ family, genre }) {
  return ["", family].includes(familyMenu.value) && ["", genre].includes(genreMenu.value);
}

/** @param {Game} game */
function address({ name }) {
  return `game.html?${new URLSearchParams({ name })}`;
}

/** @param {Game} game */
function card(game) {
  const picture = game.picture
    ? make("img", { class: "picture", loading: "lazy", src: game.picture, alt: "" })
    : make("span", { class: "picture", "aria-hidden": "true" }, [...game.name][0]);
  const link = make("a", { class: "card", href: address(game) }, picture, make("h2", {}, game.name));
  link.append(make("p", {}, game.description));
  const variants = variantsOf.get(game.name) ?? [];
  const links = variants.map((each) => make("a", { href: address(each), title: each.description }, each.name));
  const more = make("details", { class: "variants" }, make("summary", {}, counted(links.length, "variant")), ...links);
  return { game, variants, link, item: make("li", {}, link, links.length ? more : "") };
}

const cards = bases.sort((a, b) => place(a) - place(b)).map(card);

function show() {
  const found = cards.filter(({ game, variants, link }) => {
    // A search that names only a variant leads to that.
    const match = [game, ...variants].find(matches);
    if (!match || !isChosen(game)) return false;
    link.href = address(match);
    link.children[1].textContent = match.name;
    link.children[2].textContent = match.description;
    return true;
  });
  find("games", HTMLElement).replaceChildren(...found.map(({ item }) => item));
  say("count", found.length ? counted(found.length, "game") : "No game matches");
  remember({ search: searchBox.value, family: familyMenu.value, genre: genreMenu.value });
}

for (const name of [...families.keys()].filter(Boolean).sort()) {
  familyMenu.add(new Option(name, name, false, name === recall("family")));
}
for (const name of [...new Set(bases.map((game) => game.genre))].filter(Boolean).sort()) {
  genreMenu.add(new Option(name, name, false, name === recall("genre")));
}
searchBox.oninput = familyMenu.onchange = genreMenu.onchange = show;
moveByKeys(".card");
show();
