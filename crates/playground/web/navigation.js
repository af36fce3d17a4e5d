// Going from one page or pack to another, all within one document.

import { all } from "../../studio/assets/dom.js";
import { drafts, stored } from "./drafts.js";
import * as host from "./host.js";
import { problem, tell } from "./notices.js";
import { open, pack } from "./pack.js";
import { fromLink, Unreadable } from "./packing.js";

/** `go` is sent with the view of each page that is gone to. */
export const journeys = new EventTarget();

/**
 * @param {string} hash
 * @returns {{path: string, view: URLSearchParams}}
 */
export function parsed(hash) {
  const [, path = "/odds", query = ""] = hash.match(/^#(\/[a-z]+)(?:\?(.*))?$/) ?? [];
  return { path, view: new URLSearchParams(query) };
}

/**
 * @param {string} path
 * @param {URLSearchParams} view
 * @param {boolean} [isOfAnotherPack]
 */
export function show(path, view, isOfAnotherPack = false) {
  ["pack", "example"].forEach((name) => view.delete(name));
  // Another pack's figures, or another page's, must not stand here for even a moment.
  const outdated = isOfAnotherPack ? "main > :not(#offline), #dials, #trials" : path !== host.path() && "#controls, #fault, #result, #more";
  if (outdated) all(document, outdated, Element).forEach((part) => part.replaceChildren());
  host.takeFiles();
  host.showPage(path, view.size ? `?${view}` : "");
  journeys.dispatchEvent(new CustomEvent("go", { detail: String(view) }));
}

/**
 * @param {import("./pack.js").Contents} contents
 * @param {string} view
 * @param {string} [id]
 */
export function openAfresh(contents, view, id) {
  history.pushState(null, "");
  open(contents, id);
  show("/odds", new URLSearchParams(view), true);
}

/** A link's pack never takes the place of one that is stored. It is stored beside those, once it is changed. */
export function followAddress() {
  const [{ path, view }, examples] = [parsed(location.hash), Object.values(BUILT.examples).flat()];
  const [link, name, { id, isUnsaved }] = [view.get("pack"), view.get("example"), history.state ?? {}];
  if (id === pack.id) return show(path, view);
  try {
    const own = id && !(isUnsaved && link !== "none") && stored(id);
    if (!own && link === "none") throw new Unreadable("Its pack was too large for a link. Ask for the files, and drop them here.");
    const example = examples.find((it) => it.name === (name ?? "starter"));
    const latest = !own && !link && !name && drafts()[0];
    const contents = own || (link ? fromLink(link) : latest || example);
    if (!contents) throw new Unreadable(`There is no example \`${name}\`. Choose one with Open.`);
    open(contents, latest ? latest.id : id);
    show(path, contents === example && view.size <= 1 ? new URLSearchParams(example?.view) : view, true);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    // Any other pack's odds could be taken for those of the link.
    open({ name: "", files: [{ name: "rules.tilt", text: "" }] });
    show("/odds", new URLSearchParams(), true);
    tell(problem("This link cannot be opened", error.message));
  }
}
