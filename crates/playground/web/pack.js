// The pack that is open. Each change is kept in the browser's storage at once.

import { save, stored } from "./drafts.js";

/**
 * @typedef {{name: string, text?: string, base64?: string}} File A workbook has `base64`, and any other has `text`.
 * @typedef {{name: string, files: File[]}} Contents
 */

const FILE_NAME = /^(?![/.])(?!.*\/[./])[^\\:*?"<>|\p{Cc}]{1,200}\.(?:csv|tsv|txt|json|xlsx|xlsm|ods)$/iu;
const RULES_NAME = /^(?!\.)[^/\\:*?"<>|\p{Cc}]{1,200}\.tilt$/u;

/** `open` is sent when another pack takes its place, `change` then and whenever its files change, and `checked` after that. */
export const events = new EventTarget();
export const pack = { id: "", name: "", files: /** @type {File[]} */ ([]), version: 0, isUnsaved: false };

/**
 * It must be safe as a path, since a download makes it one.
 * @param {string} name
 */
export function isFileName(name) {
  return FILE_NAME.test(name) || RULES_NAME.test(name);
}

/** @param {string} name */
export function isWorkbook(name) {
  return /\.(?:xlsx|xlsm|ods)$/i.test(name);
}

/** What every request to a worker has. */
export function asRequest() {
  return { pack: pack.id, files: pack.files, version: String(pack.version) };
}

/**
 * Nothing is stored until it is changed.
 * @param {Contents} contents
 * @param {string} [id]
 */
export function open({ name, files }, id = crypto.getRandomValues(new Uint32Array(2)).join("-")) {
  Object.assign(pack, { id, name, files, version: pack.version + 1, isUnsaved: false });
  ["open", "change"].forEach((kind) => events.dispatchEvent(new Event(kind)));
}

/** @param {Partial<Contents>} changes */
export function change(changes) {
  Object.assign(pack, changes, { version: pack.version + 1 });
  pack.isUnsaved = !save(pack.id, pack);
  events.dispatchEvent(new Event("change"));
}

/**
 * Each takes the place of any that has its name.
 * @param {File[]} files
 */
export function put(files) {
  change({ files: [...new Map([...pack.files, ...files].map((file) => [file.name, file])).values()] });
}

// Another tab may have the same pack open, and neither must write over what was typed in the other.
addEventListener("storage", ({ key }) => {
  const newer = key?.endsWith(`:${pack.id}`) && stored(pack.id);
  if (!newer) return;
  Object.assign(pack, { name: newer.name, files: newer.files, version: pack.version + 1 });
  events.dispatchEvent(new Event("change"));
});
addEventListener("beforeunload", (event) => pack.isUnsaved && event.preventDefault());
