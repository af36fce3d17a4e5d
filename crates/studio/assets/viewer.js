// Steps through a battle's log, and moves the HP bars with it.

import { all, fill, one } from "./dom.js";
import { remember, view } from "./view.js";

const BEAT_MS = 800;

class BattleViewer extends HTMLElement {
  timer = 0;

  connectedCallback() {
    // The page's own script runs once it is all there, and a new part is put in whole.
    this.slider().addEventListener("input", () => this.take(this.slider().valueAsNumber));
    for (const button of all(this, "[data-move]", HTMLButtonElement)) {
      button.addEventListener("click", () => this.take(this.stopAfter(Number(button.dataset.move))));
    }
    one(this, "[data-end]", HTMLButtonElement).addEventListener("click", () => this.take(this.lines().length));
    one(this, "[data-play]", HTMLButtonElement).addEventListener("click", () => this.play(!this.timer));
    this.go(this.slider().valueAsNumber);
    if (this.hasAttribute("data-plays")) this.play(true);
  }

  disconnectedCallback() {
    clearInterval(this.timer);
  }

  slider() {
    return one(this, "input", HTMLInputElement);
  }

  lines() {
    return all(this, ".log li", HTMLElement);
  }

  /** @param {number} way 1 for the next stop, and -1 for the one before. */
  stopAfter(way) {
    const [lines, now] = [this.lines(), this.slider().valueAsNumber];
    const stops = [0, ...lines.flatMap((line, at) => (line.hasAttribute("data-stop") ? [at + 1] : [])), lines.length];
    return (way > 0 ? stops.find((stop) => stop > now) : stops.findLast((stop) => stop < now)) ?? now;
  }

  /** @param {number} step One that the reader chose, and so may want to come back to. */
  take(step) {
    this.play(false);
    this.go(step);
    view.set("step", String(step));
    remember();
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    clearInterval(this.timer);
    this.timer = 0;
    one(this, "[data-play]", HTMLButtonElement).textContent = isPlaying ? "Pause" : "Play";
    if (!isPlaying) return;
    const end = this.lines().length;
    if (this.slider().valueAsNumber === end) this.go(0);
    this.timer = setInterval(() => {
      this.go(this.stopAfter(1));
      if (this.slider().valueAsNumber === end) this.play(false);
    }, BEAT_MS);
  }

  /** @param {number} step How many lines have happened. */
  go(step) {
    const [lines, gauges] = [this.lines(), all(this, ".gauge", HTMLElement)];
    this.slider().value = String(step);
    /** @type {[number, number][]} */
    const readings = lines.slice(0, step).flatMap((line) => JSON.parse(line.dataset.hp ?? "[]"));
    const [latest, now] = [new Map(readings), lines[Math.max(step - 1, 0)]];
    gauges.forEach((gauge, at) => {
      const [hp, shown] = [latest.get(at) ?? Number(gauge.dataset.start), one(gauge, "output", HTMLOutputElement)];
      if (hp < parseFloat(shown.value) && !matchMedia("(prefers-reduced-motion)").matches) {
        gauge.querySelector(".art")?.animate({ translate: ["0", "-8px", "8px", "-4px", "0"] }, 300);
      }
      shown.value = Number.isNaN(hp) ? "?" : String(Number(hp.toPrecision(6)));
      fill(gauge, hp / Number(gauge.dataset.full));
      gauge.classList.toggle("fallen", hp <= 0);
      gauge.hidden = gauge.dataset.scene !== undefined && gauge.dataset.scene !== now?.dataset.scene;
    });
    lines.forEach((line, at) => (line.className = at >= step ? "later" : at === step - 1 ? "now" : ""));
    this.classList.toggle("over", step === lines.length);
    const log = one(this, ".log", HTMLElement);
    if (now) log.scrollTop = now.offsetTop - log.clientHeight / 2;
  }
}

customElements.define("battle-viewer", BattleViewer);
