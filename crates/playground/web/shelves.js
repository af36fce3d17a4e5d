// The list of packs to open: the user's own, and the examples.

import { one } from "../../studio/assets/dom.js";
import { drafts, forget } from "./drafts.js";
import { openAfresh } from "./navigation.js";
import { element } from "./notices.js";

const dialog = one(document, "#opening", HTMLDialogElement);

/**
 * @param {import("./pack.js").Contents} contents
 * @param {string} view
 * @param {string} [id]
 */
function opener(contents, view, id) {
  return element("button", { className: "draft", onclick: () => (dialog.close(), openAfresh(contents, view, id)) }, contents.name || "untitled");
}

/** @param {import("./drafts.js").Draft} draft */
function own(draft) {
  const onclick = () => confirm(`Delete ${draft.name} from this browser?`) && (forget(draft.id), draw());
  const when = element("small", {}, new Date(draft.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }));
  return element("div", { className: "buttons" }, opener(draft, "", draft.id), when, element("button", { onclick, ariaLabel: `Delete ${draft.name}` }, "×"));
}

function draw() {
  const mine = drafts().map(own);
  const examples = Object.entries(BUILT.examples).flatMap(([heading, packs]) => [
    element("h2", {}, heading),
    element("div", { className: "buttons" }, ...packs.map((it) => opener(it, it.view))),
  ]);
  one(dialog, "#shelves", HTMLElement).replaceChildren(...(mine.length ? [element("h2", {}, "Your packs")] : []), ...mine, ...examples);
}

one(document, "#open", HTMLElement).onclick = () => (draw(), dialog.showModal());
