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
  if (held && part.contains(held) && held === document.activeElement) return void drawn.delete(id);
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

/** @param {Message} message */
function show({ version, parts, progress: report }) {
  if (version !== undefined) body.dataset.version = version;
  Object.entries(parts ?? {}).forEach(([id, html]) => replace(id, html));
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
    const response = await fetch(`/work${location.pathname}${query()}`, { signal, headers });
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

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement)) return;
  // A result that is out of date must not be acted on.
  if (form.closest(".stale") || form.hasAttribute("data-view")) event.preventDefault();
  if (!form.hasAttribute("data-view")) return;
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
