// Finding elements, with their types checked.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T[]}
 */
export function all(parent, selector, kind) {
  return [...parent.querySelectorAll(selector)].filter((found) => found instanceof kind).map((found) => /** @type {T} */ (found));
}

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function one(parent, selector, kind) {
  const [found] = all(parent, selector, kind);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Fills a bar by a share from 0 to 1.
 * @param {ParentNode} parent
 * @param {number} share
 */
export function fill(parent, share) {
  one(parent, ".meter i", HTMLElement).style.width = `${100 * Math.min(Math.max(share || 0, 0), 1)}%`;
}
