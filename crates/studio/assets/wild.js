// Runs Wild: ten times a second it sends what is pressed, and asks for as many steps as have come due.

import { all, fill, one } from "./dom.js";
import { Keys } from "./wild-keys.js";
import { Picture } from "./wild-picture.js";

/** @typedef {import("./wild-picture.js").Moment} Moment */

const STEP_MS = 100;
const SAVING_MS = 15_000;
/** Time that a slow or hidden page has missed is not made up. */
const MOST_BEHIND_MS = 300;
/** @type {Record<string, string>} */
const DEATHS = { killed: "You were killed.", hunger: "You starved.", thirst: "You died of thirst.", poison: "You were poisoned." };

const panel = one(document, "#wild", HTMLElement);
const canvas = one(panel, "canvas", HTMLCanvasElement);
const speed = one(panel, "[name=speed]", HTMLSelectElement);
const sight = one(panel, "[name=sight]", HTMLInputElement);
const [follow] = all(panel, "[name=follow]", HTMLSelectElement);
const keys = new Keys(panel, canvas);
const picture = new Picture(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));

/** The last two, and when the later came. @type {{before: Moment, now: Moment, came: number} | null} */
let moments = null;
/** @type {number | null} */
let followed = null;
let [asked, saved, owed, isSaved] = [performance.now(), performance.now(), 0, true];

/**
 * @param {number} steps
 * @param {boolean} save
 */
function ask(steps, save) {
  const step = { input: keys.take(), steps, range: sight.valueAsNumber + 10, follow: followed, species: follow?.value ?? "", save };
  const headers = { "Content-Type": "application/json" };
  return fetch("/wild/step", { method: "POST", headers, body: JSON.stringify(step), keepalive: save });
}

/** @param {Moment} moment */
function report({ scene: { player, night, time_of_day }, day }) {
  const minutes = Math.floor(time_of_day * 1440 + 360) % 1440;
  const time = [minutes / 60, minutes % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  one(panel, ".clock", HTMLElement).textContent = `${night ? "Night" : "Day"} ${day}, ${time}`;
  if (!player) return;
  /** @type {Record<string, number>} */
  const shares = { health: player.health, stamina: player.stamina, food: 1 - player.food, water: 1 - player.water };
  for (const bar of all(panel, "[data-bar]", HTMLElement)) {
    const share = Math.max(shares[bar.dataset.bar ?? ""] ?? 0, 0);
    fill(bar, share);
    one(bar, "output", HTMLOutputElement).value = `${Math.round(100 * share)}%`;
  }
  const death = one(panel, ".death", HTMLElement);
  if (player.death && death.hidden) {
    Object.assign(death, { hidden: false, textContent: `${DEATHS[player.death]} Start a new life below, or just watch.` });
  }
}

async function step() {
  const began = performance.now();
  owed += document.hidden ? 0 : (Math.min(began - asked, MOST_BEHIND_MS) / STEP_MS) * Number(speed.value);
  const steps = Math.round(owed);
  const save = !isSaved && (began - saved > SAVING_MS || speed.value === "0" || document.hidden);
  [asked, owed, saved, isSaved] = [began, owed - steps, save ? began : saved, save || (isSaved && steps === 0)];
  const chosen = follow?.value;
  try {
    /** @type {Moment | {problem: string}} */
    const answer = await (await ask(steps, save)).json();
    if ("problem" in answer) return void (one(panel, ".trouble", HTMLElement).innerHTML = answer.problem);
    moments = { before: moments?.now ?? answer, now: answer, came: performance.now() };
    followed = chosen === follow?.value ? answer.followed : null;
    report(answer);
  } catch {
    return void (one(document, "#offline", HTMLElement).hidden = false);
  }
  setTimeout(step, STEP_MS - (performance.now() - began));
}

function paint() {
  if (moments) {
    picture.draw(moments.before, moments.now, Math.min((performance.now() - moments.came) / STEP_MS, 1), sight.valueAsNumber);
  }
  requestAnimationFrame(paint);
}

follow?.addEventListener("input", () => (followed = null));
addEventListener("pagehide", () => isSaved || void ask(0, true));
canvas.focus({ preventScroll: true });
void step();
paint();
