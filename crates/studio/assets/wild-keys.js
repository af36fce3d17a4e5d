// What the player is pressing, by key, button or finger.

import { all } from "./dom.js";

/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right",
  ShiftLeft: "run", ShiftRight: "run", Space: "attack", KeyE: "eat", KeyR: "drink", KeyQ: "sense",
};
/** One press of these goes on until it is done, or until the player does something else. */
const LASTING = ["attack", "eat", "drink"];
/** These go with anything. */
const MANNERS = ["run", "sense"];

export class Keys {
  /** @type {Set<string>} */
  held = new Set();
  /** A press that is over before the next step still counts for it. @type {Set<string>} */
  tapped = new Set();
  /** With the world's time when it was first heard. @type {{input: string, since?: number} | null} */
  lasting = null;
  /** Which way a finger lies from the middle. @type {[number, number] | null} */
  finger = null;

  /**
   * @param {HTMLElement} panel
   * @param {HTMLCanvasElement} canvas
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(panel, canvas, signal) {
    // The whole window listens, so the keys work whatever was clicked last.
    for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(kind, (event) => {
        const input = KEYS[event.code];
        if (!input || (kind === "keydown" && (event.ctrlKey || event.metaKey || event.altKey))) return;
        event.preventDefault();
        if (!event.repeat) this.press(input, kind === "keydown");
      }, { signal });
    }
    addEventListener("blur", () => this.held.clear(), { signal });
    for (const kind of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointerleave"])) {
      canvas.addEventListener(kind, ({ buttons, offsetX, offsetY }) => {
        const isDown = buttons > 0 && kind !== "pointerleave";
        this.finger = isDown ? [offsetX - canvas.clientWidth / 2, offsetY - canvas.clientHeight / 2] : null;
        if (kind === "pointerdown") this.lasting = null;
      });
    }
    for (const button of all(panel, "[data-hold]", HTMLButtonElement)) {
      const input = button.dataset.hold ?? "";
      button.addEventListener("pointerdown", () => this.press(input, true));
      button.addEventListener("keydown", ({ key }) => key === "Enter" && this.press(input, true));
      button.addEventListener("keyup", ({ key }) => key === "Enter" && this.press(input, false));
      for (const kind of ["pointerup", "pointerleave", "pointercancel"]) button.addEventListener(kind, () => this.press(input, false));
    }
  }

  /**
   * @param {string} input
   * @param {boolean} isDown
   */
  press(input, isDown) {
    if (!isDown) return void this.held.delete(input);
    [this.held, this.tapped].forEach((inputs) => inputs.add(input));
    if (!MANNERS.includes(input)) this.lasting = LASTING.includes(input) ? { input } : null;
  }

  /** As the world takes it. */
  take() {
    const pressed = new Set([...this.held, ...this.tapped, this.lasting?.input]);
    this.tapped.clear();
    const [up, down, left, right, run, attack, eat, drink, sense] =
      ["up", "down", "left", "right", "run", "attack", "eat", "drink", "sense"].map((input) => pressed.has(input));
    const move = this.finger ?? [Number(right) - Number(left), Number(down) - Number(up)];
    return { move, run, attack, eat, drink, sense, close_in: true };
  }
}
