// Keeps the page in step with its view, the pack's files and a game's save. Its host draws every part.

import { read, take, touched } from "./controls.js";
import { all, one } from "./dom.js";
import * as host from "./host.js";
import { nameIn, noteDrawn, update } from "./links.js";
import { morph } from "./morph.js";
import { adopt, query, remember, view } from "./view.js";

const SLIDING_MS = 40;
const TYPING_MS = 300;
const WATCHING_MS = 500;
const DOUBLE_CLICK_MS = 1500;
/** A quicker answer shows no progress bar, which would only flicker. */
const PATIENCE_MS = 250;
const RESULTS = ["result", "more", "fault"];

const { body } = document;
const progress = one(document, "#progress", HTMLElement);
const offline = one(document, "#offline", HTMLElement);
let request = new AbortController();
let [waiting, watching, sent] = [0, 0, -Infinity];
/** How often the user has changed the view, and the same when the controls and the result were last asked for. */
let [changes, controlsFor, resultFor] = [0, 0, 0];
/** The field or slider that was last changed, for as long as it has the focus. @type {HTMLInputElement | null} */
let held = null;

function fade() {
  all(document, "#result, #more", HTMLElement).forEach((part) => part.classList.add("stale"));
}

/**
 * @param {string} id
 * @param {string} html
 * @param {string} drawnFor
 */
function replace(id, html, drawnFor) {
  const part = document.getElementById(id);
  if (!part) return;
  const revealed = part.querySelector("[data-reveal]");
  morph(part, Object.assign(document.createElement("template"), { innerHTML: html }).content, held);
  noteDrawn(part, drawnFor);
  part.classList.remove("stale");
  if (id === "fault" && html) fade();
  if (!revealed) part.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {host.Message} message
 * @param {{changes: number, view: string}} asked
 */
function show({ version, view: settled, parts = {}, progress: report }, asked) {
  // Controls that were drawn for an earlier view would undo what the user has done since.
  const isCurrent = asked.changes === changes;
  asked.view = settled ?? asked.view;
  const isChosen = asked.changes !== ("result" in parts ? resultFor : controlsFor);
  if (settled !== undefined && isCurrent) {
    [body.dataset.version, controlsFor] = [version, changes];
    adopt(settled);
  }
  for (const [id, html] of Object.entries(parts).filter(([id]) => isCurrent || RESULTS.includes(id))) {
    replace(id, html, asked.view);
  }
  // A move that the user has just chosen is no surprise, so it takes a click at once.
  if (isChosen) all(document, ".move button", Element).flatMap((it) => it.getAnimations()).forEach((it) => it.finish());
  if ("result" in parts) resultFor = asked.changes;
  if (report) {
    Object.assign(one(progress, "progress", HTMLProgressElement), { max: report.total || 1, value: report.done });
    one(progress, "span", HTMLElement).textContent =
      `${report.task}: ${report.done.toLocaleString("en")} of ${report.total.toLocaleString("en")}`;
  }
  if (settled !== undefined && isCurrent) keepWhatIsHeld();
}

/** A field that is being typed in says what its number is, even if the files have just come to say otherwise. */
function keepWhatIsHeld() {
  const dial = held?.closest("[data-dial]");
  const isTried = view.getAll("set").some((setting) => nameIn(setting) === dial?.getAttribute("data-dial"));
  const count = view.getAll("set").length;
  if (held && dial && !isTried && take(held) && view.getAll("set").length > count) refreshSoon(0);
}

/** @param {string} [drawn] As for `host.job`. */
export async function refresh(drawn) {
  request.abort();
  const [{ signal }, asked] = [(request = new AbortController()), { changes, view: String(view) }];
  body.dataset.busy = "";
  const slow = setTimeout(() => {
    one(progress, "progress", HTMLProgressElement).removeAttribute("value");
    one(progress, "span", HTMLElement).textContent = "Working";
    progress.hidden = false;
  }, PATIENCE_MS);
  fade();
  try {
    for await (const message of host.job(query(), signal, drawn)) {
      if (signal.aborted) break;
      show(message, asked);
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
export function refreshSoon(delay) {
  changes++;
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

/** A hidden page asks nothing, and catches up as soon as it is shown. */
async function watch() {
  clearTimeout(watching);
  if (document.hidden) return;
  try {
    const version = await host.version();
    if (version !== body.dataset.version || !offline.hidden) {
      [body.dataset.version, offline.hidden] = [version, true];
      // A refusal in the lab was about the files as they were.
      if (body.hasAttribute("data-lab")) document.querySelector("#notice .problem")?.remove();
      void refresh();
    }
  } catch {
    offline.hidden = false;
  }
  clearTimeout(watching);
  watching = setTimeout(watch, WATCHING_MS);
}

/** @param {EventTarget | null} target */
function follow(target) {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const isTyped = target.type === "text";
  held = target instanceof HTMLInputElement && (isTyped || target.type === "range") ? target : null;
  if (take(target)) refreshSoon(isTyped ? TYPING_MS : held ? SLIDING_MS : 0);
}

document.addEventListener("input", ({ target }) => follow(target));

// A field that is left empty goes back to its value without the trial. Any other now shows the server's spelling.
document.addEventListener("focusout", ({ target }) => {
  // Going to another window, as to save a sheet, leaves the field in the user's hands.
  if (!held || target !== held || document.activeElement === held) return;
  const [field, untried] = [held, held.closest("[data-dial]")?.getAttribute("data-untried")];
  held = null;
  if (untried && field.value.trim() === "") {
    field.value = untried;
    if (take(field)) refreshSoon(0);
  } else if (untried && field.type === "text" && controlsFor === changes) {
    field.value = field.defaultValue;
  }
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement)) return;
  if (form.hasAttribute("data-view")) {
    event.preventDefault();
    if (submitter instanceof HTMLButtonElement) {
      read(form, submitter);
      view.set(submitter.name, submitter.value);
    }
    return refreshSoon(0);
  }
  // Neither a move that was drawn for other choices nor the second half of a double click is acted on.
  const isOutdated = form.classList.contains("move") && (form.closest("#result") ? resultFor : controlsFor) !== changes;
  if (isOutdated || event.timeStamp - sent < DOUBLE_CLICK_MS) return event.preventDefault();
  sent = event.timeStamp;
  update(form, "action");
});

document.addEventListener("visibilitychange", watch);
remember();
document.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" });
if (body.hasAttribute("data-works")) {
  void refresh(body.dataset.version ?? "").then(() => {
    // What the address points to may have come only now.
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (target?.closest("#more")) target.scrollIntoView({ block: "center" });
    target?.classList.add("meant");
  });
}
watching = setTimeout(watch, WATCHING_MS);
// A quick hand can get to a control before this script does.
touched().forEach(follow);
held = held === document.activeElement ? held : null;
