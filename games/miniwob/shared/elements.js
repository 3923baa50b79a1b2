// What is in view, for agents that read the page. Unlike the tasks' own listing, this leaves no marks on it.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */
/** @typedef {{tag: string, box: number[], parent: number | null} & Record<string, unknown>} Listed */

const TRANSPARENT = "rgba(0, 0, 0, 0)";

/** @returns {Listed[]} in document order */
export function visibleElements() {
  /** @type {Listed[]} */
  const listed = [];
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  /**
   * @param {Element} element
   * @param {number | null} parent
   * @param {Edges} flowClip what the ancestors leave visible
   * @param {Edges} positionedClip the same for an absolute element, which escapes those that are not positioned
   */
  function visit(element, parent, flowClip, positionedClip) {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.opacity === "0") return;
    const clip = { absolute: positionedClip, fixed: viewport }[style.position] ?? flowClip;
    const edges = element.getBoundingClientRect();
    const isShown = style.visibility === "visible";
    const box = isShown && boxOf(element instanceof SVGGeometryElement ? withThickness(edges) : edges, clip);
    const own = box ? listed.push({ tag: element.localName, box, parent, ...describe(element, style) }) - 1 : parent;
    if (element.childElementCount === 0) return;

    const isOpenList = element instanceof HTMLSelectElement && element.matches(":open");
    const inner = style.overflow === "visible" || isOpenList ? clip : overlap(edges, clip);
    for (const child of element.childNodes) {
      if (child instanceof Element) visit(child, own, inner, style.position === "static" ? positionedClip : inner);
      else if (child instanceof Text && isShown && tidy(child.data)) {
        const range = new Range();
        range.selectNode(child);
        const box = boxOf(range.getBoundingClientRect(), inner);
        if (box) listed.push({ tag: "#text", box, parent: own, text: tidy(child.data), color: style.color });
      }
    }
  }

  for (const element of document.body.children) visit(element, null, viewport, viewport);
  return listed;
}

/**
 * Members that would be empty or false are left out, except a control's `value` and `checked`.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function describe(element, style) {
  const hasOwnText = element.childElementCount === 0 && element.localName !== "textarea" && style.fontSize !== "0px";
  const text = hasOwnText && tidy(element.textContent ?? "");
  const traits = {
    id: element.id,
    classes: element.getAttribute("class"),
    text,
    label: element.getAttribute("placeholder") ?? element.getAttribute("alt"),
    color: element instanceof SVGElement ? element.localName !== "svg" && style.fill : text && style.color,
    background: style.backgroundColor !== TRANSPARENT && style.backgroundColor,
    focused: element === document.activeElement,
    disabled: element.matches(":disabled"),
  };
  return { ...Object.fromEntries(Object.entries(traits).filter(([, trait]) => trait)), ...settingOf(element) };
}

/** @param {Element} element */
function settingOf(element) {
  if (element instanceof HTMLInputElement) {
    const { type, checked, value } = element;
    return type === "checkbox" || type === "radio" ? { type, checked } : { type, value };
  }
  if (element instanceof HTMLOptionElement) return { checked: element.selected };
  return element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement ? { value: element.value } : {};
}

/** @param {string} text */
const tidy = (text) => text.replace(/\s+/g, " ").trim();

/**
 * A level or upright line has no area of its own.
 * @param {Edges} edges
 */
function withThickness({ left, top, right, bottom }) {
  const least = Math.max(right - left, bottom - top) >= 1 ? 1 : 0;
  return { left, top, right: Math.max(right, left + least), bottom: Math.max(bottom, top + least) };
}

/** @type {(a: Edges, b: Edges) => Edges} */
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/**
 * The x, y, width and height of the part within `clip`, if there is any.
 * @param {Edges} edges
 * @param {Edges} clip
 */
function boxOf(edges, clip) {
  const { left, top, right, bottom } = overlap(edges, clip);
  const box = [left, top, right - left, bottom - top].map((length) => Math.round(length * 100) / 100);
  return box[2] > 0 && box[3] > 0 && box;
}
