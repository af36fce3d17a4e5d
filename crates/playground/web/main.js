// Joins the editor to the studio's own scripts, which keep the lab's pages in step with their view.

import "./files.js";
import "./shelves.js";

import { all, one } from "../../studio/assets/dom.js";
import { check, choose } from "./editor.js";
import { lab } from "./helper.js";
import * as host from "./host.js";
import { followAddress, journeys, parsed, show } from "./navigation.js";
import { element, problem, tell } from "./notices.js";
import { change, events, pack, put } from "./pack.js";
import { toZip } from "./packing.js";

const TYPING_MS = 300;

const part = (/** @type {string} */ id) => one(document, `#${id}`, HTMLElement);
const name = one(document, "#name", HTMLInputElement);
let [pause, redraw] = [0, () => {}];

function settle() {
  clearTimeout(pause);
  host.takeFiles();
  host.showQuery(host.shownQuery());
  void check();
}

events.addEventListener("change", () => {
  [document.title, part("unsaved").hidden] = [`${pack.name || "untitled"} · Tiltyard playground`, !pack.isUnsaved];
  if (name.value !== pack.name) name.value = pack.name;
  // The figures are no longer those of the files.
  all(document, "#result, #more", Element).forEach((it) => it.classList.add("stale"));
  document.body.dataset.busy = "";
  clearTimeout(pause);
  pause = window.setTimeout(() => (settle(), redraw()), TYPING_MS);
});
journeys.addEventListener("go", settle);
name.oninput = () => change({ name: name.value });
part("stop").onclick = host.stop;
part("download").onclick = () => {
  const zip = toZip(pack);
  element("a", { href: URL.createObjectURL(zip), download: zip.name }).click();
  if (new URLSearchParams(host.shownQuery()).has("set")) tell("The trial changes are not in that download. To have them there, write them to the files first.");
};
part("share").onclick = async () => {
  host.takeFiles();
  host.showQuery(host.shownQuery());
  if (!host.isInAddress()) return tell(problem("This pack is too large for a link", "Download it, and send that instead."));
  const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  tell(`${isCopied ? "The link is copied. It" : "Copy the link from the address bar. It"} holds the whole pack as it is now, and this view of it.`);
};
all(document, "[data-closes]", HTMLElement).forEach((button) => (button.onclick = () => button.closest("dialog")?.close()));
addEventListener("popstate", followAddress);

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target : null;
  const link = target?.closest("a[href]");
  // A claim's link is to its line, which is in the editor here.
  const [, file, line] = link?.getAttribute("data-place")?.match(/^(.*):(\d+)$/) ?? [];
  const href = link?.getAttribute("href");
  if (target?.id === "again") return redraw();
  if (!href?.startsWith("#/") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (file) return choose(file, Number(line));
  const { path, view } = parsed(href);
  history.pushState(null, "");
  show(path, view);
});

/** @param {SubmitEvent} event */
async function writeTrials(event) {
  if (!(event.target instanceof HTMLFormElement) || event.target.method !== "post") return;
  event.preventDefault();
  event.stopPropagation();
  const form = String(new URLSearchParams(all(event.target, "input", HTMLInputElement).map((it) => [it.name, it.value])));
  host.stop();
  host.takeFiles();
  const [{ version }, { view, notice, files }] = [pack, await lab.ask({ ask: "write", ...host.place(), form })];
  if (version !== pack.version) return;
  if (files.length > 0) put(files);
  show(host.path(), new URLSearchParams(view));
  part("notice").innerHTML = notice;
}

document.addEventListener("submit", writeTrials, true);
followAddress();
try {
  const { carried } = await lab.ask({ ask: "start", ...host.place() });
  Object.assign(document.body.dataset, { carried: JSON.stringify(carried), address: host.shownQuery().slice(1), version: await host.version() });
  const [live, { adopt }] = await Promise.all([import("../../studio/assets/live.js"), import("../../studio/assets/view.js"), import("../../studio/assets/viewer.js")]);
  redraw = () => void live.refresh();
  journeys.addEventListener("go", (event) => {
    adopt(/** @type {CustomEvent<string>} */ (event).detail);
    live.refreshSoon(0);
  });
} catch (error) {
  part("offline").hidden = false;
  throw error;
}
