/**
 * An element and its ancestors, innermost first.
 * @param {any} element
 * @returns {Element[]}
 */
export function selfAndAncestors(element) {
  const elements = [];
  for (let each = element; each; each = each.parentElement ?? each.parentNode?.host) elements.push(each);
  return elements;
}
