// Wild's screen. Ten times a second it sends what is pressed, and is given the world as it then stands.

import { all, one } from "./dom.js";
import { Keys } from "./wild-keys.js";
import { report } from "./wild-panel.js";
import { Picture } from "./wild-picture.js";

/** @typedef {import("./wild-picture.js").Moment} Moment */

const STEP_MS = 100;
const RETRY_MS = 1000;
/** Metres from the middle to the nearest edge. */
const SIGHT = { usual: 27, least: 3, most: 160 };
/** @type {Record<string, string>} */
const SHORTCUTS = { p: "[data-pause]", "-": '[aria-label="Zoom out"]', "+": '[aria-label="Zoom in"]', "=": '[aria-label="Zoom in"]' };

class WildScreen extends HTMLElement {
  ended = new AbortController();
  window = Math.floor(Math.random() * 2 ** 32);
  sight = SIGHT.usual;
  /** The last two, and when the later came. @type {{before: Moment, now: Moment, came: number} | null} */
  moments = null;
  /** @type {number | null} */
  followed = null;
  /** What has been asked of the clock since it was last told. @type {{speed?: number, paused?: boolean}} */
  wishes = {};
  /** @type {Keys | null} */
  keys = null;

  connectedCallback() {
    const [{ signal }, canvas] = [this.ended, one(this, "canvas", HTMLCanvasElement)];
    this.keys = this.querySelector("[data-hold]") && new Keys(this, canvas, signal);
    this.addEventListener("click", ({ target }) => target instanceof Element && this.obey(target.closest("button")?.dataset ?? {}));
    this.addEventListener("input", () => (this.followed = null));
    addEventListener("keydown", (event) => {
      const selector = SHORTCUTS[event.key.toLowerCase()] ?? (/^(Digit|Numpad)\d$/.test(event.code) && `[data-digit="${event.code.at(-1)}"]`);
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target instanceof HTMLSelectElement);
      if (selector && isPlain) all(this, selector, HTMLButtonElement)[0]?.click();
    }, { signal });
    document.addEventListener("visibilitychange", () => document.hidden && void this.ask(true).catch(() => {}), { signal });
    canvas.focus({ preventScroll: true });
    void this.run();
    this.paint(new Picture(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"))));
  }

  disconnectedCallback() {
    this.ended.abort();
  }

  /** @param {DOMStringMap} button */
  obey({ pause, speed, zoom }) {
    if (pause !== undefined) this.wishes.paused = !(this.wishes.paused ?? this.moments?.now.paused);
    if (speed) this.wishes = { speed: Number(speed), paused: false };
    if (zoom) this.sight = Math.min(Math.max(this.sight * Number(zoom), SIGHT.least), SIGHT.most);
  }

  /** @param {boolean} leaving */
  ask(leaving) {
    const { clientWidth: width, clientHeight: height } = one(this, "canvas", HTMLCanvasElement);
    const range = (this.sight * Math.hypot(width, height)) / Math.max(Math.min(width, height), 1) + 10;
    const [input, species] = [this.keys?.take() ?? {}, all(this, "select", HTMLSelectElement)[0]?.value ?? ""];
    const step = { window: this.window, input, range, follow: this.followed, species, leaving, ...this.wishes };
    this.wishes = {};
    const headers = { "Content-Type": "application/json" };
    return fetch("/wild/step", { method: "POST", headers, body: JSON.stringify(step), keepalive: leaving });
  }

  /** A hidden window does not look in, so the world stands still unless another does. */
  async run() {
    while (!this.ended.signal.aborted) {
      const began = performance.now();
      const isWell = document.hidden || (await this.lookIn());
      await new Promise((resolve) => setTimeout(resolve, (isWell ? STEP_MS : RETRY_MS) - (performance.now() - began)));
    }
  }

  async lookIn() {
    const [lasting, species] = [this.keys?.lasting, all(this, "select", HTMLSelectElement)[0]?.value];
    /** @type {Moment | {problem: string} | null} */
    const answer = await this.ask(false).then((response) => response.json()).catch(() => null);
    one(this, ".trouble", HTMLElement).innerHTML = answer && "problem" in answer ? answer.problem : "";
    if (!answer || "problem" in answer) return false;

    const { senses, tidings } = answer.scene;
    const last = this.moments ? (this.moments.now.scene.tidings.at(-1)?.number ?? 0) : Infinity;
    const news = tidings.filter(({ number }) => number > last);
    // A press has had its turn once the world has moved on from the first answer to it, for this window or another.
    if (lasting) lasting.since ??= answer.scene.seconds;
    const hasMoved = answer.scene.seconds > (lasting?.since ?? Infinity);
    const hasStruck = news.some(({ topic }) => ["hit", "miss", "kill"].includes(topic));
    const isDone = lasting?.input === "attack" ? hasStruck || (hasMoved && !senses?.quarry) : hasMoved && !senses?.is_busy;
    if (this.keys && this.keys.lasting === lasting && isDone) this.keys.lasting = null;
    // A key that is still down would go on to the next animal, and leave the meal behind.
    if (news.some(({ topic }) => topic === "kill")) this.keys?.press("attack", false);
    this.moments = { before: this.moments?.now ?? answer, now: answer, came: performance.now() };
    this.followed = species === all(this, "select", HTMLSelectElement)[0]?.value ? answer.followed : null;
    report(this, answer, news);
    return true;
  }

  /** @param {Picture} picture */
  paint(picture) {
    if (this.ended.signal.aborted) return;
    const { moments } = this;
    if (moments) picture.draw(moments.before, moments.now, Math.min((performance.now() - moments.came) / STEP_MS, 1), this.sight);
    requestAnimationFrame(() => this.paint(picture));
  }
}

customElements.define("wild-screen", WildScreen);
