// The packs that have been changed in this browser. Their format is a promise: see docs/playground.md.

const PREFIX = "tiltyard-pack:";
const VERSION = 1;

/** @typedef {import("./pack.js").Contents & {id: string, time: number}} Draft */

/**
 * @param {string} id
 * @param {import("./pack.js").Contents} contents
 * @returns {boolean} False if the storage is full or turned off.
 */
export function save(id, { name, files }) {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, time: Date.now(), name, files }));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} id
 * @returns {Draft | undefined}
 */
export function stored(id) {
  try {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id) ?? "{}");
    return draft.version === VERSION ? { ...draft, id } : undefined;
  } catch {
    return undefined;
  }
}

/** @returns {Draft[]} The latest first. */
export function drafts() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    return ids.flatMap((id) => stored(id) ?? []).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** @param {string} id */
export function forget(id) {
  localStorage.removeItem(PREFIX + id);
}
