// The list of recordings: searched, sorted, and shown a page at a time.

import { find, get, make, recall, remember, say } from "../shared/dom.js";
import { clock, counted, ending, number } from "../shared/format.js";
import { matchesSearch, moveByKeys, searchBox } from "../shared/search.js";
import { keepList } from "./visited-list.js";

/**
 * @typedef {import("../shared/types.d.ts").Row} Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => string | number | null} value What it is sorted by.
 * @property {(row: Row) => string} [text]
 * @property {boolean} [isNumber]
 */

const PAGE_ROWS = 100;
const HOW_TO_RECORD = "Record some with `muniverse play GAME --record DIR`, or with `run` in place of `play`.";
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const NAMES = new Intl.Collator("en", { numeric: true });

/** @type {Column[]} */
const COLUMNS = [
  { name: "Recording", value: (row) => row.path },
  { name: "Game", value: (row) => row.game },
  { name: "Seed", value: (row) => row.seed, isNumber: true },
  // What is left of a return must not rank among whole ones.
  {
    name: "Return",
    value: (row) => (row.damage ? null : row.reward),
    text: (row) => number(row.reward),
    isNumber: true,
  },
  { name: "Steps", value: (row) => row.steps, text: (row) => number(row.steps), isNumber: true },
  { name: "Time", value: (row) => row.seconds, text: (row) => clock(row.seconds), isNumber: true },
  {
    name: "Frames",
    value: (row) => row.frames,
    text: (row) => (row.inputs_only ? "drawn" : number(row.frames)),
    isNumber: true,
  },
  { name: "Ending", value: (row) => (row.error ? null : ending(row)) },
  { name: "Saved", value: (row) => row.modified, text: (row) => DATES.format(row.modified * 1000), isNumber: true },
];

/** @type {{folder: string, unread: number, rows: Row[]}} */
let shelf = { folder: "", unread: 1, rows: [] };
let sortedBy = COLUMNS.find((column) => column.name === recall("sort")) ?? COLUMNS[COLUMNS.length - 1];
let isAscending = Boolean(recall("ascending"));
/** @type {Row[]} */
let found = [];
let page = Number.parseInt(recall("page"), 10) || 0;

/**
 * Rows without a value come last either way.
 * @param {Row} a
 * @param {Row} b
 */
function compare(a, b) {
  const [first, second] = [sortedBy.value(a) ?? null, sortedBy.value(b) ?? null];
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  const order = typeof first === "number" ? first - Number(second) : NAMES.compare(first, String(second));
  return (isAscending ? order : -order) || NAMES.compare(a.path, b.path);
}

/** @param {Row} row */
function line(row) {
  if (row.error) {
    const problem = make("td", { class: "damaged", colspan: String(COLUMNS.length - 1) }, row.error);
    return make("tr", {}, make("td", {}, row.path), problem);
  }
  const cells = COLUMNS.slice(1).map(({ value, text, isNumber }) =>
    make("td", isNumber ? { class: "number" } : {}, text?.(row) ?? String(value(row) ?? "–")),
  );
  const faults = [row.damage, row.damaged_frames > 0 && `${counted(row.damaged_frames, "frame")} cut or missing`];
  const notes = faults.flatMap((fault) => (fault ? [make("p", { class: "damaged" }, fault)] : []));
  return make("tr", {}, make("td", {}, make("a", { href: `player.html?id=${row.id}` }, row.path), ...notes), ...cells);
}

/** @param {Column} column */
function heading(column) {
  const button = make("button", { type: "button" }, column.name);
  button.onclick = () => {
    isAscending = column === sortedBy ? !isAscending : !column.isNumber;
    sortedBy = column;
    turnTo(0);
  };
  return make("th", { scope: "col", class: column.isNumber ? "number" : "" }, button);
}

/** @param {number} wanted */
function turnTo(wanted) {
  // Nearly every recording's name holds any short number.
  const [asked, seed] = /\bseed[\s:=]*(\d+)/i.exec(searchBox.value) ?? [""];
  const words = searchBox.value.replace(asked, "");
  found = shelf.rows.filter(
    (row) =>
      (!seed || row.seed === seed) && matchesSearch([row.path, row.game, row.seed, row.error ?? ending(row)], words),
  );
  const shown = Math.max(0, Math.min(wanted, Math.ceil(found.length / PAGE_ROWS) - 1));
  page = shelf.unread ? wanted : shown;
  const [start, end] = [shown * PAGE_ROWS, Math.min(found.length, (shown + 1) * PAGE_ROWS)];
  find("rows", HTMLElement).replaceChildren(...found.sort(compare).slice(start, end).map(line));
  for (const [index, cell] of headings.entries()) {
    cell.ariaSort = COLUMNS[index] === sortedBy ? (isAscending ? "ascending" : "descending") : null;
  }
  find("pages", HTMLElement).hidden = found.length <= PAGE_ROWS;
  say("range", `${number(start + 1)} to ${number(end)}`);
  say("count", counted(found.length, "recording") + (shelf.unread ? `; reading ${number(shelf.unread)} more…` : ""));
  say(
    "folder",
    shelf.rows.length || shelf.unread ? shelf.folder : `There is no recording in ${shelf.folder} yet. ${HOW_TO_RECORD}`,
  );
  remember({
    search: searchBox.value,
    sort: sortedBy.name,
    ascending: isAscending ? "1" : "",
    page: String(page || ""),
  });
}

const headings = COLUMNS.map(heading);
find("headings", HTMLElement).append(...headings);
searchBox.oninput = () => turnTo(0);
find("earlier", HTMLElement).onclick = () => turnTo(page - 1);
find("later", HTMLElement).onclick = () => turnTo(page + 1);
moveByKeys("tbody a");
addEventListener("pagehide", () => keepList(found.filter((row) => !row.error).map((row) => row.id)));
while (shelf.unread) {
  shelf = await get("recordings");
  turnTo(page);
}
