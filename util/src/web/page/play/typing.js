// Which key of a US keyboard types what a person's own key has typed.

const CODES = "Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash".split(" ");
const PLAIN = "`-=[]\\;',./";
const SHIFTED = '~_+{}|:"<>?';
const SHIFTED_DIGITS = ")!@#$%^&*(";

/**
 * @param {string} key as in `KeyboardEvent.key`
 * @returns {{code: string, shift?: boolean}} without `shift` if the key types nothing
 */
export function keyThatTypes(key) {
  if (/^[a-z]$/i.test(key)) return { code: `Key${key.toUpperCase()}`, shift: key < "a" };
  if (/^\d$/.test(key)) return { code: `Digit${key}`, shift: false };
  if (key.length !== 1) return { code: key };
  if (SHIFTED_DIGITS.includes(key)) return { code: `Digit${SHIFTED_DIGITS.indexOf(key)}`, shift: true };
  return { code: CODES[Math.max(PLAIN.indexOf(key), SHIFTED.indexOf(key))] ?? "", shift: SHIFTED.includes(key) };
}
