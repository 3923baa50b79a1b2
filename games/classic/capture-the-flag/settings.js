// The option `config`: sections of keys, as in gym-cap's INI files.

import { flag, number, OptionError, oneOf, quoted, refuse, whole } from "../families/classic/options.js";

/** @import { Reader } from "../families/classic/options.js" */

export const MAX_UNITS = 250;

/** @type {<T>(section: string, read: Reader<T>, usual: T) => {section: string, read: Reader<T>, usual: T}} */
const key = (section, read, usual) => ({ section, read, usual });

const KEYS = {
  NUM_BLUE: key("elements", whole(1, MAX_UNITS), 4),
  NUM_RED: key("elements", whole(1, MAX_UNITS), 4),
  NUM_BLUE_UAV: key("elements", whole(0, MAX_UNITS), 2),
  NUM_RED_UAV: key("elements", whole(0, MAX_UNITS), 2),
  MAX_STEP: key("control", whole(1, 1e9), 150),
  BLUE_ADV_BIAS: key("control", number(0, 1e6), 0),
  RED_ADV_BIAS: key("control", number(0, 1e6), 0),
  CONTROL_ALL: key("control", flag, false),
  TEAM_MEMORY: key("memory", (name, value) => oneOf("none", "fog")(name, value ?? "none"), "none"),
  RENDER_TEAM_MEMORY: key("memory", flag, false),
  STOCH_TRANSITIONS: key("settings", flag, false),
  STOCH_TRANSITIONS_EPS: key("settings", number(0, 1), 0.1),
  STOCH_ATTACK: key("settings", flag, true),
  STOCH_ATTACK_BIAS: key("settings", number(0, 1e6), 1),
  STOCH_ZONES: key("settings", flag, false),
  BLUE_PARTIAL: key("settings", flag, true),
  RED_PARTIAL: key("settings", flag, true),
  COM_GROUND: key("communication", flag, false),
  COM_AIR: key("communication", flag, false),
  COM_DISTANCE: key("communication", number(-1, 1e6), -1),
  COM_FREQUENCY: key("communication", number(0, 1), 1),
  RESPAWN_FLAG: key("experiments", flag, false),
};

/** @typedef {{[Name in keyof typeof KEYS]: (typeof KEYS)[Name]["usual"]}} Settings */

/** @type {(name: string, value: unknown, expected: string) => [string, unknown][]} */
const entriesOf = (name, value, expected) =>
  value?.constructor === Object ? Object.entries(value) : refuse(name, value, expected);

/** @type {Reader<Settings>} */
export function readSettings(name, config) {
  const keys = new Map(Object.entries(KEYS));
  /** @type {Record<string, unknown>} */
  const given = {};
  for (const [section, values] of entriesOf(name, config, "an object of sections")) {
    for (const [spelling, value] of entriesOf(`${name} section ${quoted(section)}`, values, "an object of keys")) {
      const upper = spelling.toUpperCase();
      const known = keys.get(upper);
      if (known?.section !== section.toLowerCase()) {
        const reason = known ? `it belongs in [${known.section}]` : "there is no such key";
        console.warn(`${name} key ${quoted(spelling)} in [${section}] is ignored: ${reason}`);
        continue;
      }
      const read = known.read(`${name} key ${upper}`, value);
      if ((given[upper] ?? read) !== read) throw new OptionError(`${name} key ${upper} has two values`);
      given[upper] = read;
    }
  }
  return /** @type {Settings} */ (Object.fromEntries([...keys].map(([key, { usual }]) => [key, given[key] ?? usual])));
}
