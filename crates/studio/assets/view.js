// The view: all that the page shows follows from it, and the address bar holds it.

import { showQuery, shownQuery } from "./host.js";

/** A browser refuses to change its address more than about a hundred times in ten seconds. */
const BURST = { count: 6, ms: 900 };

export const view = new URLSearchParams(document.body.dataset.address);
/** When the address was last changed, oldest first. */
const remembered = Array(BURST.count).fill(-Infinity);
let remembering = 0;

/** @returns {string} */
export function query() {
  return view.size ? `?${view}` : "";
}

/** Puts the view into the address bar, at once unless a slider is being dragged. */
export function remember() {
  clearTimeout(remembering);
  if (shownQuery() === query()) return;
  const wait = remembered[0] + BURST.ms - performance.now();
  if (wait > 0) return void (remembering = setTimeout(remember, wait));
  remembered.push(performance.now());
  remembered.shift();
  showQuery(query());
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
