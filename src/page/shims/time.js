// Makes every API that reads the time read the virtual clock.

import { replaceAccessor, replaceConstructor, replaceMethod } from "../support/replace-builtins.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Method, Realm } from "../support/replace-builtins.js" */

/** @typedef {{epoch: number}} Calendar the date when the clock reads 0, which a seed may change after installation */

export const EPOCH = Date.UTC(2025, 0, 1);
const USER_TIMING = ["mark", "measure"];
/** The times in the page's navigation entry. Loading takes no game time, so all are 0. */
const LOADING_TIME = /(Start|End|Time|^duration|^dom(Interactive|Complete))$/;
const parseDate = Date.parse;

/**
 * @param {Realm} realm a window or a worker
 * @param {Clock} clock
 * @param {Calendar} calendar
 */
export function installTime(realm, clock, calendar) {
  const now = () => calendar.epoch + Math.floor(clock.read());
  installDates(realm, now);
  installPerformance(realm, clock, calendar);

  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  replaceAccessor(realm.Event.prototype, "timeStamp", () => ({
    get() {
      if (!stamps.has(this)) stamps.set(this, clock.read());
      return stamps.get(this);
    },
  }));
  replaceConstructor(realm, "File", (build, [parts, name, options]) =>
    build([parts, name, { lastModified: now(), ...options }]),
  );
  replaceAccessor(realm.Document?.prototype, "lastModified", () => ({ get: () => "01/01/2025 00:00:00" }));
  // The browser expires cookies by the real date, not the page's. So a cookie's expiry is dropped unless it has passed.
  replaceAccessor(realm.Document?.prototype, "cookie", ({ set }) => ({
    set(cookie) {
      const withoutExpiry = String(cookie).replace(/;\s*(?:expires=([^;]*)|max-age=([^;]*))/gi, (_, date, age) =>
        parseDate(date) <= now() || Number(age) <= 0 ? "; max-age=0" : "",
      );
      set.call(this, withoutExpiry);
    },
  }));
}

/**
 * @param {any} realm
 * @param {() => number} now
 */
function installDates(realm, now) {
  const NativeDate = realm.Date;
  replaceMethod(NativeDate, "now", () => () => now());
  replaceConstructor(
    realm,
    "Date",
    (build, args) => build(args.length === 0 ? [now()] : args),
    () => new NativeDate(now()).toString(),
  );

  const formatter = realm.Intl.DateTimeFormat.prototype;
  replaceAccessor(formatter, "format", ({ get }) => ({
    get() {
      const format = get.call(this);
      return (date = now()) => format(date);
    },
  }));
  replaceMethod(
    formatter,
    "formatToParts",
    (native) =>
      function (date = now()) {
        return native.call(this, date);
      },
  );

  const temporal = realm.Temporal;
  const instant = () => temporal.Instant.fromEpochMilliseconds(now());
  const zoned = (zone = "UTC") => instant().toZonedDateTimeISO(zone);
  replaceMethod(temporal?.Now, "instant", () => instant);
  replaceMethod(temporal?.Now, "zonedDateTimeISO", () => zoned);
  for (const kind of ["DateTime", "Date", "Time"]) {
    replaceMethod(temporal?.Now, `plain${kind}ISO`, () => (zone) => zoned(zone)[`toPlain${kind}`]());
  }
}

/**
 * @param {any} realm
 * @param {Clock} clock
 * @param {Calendar} calendar
 */
function installPerformance(realm, clock, calendar) {
  const { performance } = realm;
  const timeline = realm.Performance.prototype;
  replaceMethod(timeline, "now", () => () => clock.read());
  replaceAccessor(timeline, "timeOrigin", () => ({ get: () => calendar.epoch }));
  const legacy = realm.PerformanceTiming?.prototype;
  for (const name of Object.keys(legacy ?? {})) replaceAccessor(legacy, name, () => ({ get: () => calendar.epoch }));
  for (const owner of [timeline, legacy]) replaceMethod(owner, "toJSON", withReplacedGetters);

  /** @type {(options: object | undefined) => object} */
  const startingNow = (options) => ({ startTime: clock.read(), ...options });
  replaceConstructor(realm, "PerformanceMark", (build, [name, options]) => build([name, startingNow(options)]));
  replaceMethod(timeline, "mark", (native) => (name, options) => native.call(performance, name, startingNow(options)));
  replaceMethod(timeline, "measure", (native) => (name, start, end) => {
    const span = typeof start === "object" && start ? { ...start } : { start, end };
    if (span.end === undefined && (span.start === undefined || span.duration === undefined)) span.end = clock.read();
    return native.call(performance, name, span);
  });

  // Only marks, measures and the navigation are shown, because all other performance entries hold real times.
  for (const name of ["getEntries", "getEntriesByType", "getEntriesByName"]) {
    replaceMethod(timeline, name, (native) => (...args) => {
      /** @type {PerformanceEntry[]} */
      const entries = native.apply(performance, args);
      for (const entry of entries) if (entry.entryType === "navigation") hideLoadingTimes(entry);
      return entries.filter(({ entryType }) => USER_TIMING.includes(entryType) || entryType === "navigation");
    });
  }
  replaceMethod(
    realm.PerformanceObserver.prototype,
    "observe",
    (native) =>
      function (options) {
        const types = USER_TIMING.filter((type) => options.type === type || options.entryTypes?.includes(type));
        if (types.length > 0) native.call(this, options.type ? options : { entryTypes: types });
      },
  );
}

/** @param {PerformanceEntry} entry */
function hideLoadingTimes(entry) {
  if (Object.hasOwn(entry, "toJSON")) return;
  for (const name in entry) if (LOADING_TIME.test(name)) Object.defineProperty(entry, name, { value: 0 });
  replaceMethod(entry, "toJSON", withReplacedGetters);
}

/**
 * The browser's `toJSON` reads its own values, and not the getters that we have replaced.
 * @param {Method} native
 * @returns {Method}
 */
function withReplacedGetters(native) {
  return function () {
    const fields = native.call(this);
    for (const name of Object.keys(fields)) fields[name] = this[name]?.toJSON?.() ?? this[name];
    return fields;
  };
}
