// Draws a moment of Wild from above. The pen works in metres.
//
// From afar an animal is drawn larger than life, or a rabbit could not be seen. As an attack closes in, so does the
// camera, until each body and paw is drawn at just the size and place that the world tests for a hit.

/**
 * @typedef {[number, number]} Point
 * @typedef {keyof typeof GLOWS | null} Glow
 * @typedef {{id: number, species: string, at: Point, heading: Point, size: number, level: number, health: number,
 *   doing: string, paw: Point | null, paw_size: number, glow: Glow}} Beast
 * @typedef {Beast & {death: string | null, killer: {species: string, level: number} | null, stamina: number, food: number,
 *   water: number, exp: number, next_level: number, body: {exp: number}}} Player
 * @typedef {{diet: string, adult: number, water: Point | null, food: Point | null, danger: Point | null, is_hungry: boolean,
 *   is_thirsty: boolean, quarry: number | null, prey: {species: string, level: number}[], progress: number | null,
 *   is_busy: boolean, is_healing: boolean, is_winded: boolean}} Senses
 * @typedef {{number: number, topic: string, text: string}} Tiding
 * @typedef {{seconds: number, time_of_day: number, night: boolean, side: number, pond_radius: number, ponds: Point[],
 *   plants: {at: Point, harmful: boolean, eaten: number, glow: Glow}[], pickups: Point[],
 *   carcasses: {at: Point, kg: number, glow: Glow}[], animals: Beast[], player: Player | null, senses: Senses | null,
 *   tidings: Tiding[]}} Scene
 * @typedef {{scene: Scene, middle: Point, followed: number | null, day: number, speed: number, paused: boolean}} Moment
 */

/** Each known species' coat, and that of its head. @type {Record<string, [string, string]>} */
const COATS = {
  lion: ["#d9a441", "#8a5220"], wolf: ["#8b93a1", "#6a7280"], leopard: ["#e6c35c", "#5a4520"], fox: ["#e0742f", "#fbe9d8"],
  boar: ["#5f4b41", "#40312a"], deer: ["#b5824f", "#d9b68c"], rabbit: ["#e9e2d6", "#fff"], zebra: ["#f4f4f4", "#222"],
  gazelle: ["#dcae78", "#fff3df"], buffalo: ["#3d3634", "#cfc6b8"],
};
const GLOWS = { green: "#35ff6b", red: "#ff3b3b", purple: "#d24dff", amber: "#ffb020" };
/** Each has its own dashes, so that they can be told apart without colour. */
const DASHES = { green: [], red: [6, 4], purple: [2, 4], amber: [14, 4] };
const ARROWS = /** @type {const} */ ([["water", "#1d7fd1"], ["food", GLOWS.amber], ["danger", GLOWS.red]]);
/** The least radius of a body from afar, in pixels. */
const TOKEN = 17;
/** Within so many metres of its quarry, an attack is drawn true to size, and it stays so for a moment after. */
const CLOSE_UP = { metres: 4, ms: 900 };
const TUFT_SPACING = 7;

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
function between([x, y], [toX, toY], share) {
  return [x + (toX - x) * share, y + (toY - y) * share];
}

