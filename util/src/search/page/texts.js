// The text that a game has drawn or shows, as places.

import { latestTexts } from "../readers/drawn-text.js";
import { NUMBERS, numberIn } from "../readers/number-in.js";
import { shownText } from "../readers/shown-text.js";
import { triedToLeave } from "../readers/tried-to-leave.js";
import { quoted } from "./expressions.js";
import { numberHint, saysGameOver } from "./hints.js";

/** @import { Place } from "./expressions.js" */

const MAX_TEXT_LENGTH = 200;
const MAX_TEXT_ELEMENTS = 3000;
const { ownText, selectorOf } = /** @type {any} */ (window).muniverseInspector;

const pageElements = () =>
  [...document.querySelectorAll("body, body :not(script, style, noscript, canvas)")].slice(0, MAX_TEXT_ELEMENTS);

/**
 * Each number in a text.
 * @param {string} code an expression for the text
 * @param {string} text
 * @param {string} label names the first number, if the words before it do not
 * @param {Place["kind"]} kind
 * @returns {(Place & {value: number})[]}
 */
export function numbersInText(code, text, label, kind) {
  if (text.length > MAX_TEXT_LENGTH) return [];
  const words = text.split(NUMBERS);
  return words.slice(1).map((after, index) => ({
    expression: `numberIn(${code}${index ? `, ${index}` : ""})`,
    kind,
    hint: numberHint(words[index]) ?? (words.length === 2 ? (numberHint(label) ?? numberHint(after)) : undefined),
    value: numberIn(text, index),
  }));
}

export function textNumbers() {
  const drawn = [...latestTexts].flatMap(([form, text]) =>
    numbersInText(`drawnText(${quoted(form)})`, text, "", "text"),
  );
  const shown = pageElements().filter((element) => /\d/.test(ownText(element)));
  return drawn.concat(
    shown.flatMap((element) => {
      const selector = selectorOf(element);
      const before = element.previousSibling?.textContent?.trim() || element.previousElementSibling?.textContent;
      const label = [element.id, element.className, before, element.parentElement?.id].find((each) =>
        numberHint(String(each ?? "")),
      );
      const code = `document.querySelector(${quoted(selector)})?.textContent`;
      return numbersInText(code, element.textContent, String(label ?? ""), "text");
    }),
  );
}

/** @returns {Place[]} Tests that are true now, each that some text or element is on show, or would be. */
export function textsOnShow() {
  /** @type {(expression: string, text: string) => Place} */
  const place = (expression, text) => ({ expression, kind: "text", hint: saysGameOver(text) ? "end" : undefined });
  const forms = [...latestTexts.keys()].filter((form) => !/ @[-\d,]+$/.test(form) && form.length <= MAX_TEXT_LENGTH);
  const found = forms.map((form) => place(`drawnText(${quoted(form)}) !== undefined`, form));
  if (triedToLeave()) found.push({ expression: "triedToLeave()", kind: "variable", hint: "end" });
  for (const element of pageElements()) {
    const words = ownText(element).match(/\p{L}[\p{L} ]{0,40}\p{L}/u)?.[0];
    if (!words && !element.id) continue;
    const selector = selectorOf(element);
    if (shownText(selector) === undefined) continue;
    const code = `shownText(${quoted(selector)})`;
    if (words) found.push(place(`${code}?.includes(${quoted(words)})`, ownText(element)));
    else found.push(place(`${code} !== undefined`, element.id));
  }
  return found;
}
