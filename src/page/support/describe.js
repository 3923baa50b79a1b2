// Turns values into text for the log and for error messages.

export const MAX_LINE_LENGTH = 2000;
const MAX_PREVIEW_KEYS = 8;
const objectToString = Object.prototype.toString;

/**
 * Returns any value as text. Where possible, it runs none of the value's own code.
 * @param {any} value
 * @returns {string}
 */
export function describe(value, nested = false) {
  try {
    if (typeof value === "string") return nested ? JSON.stringify(value.slice(0, MAX_LINE_LENGTH)) : value;
    if (typeof value !== "object" || value === null) return String(value);
    if (typeof value.message === "string") return String(value.stack ?? value);
    if (nested || ArrayBuffer.isView(value)) return objectToString.call(value);
    if (Array.isArray(value)) {
      const items = value.slice(0, MAX_PREVIEW_KEYS).map((item) => describe(item, true));
      return `[${items.join()}]`;
    }
    const keys = Object.keys(value).slice(0, MAX_PREVIEW_KEYS);
    return `{${keys.map((key) => `${key}: ${describe(value[key], true)}`).join(", ")}}`;
  } catch {
    return "[unprintable]";
  }
}
