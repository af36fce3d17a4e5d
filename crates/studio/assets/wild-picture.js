// Draws a moment of Wild from above. The pen works in metres.

/**
 * @typedef {[number, number]} Point
 * @typedef {"green" | "red" | null} Glow
 * @typedef {{id: number, species: string, at: Point, heading: Point, size: number, level: number, health: number,
 *   doing: string, paw: Point | null, glow: Glow}} Beast
 * @typedef {Beast & {death: string | null, stamina: number, food: number, water: number}} Player
 * @typedef {{seconds: number, time_of_day: number, night: boolean, side: number, pond_radius: number, ponds: Point[],
 *   plants: {at: Point, harmful: boolean, glow: Glow}[], pickups: Point[], carcasses: {at: Point, kg: number}[],
 *   animals: Beast[], player: Player | null}} Scene
 * @typedef {{scene: Scene, middle: Point, followed: number | null, pond: Point | null, day: number}} Moment
 */

/** Each known species' coat, and that of its head. @type {Record<string, [string, string]>} */
const COATS = {
  lion: ["#d9a441", "#8a5220"], wolf: ["#8b93a1", "#6a7280"], leopard: ["#e6c35c", "#5a4520"], fox: ["#e0742f", "#fbe9d8"],
  boar: ["#5f4b41", "#40312a"], deer: ["#b5824f", "#d9b68c"], rabbit: ["#e9e2d6", "#fff"], zebra: ["#f4f4f4", "#222"],
  gazelle: ["#dcae78", "#fff3df"], buffalo: ["#3d3634", "#cfc6b8"],
};
const GLOWS = { green: "#35ff6b", red: "#ff3b3b" };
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
  /** Metres to a pixel. Nothing is drawn smaller than a few of those, or a rabbit could not be seen. */
  pixel = 1;
  /** From 0 by day to 1 by night, which it eases between. */
  darkness = 0;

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
   * @param {Moment} before
   * @param {Moment} now
   * @param {number} share How far it is from the one to the other.
   * @param {number} sight Metres from the middle to a corner.
   */
  draw(before, now, share, sight) {
    const { pen } = this;
    const [{ clientWidth: width, clientHeight: height }, { scene }] = [pen.canvas, now];
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (pen.canvas.width !== size.width || pen.canvas.height !== size.height) Object.assign(pen.canvas, size);
    this.pixel = (2 * sight) / Math.hypot(width, height);
    const middle = between(before.middle, now.middle, before.followed === now.followed ? share : 1);
    const scale = devicePixelRatio / this.pixel;
    pen.setTransform(scale, 0, 0, scale, size.width / 2 - middle[0] * scale, size.height / 2 - middle[1] * scale);

    this.land(scene, middle, sight);
    const earlier = new Map(before.scene.animals.map((beast) => [beast.id, beast.at]));
    const beasts = scene.animals.map((it) => ({ ...it, at: between(earlier.get(it.id) ?? it.at, it.at, share) }));
    beasts.forEach((beast) => this.beast(beast, beast.id === now.followed));
    this.night(scene.night, middle, sight);
    for (const { at, glow } of [...scene.plants, ...beasts]) if (glow) this.halo(at, GLOWS[glow]);
    beasts.filter((beast) => sight < 120 || beast.id === now.followed).forEach((it) => this.label(it, it.id === now.followed));
    if (now.pond && scene.player) this.arrow(middle, now.pond, scene.pond_radius);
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
    const leaf = Math.max(0.45, sight < 120 ? 4 * pixel : 2 * pixel);
    for (const { at: [left, top], harmful } of scene.plants) {
      for (const turn of [0, 1.26, 2.51, 3.77, 5.03]) {
        this.blob([left + leaf * Math.cos(turn), top + leaf * Math.sin(turn)], leaf * 0.75, leaf * 0.75, "#3e7d3a");
      }
      this.blob([left, top], leaf * 0.7, leaf * 0.7, harmful ? "#a23fc2" : "#69ad52");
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
    return beast.size + 11 * this.pixel;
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
    pen.scale(size, size);
    this.blob([0.1, 0], 1.7, isFollowed ? 1.7 : 0.9, isFollowed ? "#ffffff70" : "#00000018");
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
    if (beast.paw) {
      const reach = Math.hypot(beast.paw[0] - beast.at[0], beast.paw[1] - beast.at[1]) || 1;
      this.blob(between(beast.at, beast.paw, Math.max((1.9 * size) / reach, 1)), size / 2.5, size / 2.5, "#fff");
    }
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
   * Red has a broken ring, so that it can be told from green without colour.
   * @param {Point} at
   * @param {string} colour
   */
  halo(at, colour) {
    const { pen, pixel } = this;
    this.blob(at, 24 * pixel, 24 * pixel, `${colour}50`);
    pen.setLineDash(colour === GLOWS.red ? [6 * pixel, 4 * pixel] : []);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2.5 * pixel }).stroke();
  }

  /**
   * @param {Beast} beast
   * @param {boolean} isFollowed
   */
  label(beast, isFollowed) {
    const { pen, pixel } = this;
    const text = `${beast.species} ${beast.level}${isFollowed ? `, ${beast.doing}` : ""}`;
    pen.save();
    pen.translate(beast.at[0], beast.at[1] + (isFollowed ? 1.8 * this.sizeOf(beast) + 22 * pixel : -1.8 * this.sizeOf(beast)));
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
   * @param {Point} pond
   * @param {number} radius
   */
  arrow([x, y], [pondX, pondY], radius) {
    const { pen, pixel } = this;
    if (Math.hypot(pondX - x, pondY - y) < radius + 110 * pixel) return;
    pen.save();
    pen.translate(x, y);
    pen.rotate(Math.atan2(pondY - y, pondX - x));
    pen.scale(pixel, pixel);
    Object.assign(pen, { fillStyle: "#1d7fd1" }).fill(new Path2D("M100 0l-16-9 4 9-4 9z"));
    pen.restore();
  }
}
