// Finds a window's shadow roots, which need the runtime's style sheet and listeners just as a document does.

import { intercept, replaceMethod } from "../support/replace-builtins.js";

/** @import { Realm } from "../support/replace-builtins.js" */

/** No script can reach such a root, so it is made open. `browser/responses.rs` does the same to pages. */
const DECLARED_CLOSED = /shadowrootmode\s*=\s*(?:closed\b|"closed"|'closed')/i;

/**
 * @param {Realm} realm
 * @param {(root: ShadowRoot) => void} onRoot called once for each root
 */
export function watchShadowRoots(realm, onRoot) {
  /** @type {WeakSet<ShadowRoot>} */
  const seen = new WeakSet();
  /** @param {ShadowRoot} root */
  const add = (root) => {
    if (!seen.has(root)) onRoot(root);
    seen.add(root);
    return root;
  };
  /** @param {ParentNode} parent */
  const addDeclared = (parent) => {
    for (const { shadowRoot } of parent.querySelectorAll("*")) if (shadowRoot) addDeclared(add(shadowRoot));
  };

  replaceMethod(
    realm.Element.prototype,
    "attachShadow",
    (native) =>
      function (options) {
        return add(native.call(this, options));
      },
  );
  for (const { prototype } of [realm.Element, realm.ShadowRoot]) {
    replaceMethod(
      prototype,
      "setHTMLUnsafe",
      (native) =>
        function (html, options) {
          native.call(this, String(html).split(DECLARED_CLOSED).join("shadowrootmode=open "), options);
          addDeclared(this);
        },
    );
  }
  intercept(realm, ["DOMContentLoaded"], () => {
    addDeclared(realm.document);
    return false;
  });
}
