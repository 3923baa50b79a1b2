// Walks the browser's own interfaces in a window or a worker. Returns each member that can answer later or read real
// progress, as "Interface.member". All of an interface's events count as one member, "on*".
// biome-ignore lint/correctness/noUnusedVariables: the test appends a call.
function walkInterfaces() {
  const READS_PROGRESS =
    /^(now|readyState|networkState|complete|buffered|memory|deref)$|(?<!At|date|delay)[tT]ime(stamp|Stamp|Origin)?$|Latency$|Stats$|PlaybackQuality$/;
  const TAKES_CALLBACK =
    /^(set(Timeout|Interval)|.*equestAnimationFrame|.*Callback|toBlob|observe|register|(getCurrent|watch)Position|getAsString|waitAsync|timeout|readable|.*(Sync|Query)Parameter|clientWaitSync)$/;
  const NOT_BROWSER_WORK = /^(Promise|Array|Date|Temporal|AsyncDisposableStack|walkInterfaces)$/;
  const stranger = Object.create(null);
  // A call on the wrong kind of object does nothing. It throws, unless the member returns a promise, which is rejected.
  const givesPromise = (method) => {
    try {
      const result = method.call(stranger);
      return result instanceof Promise && Boolean(result.catch(() => {}));
    } catch {
      return false;
    }
  };
  const found = new Set();
  const walk = (name, owner) => {
    if (Object.hasOwn(owner, Symbol.asyncIterator)) found.add(`${name}.asyncIterator`);
    for (const [member, { value, get, set }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (member === "constructor" || /^[A-Z]/.test(member) || NOT_BROWSER_WORK.test(member)) continue;
      const method = get ?? (typeof value === "function" && value);
      if (set && member.startsWith("on")) found.add(`${name}.on*`);
      else if (READS_PROGRESS.test(member) || TAKES_CALLBACK.test(member) || (method && givesPromise(method)))
        found.add(`${name}.${member}`);
    }
  };
  walk("self", self);
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(self))) {
    if (Object(value) !== value || !/^[A-Z]/.test(name) || NOT_BROWSER_WORK.test(name)) continue;
    walk(name, value);
    if (value.prototype) walk(name, value.prototype);
  }
  return [...found];
}
