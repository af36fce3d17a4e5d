// Cells that are pasted from a spreadsheet, which come with tabs between them.

import { dsvFormat } from "d3-dsv";

/** @param {string} text */
export function areCells(text) {
  const [first = "", second = ""] = text.split("\n");
  return /\S\t/.test(first) && second.includes("\t");
}

/**
 * Spelt as the rest of their sheet is. A whole sheet keeps its tabs, which say nothing false about its decimal commas.
 * @param {string} pasted
 * @param {string} rest
 */
export function fitted(pasted, rest) {
  const count = (/** @type {string} */ separator) => rest.split(separator).length;
  const [separator = "\t"] = ["\t", ";", ","].sort((a, b) => count(b) - count(a));
  if (separator === "\t" || !pasted.includes("\t")) return pasted;
  return dsvFormat(separator).formatRows(dsvFormat("\t").parseRows(pasted)) + (pasted.endsWith("\n") ? "\n" : "");
}
