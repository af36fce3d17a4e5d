// Stands in for the studio's `host.js`. The pages come from a worker, and the address has the page, the view and the pack
// after its `#`, which a browser sends to nobody.

import { Fault, lab } from "./helper.js";
import { problem } from "./notices.js";
import { asRequest, pack } from "./pack.js";
import { toLink } from "./packing.js";

const shown = { path: "/odds", query: "" };
/** The files as the pages know them, which waits for a pause in the typing. */
let [request, packed] = [asRequest(), /** @type {string | undefined} */ (undefined)];
let stopping = new AbortController();

export const path = () => shown.path;
export const shownQuery = () => shown.query;
export const version = async () => request.version;
export const isInAddress = () => packed !== undefined;
export const stop = () => stopping.abort();

/** @param {string} link */
export function addressOf(link) {
  const [page = ""] = link.split("#");
  return `#${page}${page.includes("?") ? "&" : "?"}pack=${packed ?? "none"}`;
}

/** @param {string} query */
export function showQuery(query) {
  shown.query = query;
  // After a reload the stored pack is newer than the one in the address, unless it could not be stored.
  history.replaceState({ id: pack.id, isUnsaved: pack.isUnsaved }, "", addressOf(shown.path + query));
}

/**
 * @param {string} path
 * @param {string} query
 */
export function showPage(path, query) {
  shown.path = path;
  showQuery(query);
}

export function takeFiles() {
  [request, packed] = [asRequest(), toLink(pack)];
}

/** What the pages' worker needs to draw the present one. */
export function place() {
  return { ...request, path: shown.path, view: shown.query.slice(1) };
}

/**
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<{parts?: Record<string, string>}>}
 */
export async function* job(query, signal) {
  const stopped = (stopping = new AbortController()).signal;
  try {
    yield* lab.answers({ ask: "page", ...place(), view: query.slice(1) }, AbortSignal.any([signal, stopped]));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const advice = `Ask for less, or use the tiltyard program, which has more room. The cause was: ${error.message}`;
    yield { parts: { fault: problem("This has run out of memory, or has met a fault in Tiltyard", advice).outerHTML } };
  }
  if (stopped.aborted) yield { parts: { fault: `<p class="note">Stopped. <button id="again">Start again</button></p>` } };
}
