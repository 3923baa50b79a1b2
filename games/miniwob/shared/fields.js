// An instruction's fields, by the templates in its task's manifest. In a template, `{name}` is any text,
// `{name:a|b}` is one of those words, `{name...}` is a list with commas, and `[[text]]` may be absent.

const PART = /\{(\w+)(\.\.\.|:[^}]+)?\}|\[\[|\]\]|[^\w\s]/g;
const OPTIONAL = { "[[": "(?:", "]]": ")?" };
/** How the tasks write an empty list. */
const NO_ITEMS = "nothing";

/** @param {string} template */
function patternOf(template) {
  const source = template.replace(PART, (part, name, form) => {
    if (name) return `(?<${name}>${form?.startsWith(":") ? form.slice(1) : ".+?"})`;
    return Reflect.get(OPTIONAL, part) ?? `\\${part}`;
  });
  return new RegExp(`^${source}$`);
}

/**
 * @param {string} instruction
 * @param {string[]} templates the first that fits is used; a task whose instruction never varies has none
 * @returns {Record<string, string | string[]>}
 */
export function fieldsOf(instruction, templates) {
  if (templates.length === 0) return {};
  for (const template of templates) {
    const match = patternOf(template).exec(instruction);
    if (!match) continue;
    const found = Object.entries(match.groups ?? {}).filter(([, text]) => text !== undefined);
    return Object.fromEntries(
      found.map(([name, text]) => [name, template.includes(`{${name}...}`) ? itemsOf(text) : text]),
    );
  }
  throw new Error(`no template in the option "instructions" fits ${JSON.stringify(instruction)}`);
}

/** @param {string} list */
const itemsOf = (list) => (list === NO_ITEMS ? [] : list.split(/, ?/));
