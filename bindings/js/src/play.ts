// What a game needs to play. It has no solver and no simulator, and so no odds, and no `best` or `sloppy` player.

import { Loader } from "./loader.js";
import type { Pack as Loaded } from "./pack.js";

export * from "./common.js";
export type Pack = Loaded;
export const Pack = new Loader(() => new URL("./play.wasm", import.meta.url));
