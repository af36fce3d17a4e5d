// The editor's errors, hovers and completions, which are those of `tiltyard lsp`.

import { autocompletion, closeCompletion, currentCompletions, selectedCompletionIndex } from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";

import { proofreader } from "./helper.js";
import { element, sentence } from "./notices.js";
import { asRequest } from "./pack.js";

/**
 * @typedef {import("@codemirror/state").Text} Text
 * @typedef {{line: number, character: number}} Position
 * @typedef {{file: string, start: Position, end: Position}} Location
 * @typedef {{location: Location, is_error: boolean, text: string}} Message
 */

const WORD = /[\p{L}\p{N}_]+$/u;
/** @type {Record<string, string>} */
const ICONS = { field: "property", record: "class", value: "enum" };

/**
 * @param {Text} text
 * @param {Location} location
 */
function rangeOf(text, { start, end }) {
  const offset = (/** @type {Position} */ { line, character }) => {
    const { from, to } = text.line(Math.min(line + 1, text.lines));
    return Math.min(from + character, to);
  };
  return { from: offset(start), to: offset(end) };
}

/**
 * @param {Text} text
 * @param {Message} message
 * @returns {import("@codemirror/lint").Diagnostic}
 */
export function diagnostic(text, { location, is_error, text: message }) {
  const renderMessage = () => element("span", {}, ...sentence(message));
  return { ...rangeOf(text, location), severity: is_error ? "error" : "warning", message, renderMessage };
}

/** @param {{summary: string, rows: string[][]}} odds */
function oddsTable({ summary, rows }) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    element("tr", {}, ...cells.map((cell) => element(tag, { className: "number" }, cell)));
  const table = element("table", {}, row("th", ["total", "exactly", "at least"]), ...rows.map((cells) => row("td", cells)));
  return [element("p", {}, summary), ...(rows.length ? [table] : [])];
}

/**
 * Enter after a whole word starts a new line, unless another has been picked from the list.
 * @type {import("@codemirror/view").Command}
 */
function leaveWholeWord(view) {
  const { doc, selection: { main: { head } } } = view.state;
  const word = doc.sliceString(doc.lineAt(head).from, head).match(WORD)?.[0];
  if (selectedCompletionIndex(view.state) === 0 && currentCompletions(view.state).some((it) => it.label === word)) closeCompletion(view);
  return false;
}

/** @param {string} file */
export function help(file) {
  const ask = (/** @type {string} */ ask, /** @type {Text} */ text, /** @type {number} */ at) => {
    const { number, from } = text.lineAt(at);
    return proofreader.ask({ ask, ...asRequest(), file, position: { line: number - 1, character: at - from } });
  };
  const hover = hoverTooltip(async ({ state }, at) => {
    const found = await ask("hover", state.doc, at);
    if (!found) return null;
    const parts = [element("pre", {}, found.code), ...(found.help ? [element("p", {}, ...sentence(found.help))] : [])];
    const dom = element("div", { className: "help" }, ...parts, ...(found.odds ? oddsTable(found.odds) : []));
    const { from, to } = rangeOf(state.doc, found.location);
    return { pos: from, end: to, create: () => ({ dom }) };
  });
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const complete = async (context) => {
    const word = context.matchBefore(WORD);
    if (!word && !context.explicit && !context.matchBefore(/[^.\d]\.$/)) return null;
    /** @type {{text: string, kind: string, detail: string, help: string}[]} */
    const all = await ask("completions", context.state.doc, context.pos);
    const options = all.map(({ text, kind, detail, help }, at) => {
      return { label: text, type: ICONS[kind] ?? kind, detail, info: help.replaceAll("`", ""), sortText: String(at).padStart(5, "0") };
    });
    return { from: word?.from ?? context.pos, options, validFor: /^[\p{L}\p{N}_]*$/u };
  };
  return [hover, Prec.highest(keymap.of([{ key: "Enter", run: leaveWholeWord }])), autocompletion({ override: [complete] })];
}
