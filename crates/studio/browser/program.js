// The checkout, and the `tiltyard` program that was built in it. TILTYARD names another.

import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const program = process.env.TILTYARD ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/tiltyard");
