// The editor, and the tabs above it.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { one } from "../../studio/assets/dom.js";
import { fitted } from "./cells.js";
import { diagnostic, help } from "./help.js";
import { proofreader } from "./helper.js";
import { element, problem, tell } from "./notices.js";
import { asRequest, events, pack, put } from "./pack.js";
import { tilt } from "./tilt.js";

/** No file can have this name. */
const SLIDERS = "";

const part = (/** @type {string} */ id) => one(document, `#${id}`, HTMLElement);
const view = new EditorView({ parent: part("editor") });
/** Each file keeps its own cursor, and its own steps to undo. @type {Map<string, EditorState>} */
const states = new Map();
/** `wanted` has the files that the rules name. */
export const checked = { messages: /** @type {import("./help.js").Message[]} */ ([]), wanted: /** @type {string[]} */ ([]), version: 0 };
/** The tab that is chosen, and the file that the editor has. They differ for the sliders and for a workbook. */
export const chosen = { tab: SLIDERS, edited: "" };

/**
 * @param {string} name
 * @param {string} doc
 */
function stateOf(name, doc) {
  const keys = [{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap];
  const rules = [tilt, EditorView.lineWrapping, syntaxHighlighting(classHighlighter), indentOnInput(), bracketMatching(), closeBrackets()];
  const inSheet = EditorView.clipboardInputFilter.of((text, { doc, selection: { main } }) => fitted(text, doc.sliceString(0, main.from) + doc.sliceString(main.to)));
  const saving = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (docChanged && !transactions.some((it) => it.annotation(Transaction.remote))) put([{ name, text: state.doc.toString() }]);
  });
  const own = name.endsWith(".tilt") ? rules : [EditorState.tabSize.of(12), /\.json$/i.test(name) ? [] : inSheet];
  const label = EditorView.contentAttributes.of({ "aria-label": name });
  return EditorState.create({ doc, extensions: [lineNumbers(), lintGutter(), history(), keymap.of(keys), help(name), label, saving, own] });
}

/** Brings the editor into line with the pack, which a slider, a dropped file or another tab may have changed. */
function draw() {
  if (chosen.tab !== SLIDERS && !pack.files.some((it) => it.name === chosen.tab)) chosen.tab = firstTab();
  const file = pack.files.find((it) => it.name === chosen.tab);
  if (file?.text !== undefined) {
    if (chosen.edited !== file.name) {
      states.set(chosen.edited, view.state);
      view.setState(states.get(file.name) ?? stateOf(file.name, file.text));
      chosen.edited = file.name;
    }
    const { doc, selection } = view.state;
    const text = view.state.toText(file.text);
    const anchor = Math.min(selection.main.head, text.length);
    if (!text.eq(doc)) view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, selection: { anchor }, annotations: Transaction.remote.of(true) });
  }
  const shown = { editor: file?.text !== undefined, workbook: file?.base64 !== undefined, dials: !file, tools: !!file, format: chosen.tab.endsWith(".tilt") };
  Object.entries(shown).forEach(([id, isShown]) => (part(id).hidden = !isShown));
  part("sliders").ariaCurrent = file ? null : "true";
  const rulesFirst = pack.files.map((it) => it.name).sort((a, b) => Number(b.endsWith(".tilt")) - Number(a.endsWith(".tilt")));
  part("tabs").replaceChildren(...rulesFirst.map(tab));
}

/** @param {string} name */
function tab(name) {
  const button = element("button", { title: name, ariaCurrent: name === chosen.tab ? "true" : null, onclick: () => (choose(name), view.focus()) }, name);
  const mistakes = checked.messages.filter((it) => it.is_error && it.location.file === name).length;
  if (mistakes > 0) button.dataset.mistakes = String(mistakes);
  return button;
}

function firstTab() {
  const rules = pack.files.filter((it) => it.name.endsWith(".tilt"));
  return (rules.find((it) => /^battle /m.test(it.text ?? "")) ?? rules[0] ?? pack.files[0])?.name ?? SLIDERS;
}

function mark() {
  if (checked.version !== pack.version || chosen.edited !== chosen.tab) return;
  const own = checked.messages.filter((it) => it.location.file === chosen.edited);
  view.dispatch(setDiagnostics(view.state, own.map((it) => diagnostic(view.state.doc, it))));
}

/**
 * @param {string} name
 * @param {number} [line] From 1.
 */
export function choose(name, line) {
  chosen.tab = name;
  draw();
  mark();
  if (!line || chosen.edited !== name) return;
  const anchor = view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

export async function check() {
  const { version } = pack;
  const answer = await proofreader.ask({ ask: "messages", ...asRequest() });
  if (version !== pack.version) return;
  Object.assign(checked, answer, { version });
  draw();
  mark();
  events.dispatchEvent(new Event("checked"));
}

events.addEventListener("open", () => {
  states.clear();
  Object.assign(chosen, { tab: firstTab(), edited: "" });
  checked.messages = [];
});
// The editor is in the middle of an update when it reports its own change.
events.addEventListener("change", () => queueMicrotask(draw));
part("sliders").onclick = () => choose(SLIDERS);
part("format").onclick = async () => {
  const [{ version }, name] = [pack, chosen.tab];
  const text = await proofreader.ask({ ask: "format", pack: pack.id, files: pack.files.filter((it) => it.name === name) });
  if (text === null) tell(problem("This file was left as it is", "Mend the mistake that is marked in it first."));
  else if (version === pack.version) put([{ name, text }]);
};
