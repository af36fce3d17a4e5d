// What both of the package's entries export.

export type { Battle } from "./battle.js";
export { type ErrorKind, TiltyardError } from "./error.js";
export type { PackFunction } from "./function.js";
export type { Files, LoadOptions } from "./loader.js";
export type * from "./types.js";
