/**
 * `JSON.stringify`, without any `toJSON` that a library has given to all arrays or all objects, as Prototype 1.6 does.
 * @param {unknown} value
 * @returns {string | undefined}
 */
export function toJson(value) {
  const added = [Reflect.get(Array.prototype, "toJSON"), Reflect.get(Object.prototype, "toJSON")].filter(Boolean);
  if (added.length === 0) return JSON.stringify(value);
  return JSON.stringify(value, function (key, converted) {
    return added.includes(this[key]?.toJSON) ? this[key] : converted;
  });
}
