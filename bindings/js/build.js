// Builds the package's two modules, which are the C library compiled to WebAssembly.

import { copyFileSync, mkdirSync, rmSync } from "node:fs";

import { wasm } from "./wasm.js";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
copyFileSync(wasm("tiltyard-c", "web"), "dist/tiltyard.wasm");
copyFileSync(wasm("tiltyard-c", "web-small", ["--cfg", "tiltyard_only_plays"]), "dist/play.wasm");
copyFileSync("../../LICENSE", "dist/LICENSE");
