// Values cross to the rules as JSON. Left to itself, that would round a large int, and turn NaN or a Map into a default.

import { TiltyardError } from "./error.js";

/** Deeper than any of Tilt's types, so that only a circle gets there. */
const DEEPEST = 64;
const LONG_WHOLE_NUMBER = /(?:^|[:,[])-?\d{16}/;
const TEXT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?[\d.]+(?:[eE][-+]?\d+)?/g;
/** No text of the rules starts so, since they cannot hold a NUL. */
const MARK = "\0int ";

export function stringify(value: unknown, path: string, depth = 0): string {
  const unfit = (what: string) => new TiltyardError("input", `\`${path}\` is ${what}, which the rules cannot take`);
  if (value === undefined || value === null) return "null";
  if (typeof value === "number" && !Number.isFinite(value)) throw unfit(String(value));
  if (typeof value === "bigint" && (value < -(2n ** 63n) || value >= 2n ** 64n)) throw unfit("too large a number");
  // Its usual digits are rounded, and would pass for an int that nobody meant.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  if (typeof value === "bigint") return String(value);
  if (typeof value === "function" || typeof value === "symbol") throw unfit(`a ${typeof value}`);
  if (typeof value === "string" && /\p{Surrogate}/u.test(value)) throw unfit("text that is cut in the middle of a character");
  if (typeof value !== "object") return JSON.stringify(value);
  if (depth > DEEPEST) throw unfit("inside itself");
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return `[${Array.from(value as unknown[], (item, at) => stringify(item, `${path}[${at}]`, depth + 1)).join()}]`;
  }
  if (Symbol.iterator in value || "then" in value || value instanceof Date) throw unfit(`a ${value.constructor.name}`);
  const fields = [...new Set(fieldNames(value))].map((name) => [name, Reflect.get(value, name)] as const);
  const given = fields.filter(([, field]) => field !== undefined);
  return `{${given.map(([name, field]) => `${JSON.stringify(name)}:${stringify(field, `${path}.${name}`, depth + 1)}`).join()}}`;
}

/** A field may be a getter, or come from a template. If it went unseen, its default would be taken. */
function fieldNames(value: object): string[] {
  const names = Object.getOwnPropertyNames(value);
  for (let parent = Object.getPrototypeOf(value); parent !== null && parent !== Object.prototype; parent = Object.getPrototypeOf(parent)) {
    const inherited = Object.entries(Object.getOwnPropertyDescriptors(parent));
    names.push(...inherited.filter(([name, it]) => name !== "__proto__" && typeof it.value !== "function").map(([name]) => name));
  }
  return names;
}

/** An int that a number cannot hold comes as a bigint. */
export function parse(json: string): unknown {
  if (!LONG_WHOLE_NUMBER.test(json)) return JSON.parse(json);
  const isLarge = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  const marked = json.replace(TEXT_OR_NUMBER, (token) => (isLarge(token) ? JSON.stringify(MARK + token) : token));
  return JSON.parse(marked, (_, it) => (typeof it === "string" && it.startsWith(MARK) ? BigInt(it.slice(MARK.length)) : it));
}
