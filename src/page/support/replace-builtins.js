// Replacing built-ins while keeping their names, lengths and property attributes.

/** @typedef {Window & typeof globalThis} Realm */
/** @typedef {(this: any, ...args: any[]) => any} Method */

/**
 * Replaces a method, if this browser has it.
 * @param {any} owner
 * @param {string} name
 * @param {(native: Method) => Method} make
 */
export function replaceMethod(owner, name, make) {
  const native = owner?.[name];
  if (typeof native !== "function") return;
  const method = Object.defineProperties(make(native), { name: { value: name }, length: { value: native.length } });
  Object.defineProperty(owner, name, { value: method, writable: true, configurable: true });
}

/**
 * Replaces an accessor's getter, its setter or both, if this browser has it.
 * @param {any} owner
 * @param {string} name
 * @param {(native: {get: Method, set: Method}) => {get?: Method, set?: Method}} make
 */
export function replaceAccessor(owner, name, make) {
  const native = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (native?.get) Object.defineProperty(owner, name, make(native));
}

/**
 * Replaces a class by one that has the same prototype and statics, and can still be extended.
 * @param {any} realm
 * @param {string} name
 * @param {(build: (args: any[]) => any, args: any[], subclass: Function) => any} construct
 * @param {Method} [call] what the class does when called without `new`
 */
export function replaceConstructor(realm, name, construct, call) {
  if (!realm[name]) return;
  const replacement = new Proxy(realm[name], {
    construct: (native, args, subclass) =>
      construct((given) => Reflect.construct(native, given, subclass), args, subclass),
    apply: call,
  });
  replacement.prototype.constructor = replacement;
  realm[name] = replacement;
}

/**
 * Calls `onUse` before each use of the named methods and setters.
 * @param {any} owner
 * @param {string[]} names
 * @param {(target: any, args: any[]) => void} onUse
 */
export function watchMembers(owner, names, onUse) {
  /** @type {(native: Method) => Method} */
  const watched = (native) =>
    function (...args) {
      onUse(this, args);
      return native.apply(this, args);
    };
  for (const name of names) {
    if (Object.getOwnPropertyDescriptor(owner, name)?.set)
      replaceAccessor(owner, name, ({ set }) => ({ set: watched(set) }));
    else replaceMethod(owner, name, watched);
  }
}

/**
 * Keeps the browser's own events of these types from the page's listeners, and hands them to `onEvent`.
 * Call this before the page can add a listener to `target`.
 * @param {EventTarget} target
 * @param {string[]} types
 * @param {(event: any) => boolean | void} [onEvent] returns false to let the event through after all
 */
export function intercept(target, types, onEvent) {
  /** @param {Event} event */
  const listener = (event) => {
    if (event.isTrusted && onEvent?.(event) !== false) event.stopImmediatePropagation();
  };
  for (const type of types) target.addEventListener(type, listener, true);
}
