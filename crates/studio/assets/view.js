// The view: all that the page shows follows from it, and the address bar holds it.

/** A browser refuses to change its address much more often. */
const BETWEEN_ADDRESSES_MS = 150;

export const view = new URLSearchParams(document.body.dataset.address);
let [remembered, remembering] = [-Infinity, 0];

/** @returns {string} */
export function query() {
  return view.size ? `?${view}` : "";
}

/** Puts the view into the address bar, at once or very soon. */
export function remember() {
  clearTimeout(remembering);
  const wait = remembered + BETWEEN_ADDRESSES_MS - performance.now();
  if (wait > 0) return void (remembering = setTimeout(remember, wait));
  remembered = performance.now();
  history.replaceState(null, "", location.pathname + query() + location.hash);
}

/**
 * @param {URLSearchParams} within
 * @param {string} name
 * @param {string[]} values
 */
export function setAll(within, name, values) {
  within.delete(name);
  if (values.some((value) => value !== "")) values.forEach((value) => within.append(name, value));
}

/**
 * Takes the same view as the server has spelt it out.
 * @param {string} settled
 */
export function adopt(settled) {
  [...view.keys()].forEach((name) => view.delete(name));
  new URLSearchParams(settled).forEach((value, name) => view.append(name, value));
  remember();
}
