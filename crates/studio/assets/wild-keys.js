// What the player is pressing, by key, button or finger.

import { all } from "./dom.js";

/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right",
  ShiftLeft: "run", ShiftRight: "run", Space: "attack", KeyE: "eat", KeyR: "drink", KeyQ: "sense",
};

export class Keys {
  /** @type {Set<string>} */
  held = new Set();
  /** A press that is over before the next step still counts for it. @type {Set<string>} */
  tapped = new Set();
  /** Which way a finger lies from the middle. @type {[number, number] | null} */
  finger = null;

  /**
   * @param {HTMLElement} panel
   * @param {HTMLCanvasElement} canvas
   */
  constructor(panel, canvas) {
    for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
      canvas.addEventListener(kind, (event) => {
        const input = KEYS[event.code];
        if (!input || (kind === "keydown" && (event.ctrlKey || event.metaKey || event.altKey))) return;
        event.preventDefault();
        this.press(input, kind === "keydown");
      });
    }
    canvas.addEventListener("blur", () => this.held.clear());
    for (const kind of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointerleave"])) {
      canvas.addEventListener(kind, ({ buttons, offsetX, offsetY }) => {
        const isDown = buttons > 0 && kind !== "pointerleave";
        this.finger = isDown ? [offsetX - canvas.clientWidth / 2, offsetY - canvas.clientHeight / 2] : null;
      });
    }
    for (const button of all(panel, "[data-hold]", HTMLButtonElement)) {
      const input = button.dataset.hold ?? "";
      button.addEventListener("pointerdown", () => this.press(input, true));
      button.addEventListener("keydown", ({ key }) => this.press(input, key === " " || key === "Enter"));
      for (const kind of ["pointerup", "pointerleave", "keyup", "blur"]) {
        button.addEventListener(kind, () => this.press(input, false));
      }
      // The keys go on working after a click.
      button.addEventListener("mousedown", (event) => event.preventDefault());
    }
  }

  /**
   * @param {string} input
   * @param {boolean} isDown
   */
  press(input, isDown) {
    if (isDown) [this.held, this.tapped].forEach((inputs) => inputs.add(input));
    else this.held.delete(input);
  }

  /** As the world takes it. */
  take() {
    const pressed = new Set([...this.held, ...this.tapped]);
    this.tapped.clear();
    const [up, down, left, right, run, attack, eat, drink, sense] =
      ["up", "down", "left", "right", "run", "attack", "eat", "drink", "sense"].map((input) => pressed.has(input));
    const move = this.finger ?? [Number(right) - Number(left), Number(down) - Number(up)];
    return { move, run, attack, eat, drink, sense };
  }
}
