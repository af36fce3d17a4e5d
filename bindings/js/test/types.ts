// It must compile against the installed package, with no types but its own.

import { type Odds, Pack, TiltyardError } from "tiltyard";
import { type Battle, Pack as SmallPack } from "tiltyard/play";

interface Monster { name: string; hp: number }

const ogre: Monster = { name: "Ogre", hp: 200 };
const pack: Pack = await Pack.load("duel");
const odds: Odds = pack.odds([ogre, "Wizard"], { simulate: 1000 });
export const battles: number = odds.method === "simulated" ? odds.battles : odds.states;
export const battle: Battle = (await SmallPack.fromFiles({ "a.tilt": "" })).start([], { dice: (low) => low });
export const lineOf = (error: unknown): number | null => (error instanceof TiltyardError ? error.line : null);

// @ts-expect-error A misspelt option is caught.
pack.play([], { sede: 7 });
// @ts-expect-error A battle that is over waits for nothing.
battle.choose(battle.waiting.options[0]);
