// All that Wild's screen says in words and bars.

import { all, fill, one } from "./dom.js";

/**
 * @typedef {import("./wild-picture.js").Moment} Moment
 * @typedef {import("./wild-picture.js").Player} Player
 * @typedef {import("./wild-picture.js").Senses} Senses
 * @typedef {import("./wild-picture.js").Tiding} Tiding
 */

const TIDING_MS = 5000;
const MOST_TIDINGS = 4;
const THIRST = "You are thirsty. Follow the blue arrow, and drink.";
/** @type {Record<string, string>} */
const DEATHS = { killed: "You were killed.", hunger: "You starved.", thirst: "You died of thirst.", poison: "You died of poison." };

/**
 * Leaves it alone if it says so already, or a screen reader would say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

/**
 * What most needs doing.
 * @param {Player} player
 * @param {Senses} senses
 */
function hint(player, { danger, progress, diet, food, prey, adult, is_hungry, is_thirsty, is_winded }) {
  const menu = prey.map(({ species, level }) => (level < adult ? `${species} up to level ${level}` : species)).join(", ");
  const hunting = menu ? `Safe to hunt: ${menu}.` : "You are too small to hunt.";
  if (danger) return "An animal is after you. Run from the red arrow, or fight.";
  if (progress !== null) return `${player.doing === "drinking" ? "Drinking" : "Eating"}: ${Math.floor(100 * progress)}%`;
  if (is_winded) return "You are out of breath. Stand still to get it back.";
  if (is_thirsty && player.water <= player.food) return THIRST;
  if (is_hungry && diet !== "meat") return food ? "You are hungry. The amber arrow points to food: eat." : "You are hungry. Walk on to find food.";
  const carrion = food ? "Follow the amber arrow to carrion, and eat." : "You smell no carrion here, so walk on.";
  if (is_hungry) return `${player.level === 0 ? "A newborn hunter lives on carrion." : "You are hungry."} ${carrion} ${hunting}`;
  if (is_thirsty) return THIRST;
  return player.level < adult ? `Eat to gain EXP, and grow up to level ${adult}. A higher speed passes the time.` : "You have grown up. See how long you can last.";
}

/** @param {Moment} moment */
function overlay({ scene: { player }, paused }) {
  if (!player?.death) return paused ? "Paused. Press P to go on." : "";
  const cause = player.killer ? `A ${player.killer.species} of level ${player.killer.level} killed you.` : DEATHS[player.death];
  return `${cause} You reached level ${player.level}. Start a new life below.`;
}

/**
 * @param {HTMLElement} panel
 * @param {Player} player
 * @param {Senses | null} senses
 */
function showBars(panel, player, senses) {
  const { level, exp, next_level, body, health, stamina, food, water } = player;
  const isLast = next_level <= body.exp;
  /** @type {Record<string, number>} */
  const shares = { health, stamina, food, water, exp: isLast ? 1 : (exp - body.exp) / (next_level - body.exp) };
  for (const bar of all(panel, "[data-bar]", HTMLElement)) {
    const name = bar.dataset.bar ?? "";
    const share = Math.max(shares[name] ?? 0, 0);
    fill(bar, share);
    const figure = `${name === "health" && senses?.is_healing ? "healing, " : ""}${Math.round(100 * share)}%`;
    if (name === "exp") say(one(bar, "strong", HTMLElement), `Level ${level}`);
    say(one(bar, "output", HTMLElement), name === "exp" ? `${Math.floor(exp)}${isLast ? "" : ` / ${Math.ceil(next_level)}`} EXP` : figure);
  }
}

/**
 * @param {HTMLElement} panel
 * @param {Moment} moment
 * @param {Tiding[]} tidings Those that are new.
 */
export function report(panel, moment, tidings) {
  const { scene: { player, senses, night, time_of_day }, day, speed, paused } = moment;
  const minutes = Math.floor(time_of_day * 1440 + 360) % 1440;
  const time = [minutes / 60, minutes % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  say(one(panel, ".clock", HTMLElement), `${night ? "Night" : "Day"} ${day}, ${time}`);
  say(one(panel, ".overlay", HTMLElement), overlay(moment));
  say(one(panel, "[data-pause] span", HTMLElement), paused ? "Go on" : "Pause");
  all(panel, "[data-speed]", HTMLElement).forEach((it) => (it.ariaPressed = String(Number(it.dataset.speed) === speed)));

  const [list] = all(panel, ".tidings", HTMLElement);
  if (!player || !list) return;
  showBars(panel, player, senses);
  say(one(panel, ".hint", HTMLElement), senses ? hint(player, senses) : "");
  for (const { topic, text } of tidings) {
    if (topic === "refusal") all(list, ".refusal", Element).forEach((other) => other.remove());
    const line = list.appendChild(Object.assign(document.createElement("li"), { className: topic, textContent: text }));
    setTimeout(() => line.remove(), topic === "level" ? 2 * TIDING_MS : TIDING_MS);
  }
  [...list.children].slice(0, -MOST_TIDINGS).forEach((old) => old.remove());
}
