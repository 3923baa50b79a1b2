// The latest text of each form, with `#` for a number, and of each form and place.
/** @type {Map<string, string>} */
export const latestTexts = new Map();
/** @type {(owner: any, name: string) => void} */
const noteTextsOf = (owner, name) => {
  owner[name] = new Proxy(owner[name], {
    apply(method, target, args) {
      const [text, x, y] = [String(args[0]), Math.round(args[1] ?? 0), Math.round(args[2] ?? 0)];
      const form = text.replace(/(?:(?<!\w)-)?\d(?:[\d,.]|\s(?=\d{3}(?!\d)))*/g, "#");
      latestTexts.set(form, text);
      if (form !== text) latestTexts.set(`${form} @${y}`, text).set(`${form} @${x},${y}`, text);
      return Reflect.apply(method, target, args);
    },
  });
};
for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D])
  for (const name of ["fillText", "strokeText"]) noteTextsOf(prototype, name);
for (const name of ["alert", "confirm"]) noteTextsOf(window, name);
/** @param {string} form */
export const drawnText = (form) => latestTexts.get(form);
