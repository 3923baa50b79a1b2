// The panel of `muniverse inspect`: narrowing down places, asking the game, and plotting its score and its end.

import { complain, find, make, say } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { drawPlot } from "../shared/plot.js";

/** @import { Connection } from "./connection.js" */
/** @import { Episode } from "./episode.js" */
/**
 * @typedef {object} Listing
 * @property {"number" | "end"} [search]
 * @property {number} count
 * @property {number[]} given
 * @property {{place: string, lacks: string, value: unknown}[]} places
 */

const ROLES = { number: ["score", "lives"], end: ["done"] };

export class SearchPanel {
  /** @type {[number, number][]} */
  #scores = [];
  #isBusy = false;
  #episode;
  #connection;

  /**
   * @param {Episode} episode
   * @param {Connection} connection
   * @param {() => void} restart
   */
  constructor(episode, connection, restart) {
    this.#episode = episode;
    this.#connection = connection;
    this.restart = restart;
    for (const id of ["search", "timeline"]) find(id, HTMLElement).hidden = false;
    find("inside", HTMLDetailsElement).open = true;
    const [shown, expression] = [find("shown", HTMLInputElement), find("expression", HTMLInputElement)];
    shown.onfocus = expression.onfocus = () => episode.pause();
    /** @type {(id: string, act: () => void) => void} */
    const onSubmit = (id, act) =>
      find(id, HTMLFormElement).addEventListener("submit", (event) => {
        event.preventDefault();
        act();
      });
    onSubmit("narrow", () => {
      this.#search({ ask: "narrow", value: shown.valueAsNumber }, "Searching…");
      shown.value = "";
    });
    find("ended", HTMLElement).onclick = () => this.#search({ ask: "ended" }, "Playing other episodes to compare…");
    find("forget", HTMLElement).onclick = () => this.#search({ ask: "forget" }, "");
    onSubmit("evaluate", async () => {
      say("answer", (await this.#ask({ ask: "evaluate", expression: expression.value }))?.text ?? "");
    });
  }

  /** @param {import("../shared/types.d.ts").Tally} tally */
  plot({ steps, score, done }) {
    if (steps === 0) {
      this.#scores = [];
      this.#show({ count: 0, given: [], places: [] });
    }
    if (score !== (this.#scores.at(-1)?.[1] ?? 0)) this.#scores.push([steps, score]);
    drawPlot(this.#scores, steps)(done ? steps : 0);
    say("ending", done ? `done() turned true after step ${number(steps)}.` : "done() is false.");
  }

  /** Shows what the listed places hold now. */
  async refresh() {
    const cells = [...find("places", HTMLElement).querySelectorAll("output")];
    if (this.#isBusy || cells.length === 0) return;
    /** @type {Listing} */
    const { places } = await this.#connection.search({ ask: "list" }).catch(() => ({ places: [] }));
    for (const [index, cell] of cells.entries()) cell.textContent = String(places[index]?.value ?? "none");
  }

  /** @param {object} question */
  async #ask(question) {
    this.#episode.pause();
    this.#isBusy = true;
    const answer = await this.#connection.search(question).catch(complain);
    this.#isBusy = false;
    return answer;
  }

  /**
   * @param {object} question
   * @param {string} meanwhile
   */
  async #search(question, meanwhile) {
    complain("");
    say("count", meanwhile);
    say("written", "");
    this.#show((await this.#ask(question)) ?? { count: 0, given: [], places: [] });
  }

  /** @param {Listing} listing */
  #show({ search, count, given, places }) {
    const hasOnlyZeros = search === "number" && given.every((value) => value === 0);
    const counted = `${number(count)} ${count === 1 ? "place fits" : "places fit"}${given?.length ? ` ${given.join(", ")}` : ""}.`;
    say("count", hasOnlyZeros ? "Most of a game holds 0. Play until the number changes." : search ? counted : "");
    const rows = places.map(({ place, lacks, value }, index) => {
      const buttons = ROLES[search ?? "number"].map((role) =>
        Object.assign(make("button", { type: "button" }, `Use as ${role}`), { onclick: () => this.#pick(index, role) }),
      );
      const choice = lacks ? [`It has yet to see ${lacks}.`] : buttons;
      return make(
        "li",
        {},
        make("code", { title: place }, place),
        make("output", {}, String(value ?? "none")),
        ...choice,
      );
    });
    find("places", HTMLElement).replaceChildren(...rows);
  }

  /**
   * @param {number} index
   * @param {string} role
   */
  async #pick(index, role) {
    say("written", "Trying it in a fresh page and on other seeds…");
    const answer = await this.#ask({ ask: "pick", index, role });
    say("written", answer ? `Wrote ${answer.written}() in adapter.js; ${answer.evidence}.` : "");
    if (answer) this.restart();
  }
}
