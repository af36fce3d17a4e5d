// A link was drawn for the view of its time. As it is used, it is given whatever has changed in the view since.

import { addressOf, path } from "./host.js";
import { setAll, view } from "./view.js";

/** The names that go on to other pages, in the groups that belong together. @type {string[][]} */
const CARRIED = JSON.parse(document.body.dataset.carried ?? "[]");

/** The view that each part was drawn for. @type {WeakMap<Element, URLSearchParams>} */
const drawnFor = new WeakMap([[document.body, new URLSearchParams(view)]]);
/** A link as it was drawn, and as it was last brought up to date. @type {WeakMap<Element, [string, string]>} */
const updated = new WeakMap();

/**
 * @param {Element} part
 * @param {string} query
 */
export function noteDrawn(part, query) {
  drawnFor.set(part, new URLSearchParams(query));
}

/**
 * @param {Element | null} element
 * @returns {URLSearchParams}
 */
function viewOf(element) {
  return element ? (drawnFor.get(element) ?? viewOf(element.parentElement)) : view;
}

/**
 * The name in `NAME=VALUE`. An `=` in brackets is a part of it.
 * @param {string} setting
 */
export function nameIn(setting) {
  return (setting.match(/^(?:\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\]|[^=])*/)?.[0] ?? "").trim();
}

/**
 * The present trial changes, with those that a link undoes taken out and those that it makes put in.
 * @param {string[]} then
 * @param {string[]} linked
 */
function mergeTrials(then, linked) {
  const [undone, made] = [then.filter((it) => !linked.includes(it)), linked.filter((it) => !then.includes(it))];
  const touched = new Set([...undone, ...made].map(nameIn));
  return [...view.getAll("set").filter((setting) => !touched.has(nameIn(setting))), ...made];
}

/**
 * @param {Element} element
 * @param {"href" | "action"} attribute
 */
export function update(element, attribute) {
  const [now, [before, after] = ["", ""]] = [element.getAttribute(attribute) ?? "", updated.get(element)];
  const [drawn, then] = [now === after ? before : now, viewOf(element)];
  if (!drawn.startsWith("/")) return;
  const link = new URL(drawn, location.href);
  const isHere = link.pathname.split("/")[1] === path().split("/")[1];
  const own = [...new Set([...then.keys(), ...view.keys()])].filter((name) => isHere && !CARRIED.flat().includes(name));
  const values = (/** @type {URLSearchParams} */ within, /** @type {string[]} */ group) =>
    JSON.stringify(group.map((name) => within.getAll(name)));
  for (const group of [...CARRIED, ...own.map((name) => [name])]) {
    if (values(view, group) === values(then, group) || element.getAttribute("data-drops") === group[0]) continue;
    if (values(link.searchParams, group) === values(then, group)) {
      group.forEach((name) => setAll(link.searchParams, name, view.getAll(name)));
    } else if (group[0] === "set") {
      setAll(link.searchParams, "set", mergeTrials(then.getAll("set"), link.searchParams.getAll("set")));
    }
  }
  const fresh = addressOf(link.pathname + link.search + link.hash);
  updated.set(element, [drawn, fresh]);
  element.setAttribute(attribute, fresh);
}

// Between them, these come before every way to follow a link, open it in a new tab or copy it.
for (const kind of ["pointerdown", "keydown", "click", "auxclick", "contextmenu"]) {
  document.addEventListener(kind, ({ target }) => {
    const link = target instanceof Element ? target.closest("a[href]") : null;
    if (link) update(link, "href");
  }, true);
}
