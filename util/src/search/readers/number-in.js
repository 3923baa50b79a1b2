export const NUMBERS = /(?:(?<!\w)-)?(?:\d{1,3}(?:[,\s]\d{3})+(?!\d)|\d+)(?:\.\d+)?/g;
// One of the numbers in a text.
/** @type {(text: string | undefined, index?: number) => number} */
export const numberIn = (text, index = 0) => Number(text?.match(NUMBERS)?.[index]?.replace(/[,\s]/g, ""));
