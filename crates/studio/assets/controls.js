// Turns what is done to a control into a change of the view, which is the query of the page's address.

import { all } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

export const view = new URLSearchParams(location.search);
let remembering = 0;

/** @returns {string} */
export function query() {
  return view.size ? `?${view}` : "";
}

/** Puts the view into the address bar, though not as often as a slider moves, which a browser would refuse. */
export function remember() {
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, "", location.pathname + query() + location.hash), 100);
}

/**
 * @param {string} name
 * @param {string[]} values
 */
function setAll(name, values) {
  view.delete(name);
  if (values.some((value) => value !== "")) values.forEach((value) => view.append(name, value));
}

/**
 * In a field that shows a percentage, a bare number is one too.
 * @param {HTMLElement} row
 * @param {string} text
 */
function withUnit(row, text) {
  return text.trim() + (row.hasAttribute("data-percent") && /^\s*-?[\d.]+\s*$/.test(text) ? "%" : "");
}

/**
 * @param {HTMLElement} dial
 * @param {Control} control
 */
function turn(dial, control) {
  const { dial: name, untried } = dial.dataset;
  const value = withUnit(dial, control.value);
  const isUntried = value === untried || Number(value) === Number(untried);
  for (const twin of all(dial, "input", HTMLInputElement).filter((twin) => twin !== control)) {
    if (twin.type !== "range") twin.value = value;
    else if (Number.isFinite(parseFloat(value))) twin.valueAsNumber = parseFloat(value);
  }
  dial.classList.toggle("changed", !isUntried);
  // Trials apply in order. A slider's keeps its place, unless a later one that has no slider may cover it.
  const settings = view.getAll("set");
  const place = settings.findLastIndex((setting) => sets(setting, name));
  const names = all(document, "[data-dial]", HTMLElement).map((other) => other.dataset.dial);
  const later = settings.slice(place + 1);
  const stays = place >= 0 && later.every((setting) => names.some((other) => sets(setting, other)));
  const before = (stays ? settings.slice(0, place) : settings).filter((setting) => !sets(setting, name));
  setAll("set", [...before, ...(isUntried ? [] : [`${name}=${value}`]), ...(stays ? later : [])]);
}

/**
 * Whether a `NAME=VALUE` has this name, which may itself hold an `=`.
 * @param {string} setting
 * @param {string} name
 */
function sets(setting, name = "") {
  const text = setting.trimStart();
  return text.startsWith(name) && text.slice(name.length).trimStart().startsWith("=");
}

/**
 * A tuner's tick box carries the range beside it.
 * @param {HTMLElement} row
 * @param {Control} control
 */
function compose(row, control) {
  const [box, low, high] = all(row, "input", HTMLInputElement);
  if (!box || !low || !high) return;
  box.value = `${row.dataset.range}=${withUnit(row, low.value)}..${withUnit(row, high.value)}`;
  box.checked ||= control !== box;
}

/**
 * A monster that is given a second place changes places with whoever had it.
 * @param {HTMLFormElement} form
 * @param {HTMLSelectElement} control
 */
function swap(form, control) {
  const before = control.dataset.was ?? control.querySelector("option[selected]")?.getAttribute("value") ?? "";
  const selects = all(form, "select", HTMLSelectElement);
  const other = selects.find((other) => other !== control && other.value === control.value && other.value !== "");
  if (other && [...other.options].some((option) => option.value === before)) other.value = before;
  selects.forEach((select) => (select.dataset.was = select.value));
}

/**
 * @param {HTMLFormElement} form
 * @param {Element} source
 */
export function read(form, source) {
  const fields = new FormData(form);
  for (const name of new Set(all(form, "input[name], select[name]", Element).map((it) => it.getAttribute("name") ?? ""))) {
    setAll(name, fields.getAll(name).map(String));
  }
  for (const around of all(document, "[data-clears]", HTMLElement).filter((around) => around.contains(source))) {
    around.dataset.clears?.split(" ").forEach((name) => view.delete(name));
  }
}

/**
 * Says whether the control is one of the view's.
 * @param {Control} control
 * @returns {boolean}
 */
export function take(control) {
  const [dial, range] = [control.closest("[data-dial]"), control.closest("[data-range]")];
  if (dial instanceof HTMLElement) {
    // A field is empty for a moment while a number is typed over.
    if (control.value.trim() === "") return false;
    turn(dial, control);
    return true;
  }
  if (!control.form?.hasAttribute("data-view")) return false;
  if (range instanceof HTMLElement) compose(range, control);
  if (control instanceof HTMLSelectElement && control.form.hasAttribute("data-swaps")) swap(control.form, control);
  read(control.form, control);
  return true;
}
