// All of the package.

import { Loader } from "./loader.js";
import type { Pack as Loaded } from "./pack.js";

export * from "./common.js";
export type Pack = Loaded;
export const Pack = new Loader(() => new URL("./tiltyard.wasm", import.meta.url));
