// A pack as a part of a link, and as a zip file. The link's format is a promise: see docs/playground.md.

import { deflateSync, inflateSync, strFromU8, strToU8, unzipSync, zipSync } from "fflate";

import { isFileName } from "./pack.js";

/** @typedef {import("./pack.js").Contents} Contents */

const VERSION = "1";
/** A link may be anyone's, and a few bytes can unpack to a great many. */
const MOST_IN_A_LINK = 2 << 20;
const LONGEST_LINK = 200_000;
const MOST_FILES = 200;
/** As for any pack. */
export const MOST_BYTES = 64 << 20;

/** Why a link or a file cannot be opened, in a sentence for the user. */
export class Unreadable extends Error {}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  return btoa(strFromU8(bytes, true));
}

/** @param {string} base64 */
function fromBase64(base64) {
  return strToU8(atob(base64), true);
}

/**
 * @param {Contents} contents
 * @returns {string | undefined} Nothing if it is too large.
 */
export function toLink({ name, files }) {
  const json = strToU8(JSON.stringify({ name, files }));
  if (json.length > MOST_IN_A_LINK || files.length > MOST_FILES) return undefined;
  const link = `${VERSION}.${toBase64(deflateSync(json)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return link.length <= LONGEST_LINK ? link : undefined;
}

/**
 * @param {string} link
 * @returns {Contents}
 */
export function fromLink(link) {
  const [version = "", packed = ""] = link.split(".");
  if (Number(version) > Number(VERSION)) throw new Unreadable("This link is from a newer playground. Load the page again, or ask for the files.");
  try {
    if (version !== VERSION || link.length > LONGEST_LINK) throw new RangeError();
    const json = inflateSync(fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/")), { out: new Uint8Array(MOST_IN_A_LINK) });
    /** @type {Contents} */
    const { name, files } = JSON.parse(strFromU8(json));
    const own = files.map(({ name, text, base64 }) => (typeof text === "string" ? { name, text } : { name, base64: toBase64(fromBase64(base64 ?? "?")) }));
    const names = new Set(own.map((file) => file.name).filter((name) => typeof name === "string" && isFileName(name)));
    if (names.size !== own.length || names.size > MOST_FILES) throw new RangeError();
    return { name: name.trim().slice(0, 60), files: own };
  } catch {
    throw new Unreadable("This link is damaged, or was cut short. Ask for it again, or for the files.");
  }
}

/**
 * @param {Contents} contents
 * @returns {File}
 */
export function toZip({ name, files }) {
  const folder = name.replace(/[^\p{L}\p{N} _-]/gu, "").trim() || "pack";
  // Excel takes a sheet for UTF-8 only if it starts with a byte-order mark.
  const mark = (/** @type {string} */ name, /** @type {string} */ text) => (/\.[ct]sv$/i.test(name) && /\P{ASCII}/u.test(text) ? "\ufeff" : "");
  const entries = files.map(({ name, text, base64 = "" }) => [`${folder}/${name}`, text === undefined ? fromBase64(base64) : strToU8(mark(name, text) + text)]);
  return new File([new Uint8Array(zipSync(Object.fromEntries(entries)))], `${folder}.zip`, { type: "application/zip" });
}

/**
 * The files in the folder that holds its rules.
 * @param {Uint8Array} zip
 * @returns {[string, Uint8Array][]}
 */
export function fromZip(zip) {
  let left = MOST_BYTES;
  const filter = (/** @type {import("fflate").UnzipFileInfo} */ { name, originalSize }) => {
    const isWanted = !name.startsWith("__MACOSX/") && isFileName(name.split("/").at(-1) ?? "");
    if (isWanted && (left -= originalSize) < 0) throw new Unreadable("This zip file is too large: the limit is 64 MB.");
    return isWanted;
  };
  try {
    const entries = Object.entries(unzipSync(zip, { filter }));
    const folders = new Set(entries.filter(([name]) => name.endsWith(".tilt")).map(([name]) => name.replace(/[^/]*$/, "")));
    const [folder = "", other] = folders;
    if (other !== undefined) throw new Unreadable("This zip file has rules in several folders. Open one pack at a time.");
    return entries.filter(([name]) => name.startsWith(folder)).map(([name, bytes]) => [name.slice(folder.length), bytes]);
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable("This zip file is damaged.");
  }
}
