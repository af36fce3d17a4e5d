// Turns what is done to a control into a change of the view, which is the query of the page's address.

import { all } from "./dom.js";
import { nameIn } from "./links.js";
import { setAll, view } from "./view.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * In a field that shows a percentage, a bare number is read as a spreadsheet reads it: 85 and 0.85 are both 85%.
 * @param {Control} control
 */
function withUnit(control) {
  const text = control.value.trim();
  if (!control.closest("[data-percent]") || !/^-?\d*[.,]?\d*$/.test(text) || !/\d/.test(text)) return text;
  const number = Number(text.replace(",", "."));
  return `${control.type !== "range" && Math.abs(number) < 1 ? Number((100 * number).toPrecision(12)) : text}%`;
}

/**
 * @param {HTMLElement} dial
 * @param {Control} control
 */
function turn(dial, control) {
  const { dial: name = "", untried } = dial.dataset;
  const value = withUnit(control);
  const isUntried = value === untried || Number(value) === Number(untried);
  for (const twin of all(dial, "input", HTMLInputElement).filter((twin) => twin !== control)) {
    if (twin.type !== "range") twin.value = value;
    else if (Number.isFinite(parseFloat(value))) twin.valueAsNumber = parseFloat(value);
  }
  dial.classList.toggle("changed", !isUntried);
  // Trials apply in order. A slider's keeps its place, unless a later one that has no slider may cover it.
  const settings = view.getAll("set");
  const place = settings.findLastIndex((setting) => nameIn(setting) === name);
  const names = all(document, "[data-dial]", HTMLElement).map((other) => other.dataset.dial);
  const later = settings.slice(place + 1);
  const stays = place >= 0 && later.every((setting) => names.includes(nameIn(setting)));
  const before = (stays ? settings.slice(0, place) : settings).filter((setting) => nameIn(setting) !== name);
  setAll(view, "set", [...before, ...(isUntried ? [] : [`${name}=${value}`]), ...(stays ? later : [])]);
}

/**
 * A tuner's tick box carries the range beside it.
 * @param {HTMLElement} row
 * @param {Control} control
 */
function compose(row, control) {
  const [box, low, high] = all(row, "input", HTMLInputElement);
  if (!box || !low || !high) return;
  box.value = `${row.dataset.range}=${withUnit(low)}..${withUnit(high)}`;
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
  const controls = /** @type {Control[]} */ (all(form, "input[name], select[name]", Element));
  const isSent = (/** @type {Control} */ it) => !(it instanceof HTMLInputElement && ["checkbox", "radio"].includes(it.type)) || it.checked;
  for (const name of new Set(controls.map((it) => it.name))) {
    const sent = controls.filter((it) => it.name === name && isSent(it));
    setAll(view, name, sent.map((it) => (it.type === "text" ? withUnit(it) : it.value)));
  }
  for (const around of all(document, "[data-clears]", HTMLElement).filter((around) => around.contains(source))) {
    around.dataset.clears?.split(" ").forEach((name) => view.delete(name));
  }
}

/** Those that no longer stand as they were drawn. A slider is left out, since it snaps to its steps by itself. */
export function touched() {
  const fields = all(document, "input:not([type=range])", HTMLInputElement);
  const menus = all(document, "select", HTMLSelectElement);
  return [
    ...fields.filter((it) => it.value !== it.defaultValue || it.checked !== it.defaultChecked),
    ...menus.filter((it) => [...it.options].some((option) => option.defaultSelected && !option.selected)),
  ];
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