export class Picture {
  /** Metres to a pixel. */
  pixel = 1;
  /** From 0 by day to 1 by night, which it eases between. */
  darkness = 0;
  /** Metres from the middle to the nearest edge, and how true to size the bodies are, from 0 to 1. It eases these too. */
  sight = 0;
  truth = 0;
  /** Where the camera is to be for the last attack, and until when. */
  attack = { sight: 0, isClose: false, until: 0 };
  drawn = performance.now();

  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.pen = pen;
  }

  /**
   * @param {Point} at
   * @param {number} long
   * @param {number} wide
   * @param {string} colour
   */
  blob([x, y], long, wide, colour) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.ellipse(x, y, long, wide, 0, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /**
   * @param {Moment} moment
   * @param {number} chosen The sight that the player has chosen.
   */
  moveCamera({ scene: { player, senses, animals }, paused }, chosen) {
    const [now, quarry] = [performance.now(), animals.find(({ id }) => id === senses?.quarry)];
    if (player && quarry && (player.doing === "chasing" || player.paw)) {
      const gap = Math.hypot(quarry.at[0] - player.at[0], quarry.at[1] - player.at[1]);
      this.attack = { sight: 1.3 * gap + 4 * (player.size + quarry.size), isClose: gap < CLOSE_UP.metres, until: now + CLOSE_UP.ms };
    }
    if (paused && this.drawn < this.attack.until) this.attack.until += now - this.drawn;
    const isAttacking = now < this.attack.until;
    const [sight, ease] = [isAttacking ? Math.min(this.attack.sight, chosen) : chosen, 1 - Math.exp((this.drawn - now) / 70)];
    this.sight = this.sight ? this.sight * (sight / this.sight) ** ease : sight;
    this.truth += (Number(isAttacking && this.attack.isClose) - this.truth) * ease;
    this.drawn = now;
  }

  /**
   * @param {Moment} before
   * @param {Moment} now
   * @param {number} share How far it is from the one to the other.
   * @param {number} chosen Metres from the middle to the nearest edge.
   */
  draw(before, now, share, chosen) {
    const { pen } = this;
    const [{ clientWidth: width, clientHeight: height }, { scene }] = [pen.canvas, now];
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (pen.canvas.width !== size.width || pen.canvas.height !== size.height) Object.assign(pen.canvas, size);
    this.moveCamera(now, chosen);
    this.pixel = (2 * this.sight) / Math.max(Math.min(width, height), 1);
    const middle = between(before.middle, now.middle, before.followed === now.followed ? share : 1);
    const [scale, toCorner] = [devicePixelRatio / this.pixel, (this.pixel * Math.hypot(width, height)) / 2];
    pen.setTransform(scale, 0, 0, scale, size.width / 2 - middle[0] * scale, size.height / 2 - middle[1] * scale);

    this.land(scene, middle, toCorner);
    const earlier = new Map(before.scene.animals.map((beast) => [beast.id, beast]));
    const beasts = scene.animals.map((it) => {
      const was = earlier.get(it.id) ?? it;
      return { ...it, at: between(was.at, it.at, share), paw: it.paw && between(was.paw ?? it.paw, it.paw, share) };
    });
    beasts.forEach((beast) => this.beast(beast, beast.id === now.followed));
    beasts.forEach(({ paw, paw_size }) => paw && this.paw(paw, paw_size));
    this.night(scene.night, middle, toCorner);
    for (const { at, glow } of [...scene.plants, ...scene.carcasses, ...beasts]) if (glow) this.halo(at, glow);
    const quarry = beasts.find(({ id }) => id === scene.senses?.quarry);
    if (quarry && scene.senses?.diet !== "plants") this.ring(quarry.at, this.sizeOf(quarry) + 5 * this.pixel, "#fff", [3, 5]);
    // Nothing is written over a blow: its target's label goes on the far side.
    if (this.truth > 0.5) return void (quarry && this.label(quarry, false, quarry.at[1] > middle[1]));
    for (const beast of beasts.filter(({ id }) => this.sight < 60 || id === now.followed)) {
      this.label(beast, beast.id === now.followed, beast.id === now.followed);
    }
    if (scene.player && scene.senses?.progress) this.ring(middle, this.sizeOf(scene.player) + 8 * this.pixel, "#fff", [], scene.senses.progress);
    for (const [sense, colour] of ARROWS) {
      const goal = scene.senses?.[sense];
      if (goal) this.arrow(middle, goal, colour, sense === "danger");
    }
  }

  /**
   * @param {Scene} scene
   * @param {Point} middle
   * @param {number} sight
   */
  land(scene, [x, y], sight) {
    const { pen, pixel } = this;
    this.blob([x, y], 2 * sight, 2 * sight, "#57603f");
    pen.fillStyle = "#a9bd6b";
    pen.fillRect(0, 0, scene.side, scene.side);
    // Tufts that stay where they are show that one is moving.
    const gap = TUFT_SPACING * 2 ** Math.max(Math.ceil(Math.log2(sight / 80)), 0);
    for (let across = Math.floor((x - sight) / gap); across * gap < x + sight; across++) {
      for (let down = Math.floor((y - sight) / gap); down * gap < y + sight; down++) {
        const luck = Math.abs(Math.sin(across * 127.1 + down * 311.7) * 43758.5) % 1;
        const at = /** @type {Point} */ ([(across + luck) * gap, (down + ((luck * 7) % 1)) * gap]);
        this.blob(at, gap * (0.04 + luck / 5), gap * (0.03 + luck / 9), luck > 0.5 ? "#b4c47580" : "#8aa35580");
      }
    }
    for (const pond of scene.ponds) {
      this.blob(pond, scene.pond_radius + 1.5, scene.pond_radius + 1.5, "#d8cb96");
      this.blob(pond, scene.pond_radius, scene.pond_radius, "#6bb3dc");
      this.blob(pond, scene.pond_radius * 0.7, scene.pond_radius * 0.7, "#55a1d2");
    }
    for (const { at: [left, top], harmful, eaten } of scene.plants) {
      const leaf = Math.max(0.15, (sight < 150 ? 5 : 2.5) * pixel) * (1 - eaten / 2);
      for (const turn of [0, 1.26, 2.51, 3.77, 5.03]) {
        this.blob([left + leaf * Math.cos(turn), top + leaf * Math.sin(turn)], leaf * 0.75, leaf * 0.75, harmful ? "#5d3a75" : "#3e7d3a");
      }
      this.blob([left, top], leaf * 0.7, leaf * 0.7, harmful ? "#c95cf0" : "#69ad52");
    }
    for (const at of scene.pickups) ["#fff6c9", "#f2b622"].forEach((it, ring) => this.blob(at, (7 - 2.5 * ring) * pixel, (7 - 2.5 * ring) * pixel, it));
    for (const { at, kg } of scene.carcasses) {
      const size = Math.max(Math.cbrt(kg) / 6, 7 * pixel);
      this.blob(at, size, size * 0.7, "#93302b");
      this.blob(at, size * 0.8, size * 0.16, "#f2ead9");
    }
  }

  /** @param {Beast} beast */
  sizeOf(beast) {
    return Math.max(beast.size, (beast.size + TOKEN * this.pixel) * (1 - this.truth));
  }

  /**
   * @param {Beast} beast
   * @param {boolean} isFollowed
   */
  beast(beast, isFollowed) {
    const { pen } = this;
    const hue = [...beast.species].reduce((sum, letter) => sum + 37 * letter.charCodeAt(0), 0) % 360;
    const known = Object.hasOwn(COATS, beast.species) ? COATS[beast.species] : undefined;
    const [[coat, trim], size] = [known ?? [`hsl(${hue} 35% 55%)`, `hsl(${hue} 35% 30%)`], this.sizeOf(beast)];
    pen.save();
    pen.translate(...beast.at);
    pen.rotate(Math.atan2(beast.heading[1], beast.heading[0]));
    // The disc is the body that a paw must touch, and the picture lies within it.
    this.blob([0, 0], size, size, isFollowed ? "#ffffff90" : "#00000026");
    pen.scale(size / 1.55, size / 1.55);
    for (const x of [-0.5, 0.45]) this.blob([x, 0], 0.17, 0.68, trim);
    this.blob([-1.1, 0], 0.4, 0.14, trim);
    this.blob([0, 0], 1.07, 0.64, "#2b2540");
    this.blob([0, 0], 1, 0.57, coat);
    for (const x of [-0.5, -0.1, 0.3]) this.blob([x, 0], 0.07, 0.4, trim);
    this.blob([0.85, 0], 0.26, 0.62, trim);
    this.blob([1.05, 0], 0.5, 0.42, "#2b2540");
    this.blob([1.05, 0], 0.44, 0.36, coat);
    for (const y of [-0.16, 0.16]) this.blob([1.22, y], 0.07, 0.07, "#2b2540");
    pen.restore();
  }

  /**
   * @param {Point} at
   * @param {number} size
   */
  paw(at, size) {
    this.blob(at, size, size, "#fff");
    this.ring(at, size, "#2b2540", []);
  }

  /**
   * @param {boolean} isNight
   * @param {Point} middle
   * @param {number} sight
   */
  night(isNight, [x, y], sight) {
    this.darkness += (Number(isNight) - this.darkness) * 0.03;
    const shade = this.pen.createRadialGradient(x, y, 0, x, y, sight);
    shade.addColorStop(0, `rgb(14 24 96 / ${0.55 * this.darkness})`);
    shade.addColorStop(1, `rgb(6 8 34 / ${0.9 * this.darkness})`);
    this.pen.fillStyle = shade;
    this.pen.fillRect(x - sight, y - sight, 2 * sight, 2 * sight);
  }

  /**
   * @param {Point} at
   * @param {number} radius
   * @param {string} colour
   * @param {number[]} dashes
   * @param {number} share How far round it goes.
   */
  ring([x, y], radius, colour, dashes, share = 1) {
    const { pen, pixel } = this;
    pen.beginPath();
    pen.arc(x, y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    pen.setLineDash(dashes.map((length) => length * pixel));
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2.5 * pixel }).stroke();
  }

  /**
   * @param {Point} at
   * @param {keyof typeof GLOWS} glow
   */
  halo(at, glow) {
    this.blob(at, 24 * this.pixel, 24 * this.pixel, `${GLOWS[glow]}50`);
    this.ring(at, 24 * this.pixel, GLOWS[glow], DASHES[glow]);
  }

  /**
   * @param {Beast} beast
   * @param {boolean} isFollowed
   * @param {boolean} isBelow
   */
  label(beast, isFollowed, isBelow) {
    const { pen, pixel } = this;
    const text = `${beast.species} ${beast.level}${isFollowed ? `, ${beast.doing}` : ""}`;
    pen.save();
    pen.translate(beast.at[0], beast.at[1] + (isBelow ? this.sizeOf(beast) + 32 * pixel : -this.sizeOf(beast) - 4 * pixel));
    pen.scale(pixel, pixel);
    pen.setLineDash([]);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
    Object.assign(pen, { strokeStyle: "#1f2933", lineWidth: 3 }).strokeText(text, 0, -8);
    Object.assign(pen, { fillStyle: "#fff" }).fillText(text, 0, -8);
    if (beast.health < 0.99) {
      pen.fillRect(-15, -4, 30, 4);
      Object.assign(pen, { fillStyle: "#d1403a" }).fillRect(-15, -4, 30 * beast.health, 4);
    }
    pen.restore();
  }

  /**
   * @param {Point} middle
   * @param {Point} goal
   * @param {string} colour
   * @param {boolean} isUrgent Whether to draw it however near the goal is.
   */
  arrow([x, y], [goalX, goalY], colour, isUrgent) {
    const { pen, pixel } = this;
    const length = isUrgent ? 70 : Math.min(Math.hypot(goalX - x, goalY - y) / pixel - 12, 90);
    if (length < 36) return;
    pen.save();
    pen.translate(x, y);
    pen.rotate(Math.atan2(goalY - y, goalX - x));
    pen.scale(pixel, pixel);
    pen.setLineDash([]);
    const shape = new Path2D(`M${length} 0l-18-10 4 10-4 10z`);
    Object.assign(pen, { fillStyle: colour }).fill(shape);
    Object.assign(pen, { strokeStyle: "#1f2933", lineWidth: 1.5 }).stroke(shape);
    pen.restore();
  }
}
