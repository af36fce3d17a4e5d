// Keeps the page in step with its view and with the pack's files. The server draws every part; this only swaps them in.

import { query, read, remember, take, view } from "./controls.js";
import { all, one } from "./dom.js";

/**
 * @typedef {object} Message
 * @property {string} [version]
 * @property {Record<string, string>} [parts]
 * @property {{task: string, done: number, total: number}} [progress]
 */

const SLIDING_MS = 40;
const TYPING_MS = 300;
const WATCHING_MS = 500;
const DOUBLE_CLICK_MS = 1500;
/** A quicker answer shows no progress bar, which would only flicker. */
const PATIENCE_MS = 250;
const FOCUSABLE = "a[href], button, input, select, summary, [tabindex]";

const { body } = document;
const progress = one(document, "#progress", HTMLElement);
const offline = one(document, "#offline", HTMLElement);
/** What each part was last given. @type {Map<string, string>} */
const drawn = new Map();
let request = new AbortController();
let waiting = 0;
let sent = -Infinity;
/** The field or slider in use, which must not be drawn afresh under the hand that holds it. @type {Element | null} */
let held = null;

/**
 * @param {string} id
 * @param {string} html
 */
function replace(id, html) {
  const part = document.getElementById(id);
  part?.classList.remove("stale");
  if (id === "fault" && html) all(document, "#result, #more", HTMLElement).forEach((it) => it.classList.add("stale"));
  if (!part || drawn.get(id) === html) return;
  if (held && part.contains(held) && held === document.activeElement) {
    drawn.delete(id);
    return replaceOtherDials(part, html);
  }
  drawn.set(id, html);

  const place = all(part, FOCUSABLE, Element).findIndex((control) => control === document.activeElement);
  const folds = new Map(all(part, "details", HTMLDetailsElement).map((it, at) => [it.dataset.name ?? at, it.open]));
  const inner = all(part, "#fault, #result", HTMLElement);
  part.innerHTML = html;
  inner.forEach((kept) => document.getElementById(kept.id)?.replaceWith(kept));
  inner.filter((kept) => !kept.isConnected).forEach((gone) => drawn.delete(gone.id));
  all(part, "details", HTMLDetailsElement).forEach((it, at) => (it.open = folds.get(it.dataset.name ?? at) ?? it.open));
  const control = all(part, FOCUSABLE, Element)[place];
  if (control instanceof HTMLElement || control instanceof SVGElement) control.focus({ preventScroll: true });
  part.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" });
}

/**
 * They may follow from the one that is held.
 * @param {HTMLElement} part
 * @param {string} html
 */
function replaceOtherDials(part, html) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  const fresh = new Map(all(content, "[data-dial]", Element).map((dial) => [dial.getAttribute("data-dial"), dial]));
  for (const dial of all(part, "[data-dial]", Element).filter((dial) => !dial.contains(held))) {
    const other = fresh.get(dial.getAttribute("data-dial"));
    if (other && !other.isEqualNode(dial)) dial.replaceWith(other);
  }
}

/** The links to other pages, and the button that writes, must not wait for the server to learn of a change. */
function carryTrials() {
  const settings = view.getAll("set");
  for (const link of all(document, "#nav a", HTMLAnchorElement)) {
    const carried = new URLSearchParams(link.search);
    carried.delete("set");
    settings.forEach((setting) => carried.append("set", setting));
    link.search = String(carried);
  }
  for (const form of all(document, "#trials form", HTMLFormElement)) {
    all(form, "[name=set]", Element).forEach((field) => field.remove());
    form.append(...settings.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name: "set", value })));
  }
}

/** @param {Message} message */
function show({ version, parts, progress: report }) {
  if (version !== undefined) body.dataset.version = version;
  Object.entries(parts ?? {}).forEach(([id, html]) => replace(id, html));
  if (waiting) carryTrials();
  if (report) {
    Object.assign(one(progress, "progress", HTMLProgressElement), { max: report.total || 1, value: report.done });
    one(progress, "span", HTMLElement).textContent =
      `${report.task}: ${report.done.toLocaleString("en")} of ${report.total.toLocaleString("en")}`;
  }
}

/** @param {Record<string, string>} [headers] */
async function refresh(headers) {
  request.abort();
  const { signal } = (request = new AbortController());
  body.dataset.busy = "";
  const slow = setTimeout(() => {
    one(progress, "progress", HTMLProgressElement).removeAttribute("value");
    one(progress, "span", HTMLElement).textContent = "Working";
    progress.hidden = false;
  }, PATIENCE_MS);
  all(document, "#result, #more", HTMLElement).forEach((part) => part.classList.add("stale"));
  try {
    const response = await fetch(`/job${location.pathname}${query()}`, { signal, headers });
    if (!response.ok) {
      const problem = Object.assign(document.createElement("p"), { className: "problem", textContent: await response.text() });
      return replace("fault", problem.outerHTML);
    }
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader?.read(); chunk?.value && !signal.aborted; chunk = await reader?.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      lines.forEach((line) => show(JSON.parse(line)));
    }
  } catch {
    if (!signal.aborted) offline.hidden = false;
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) progress.hidden = true;
    if (!signal.aborted && !waiting) delete body.dataset.busy;
  }
}

/** @param {number} delay */
function refreshSoon(delay) {
  remember();
  carryTrials();
  ["nav", "trials"].forEach((id) => drawn.delete(id));
  body.dataset.busy = "";
  document.getElementById("notice")?.replaceChildren();
  // A slider is followed while it moves, but typing only once it pauses.
  if (waiting && delay === SLIDING_MS) return;
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    waiting = 0;
    void refresh();
  }, delay);
}

async function watch() {
  try {
    const version = document.hidden ? body.dataset.version : await (await fetch("/version")).text();
    if (version !== body.dataset.version || !offline.hidden) {
      [body.dataset.version, offline.hidden, held] = [version, true, null];
      void refresh();
    }
  } catch {
    offline.hidden = false;
  }
  setTimeout(watch, WATCHING_MS);
}

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement) || !take(target)) return;
  const isTyped = target.type === "text" || target.type === "number";
  held = isTyped || target.type === "range" ? target : null;
  refreshSoon(isTyped ? TYPING_MS : held ? SLIDING_MS : 0);
});

// A field that is left empty goes back to its value without the trial.
document.addEventListener("focusout", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.value.trim() !== "") return;
  target.value = target.closest("[data-dial]")?.getAttribute("data-untried") ?? "";
  if (target.value && take(target)) refreshSoon(0);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement)) return;
  if (!form.hasAttribute("data-view")) {
    // Neither a result that is out of date nor the second half of a double click is acted on.
    if (form.closest(waiting ? "#result" : ".stale") || event.timeStamp - sent < DOUBLE_CLICK_MS) event.preventDefault();
    else sent = event.timeStamp;
    return;
  }
  event.preventDefault();
  if (submitter instanceof HTMLButtonElement) {
    read(form, submitter);
    view.set(submitter.name, submitter.value);
  }
  refreshSoon(0);
});

if (body.hasAttribute("data-works")) {
  void refresh({ "Tiltyard-Drawn": body.dataset.version ?? "" }).then(() => {
    // What the address points to may have come only now.
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (target?.closest("#more")) target.scrollIntoView({ block: "center" });
    target?.classList.add("meant");
  });
}
if (body.hasAttribute("data-watches")) setTimeout(watch, WATCHING_MS);
