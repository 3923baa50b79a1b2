// What every page needs. Text goes into a page only as text nodes.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Sets an element's text, and hides it while there is none.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const element = find(id, HTMLElement);
  // A screen reader would read an unchanged output again.
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

/**
 * @param {string} id
 * @param {[string, string | null | undefined][]} facts Those without a value are left out.
 */
export function listFacts(id, facts) {
  const pairs = facts.flatMap(([name, value]) => (value ? [make("dt", {}, name), make("dd", {}, value)] : []));
  find(id, HTMLElement).replaceChildren(...pairs);
}

export const SERVER_GONE = "The muniverse command has stopped. Start it again, and use the address that it prints.";

/** @param {string} path */
export async function get(path) {
  const response = await fetch(path).catch(() => Promise.reject(new Error(SERVER_GONE)));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {unknown} error */
export function complain(error) {
  say("problem", error instanceof Error ? error.message : String(error));
}
addEventListener("unhandledrejection", (event) => complain(event.reason));
addEventListener("error", (event) => complain(event.error));

/** @param {string} name */
export function recall(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/**
 * Keeps values in the address, so that reloading and going back return to them.
 * @param {Record<string, string>} values
 */
export function remember(values) {
  const all = { ...Object.fromEntries(new URLSearchParams(location.search)), ...values };
  history.replaceState(null, "", `?${new URLSearchParams(Object.entries(all).filter(([, value]) => value))}`);
}

/**
 * After a click on one of these controls, keys still go to `owner`. Someone who came by Tab stays on the control.
 * @param {HTMLElement} owner
 * @param {string} selector
 */
export function keepKeysFor(owner, selector) {
  for (const control of document.querySelectorAll(selector)) {
    // A button never takes the focus, so a key that is held meanwhile stays held.
    if (!(control instanceof HTMLSelectElement)) {
      control.addEventListener("mousedown", (event) => {
        event.preventDefault();
        owner.focus({ preventScroll: true });
      });
      continue;
    }
    // A menu needs the focus while it is open.
    let wasClicked = false;
    control.addEventListener("pointerdown", () => {
      wasClicked = true;
    });
    control.addEventListener("blur", () => {
      wasClicked = false;
    });
    control.addEventListener("change", () => wasClicked && owner.focus({ preventScroll: true }));
    control.addEventListener("keydown", (event) => {
      if (!wasClicked || event.key === "Tab") return;
      event.preventDefault();
      event.stopPropagation();
      owner.focus({ preventScroll: true });
      owner.dispatchEvent(new KeyboardEvent("keydown", event));
    });
  }
}
