// A whole game. It shows the options and the events, and has no rules of its own.

import { Pack } from "tiltyard/play";

const ENDINGS = { win: "You win!", loss: "You lose.", draw: "It is a draw.", unfinished: "The heralds call it off." };

const pack = await Pack.load("rules/joust.tilt");
const [you, ...others] = pack.rows.knights ?? [];
const rivals = /** @type {HTMLSelectElement} */ (byId("rivals"));
rivals.append(...others.map((name) => new Option(name)));

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {import("tiltyard/play").Battle} battle
 * @param {import("tiltyard/play").BattleEvent[]} events
 */
function show(battle, events) {
  const { waiting, outcome } = battle;
  const state = /** @type {Record<string, {balance: number}>} */ (battle.state);
  for (const side of ["you", "rival"]) {
    const [meter, balance] = [/** @type {HTMLMeterElement} */ (byId(side)), state[side]?.balance ?? 0];
    if (events.length === 0) meter.max = balance;
    meter.value = balance;
  }
  byId("log").replaceChildren(...events.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text })));
  byId("outcome").textContent = outcome && ENDINGS[outcome];
  byId("options").replaceChildren(...(waiting?.options ?? []).map((option) => {
    const onclick = () => {
      const happened = battle.choose(option);
      while (battle.waiting?.side === "second") happened.push(...battle.choose(battle.suggest("search:500")));
      show(battle, happened);
    };
    return Object.assign(document.createElement("button"), { textContent: String(option), onclick });
  }));
}

rivals.onchange = byId("again").onclick = () => show(pack.start([you, rivals.value]), []);
byId("again").click();
