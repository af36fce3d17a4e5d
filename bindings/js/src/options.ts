// Options, as the C interface takes them.

import { TiltyardError } from "./error.js";
import type { Library } from "./library.js";
import type { Seed, StartOptions } from "./types.js";

/** @internal The library names any that it does not know. */
export function given(library: Library, { maxSteps, ...rest }: { maxSteps?: number | undefined; [other: string]: unknown }): number {
  if (rest.exact && rest.simulate !== undefined) throw new TiltyardError("input", "give `exact` or `simulate`, but not both");
  return library.value({ max_steps: maxSteps, ...rest }, "options");
}

/** @internal Short enough to type again. */
export function newSeed(): number {
  return Math.floor(Math.random() * 1e6);
}

/** @internal */
export function seedAndNumber({ seed = newSeed(), number = 0, dice, ...others }: StartOptions): [bigint, bigint] {
  const [other] = Object.keys(others);
  if (other !== undefined) throw new TiltyardError("input", `there is no option \`${other}\` here; there are \`seed\`, \`number\` and \`dice\``);
  if (dice && number !== 0) throw new TiltyardError("input", "`number` picks one of a seed's battles, so it takes no `dice`");
  return [whole("seed", seed), whole("number", number)];
}

function whole(name: string, number: Seed): bigint {
  const isExact = typeof number !== "number" || Number.isSafeInteger(number);
  if (isExact && /^\d+$/.test(String(number)) && BigInt(number) < 2n ** 64n) return BigInt(number);
  throw new TiltyardError("input", `\`${name}\` must be a whole number from 0, and not ${String(number)}`);
}
