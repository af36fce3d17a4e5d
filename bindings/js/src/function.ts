import { Battle } from "./battle.js";
import { TiltyardError } from "./error.js";
import { Handle, type Library } from "./library.js";
import { given, newSeed, seedAndNumber } from "./options.js";
import type { Argument, Distribution, Odds, OddsOptions, Played, PlayOptions, StartOptions, Value } from "./types.js";

/** One of a pack's functions or battles. Its arguments are values, and are never run as Tilt. */
export class PackFunction {
  readonly #handle: Handle;

  /** @internal */
  constructor(library: Library, pointer: number) {
    this.#handle = new Handle(library, "function", pointer);
  }

  #with<T>(values: readonly Argument[], work: (library: Library, ...call: [Handle, number]) => T): T {
    if (!Array.isArray(values)) throw new TiltyardError("input", 'give the arguments as one list, as in `["Knight", "Ogre"]`');
    const { library } = this.#handle;
    return library.scoped(() => work(library, this.#handle, library.value(values, "arguments")));
  }

  /** The value of a function that draws nothing. */
  call(values: readonly Argument[] = []): Value {
    return this.#with(values, (library, ...call) => library.result("call", ...call));
  }

  /** Plays it once, with its log. A seed gives the events that `tiltyard play --seed` does. */
  play(values: readonly Argument[] = [], { dice, seed = newSeed(), ...options }: PlayOptions = {}): Played {
    const played = this.#with(values, (library, ...call) =>
      library.result<Played>("play_as", ...call, given(library, { seed, ...options }), ...library.dice(dice)),
    );
    return { ...played, seed: dice ? null : seed };
  }

  /** Plays a battle up to its first choice. */
  start(values: readonly Argument[] = [], options: StartOptions = {}): Battle {
    const [{ dice }, [seed, number]] = [options, seedAndNumber(options)];
    return this.#with(values, (library, ...call) => {
      const roll = library.dice(dice);
      const pointer = dice ? library.give("start_with", ...call, ...roll, seed) : library.give("start", ...call, seed, number);
      return new Battle(library, pointer, dice);
    });
  }

  /** A battle's odds: exact if that fits the budget, and otherwise simulated. It is not in `tiltyard/play`. */
  odds(values: readonly Argument[] = [], options: OddsOptions = {}): Odds {
    return this.#with(values, (library, ...call) => library.result("odds", ...call, given(library, { ...options }), 0));
  }

  /** All that it can return, each with its probability. It is not in `tiltyard/play`. */
  distribution(values: readonly Argument[] = [], options: OddsOptions = {}): Distribution {
    return this.#with(values, (library, ...call) => library.result("distribution", ...call, given(library, { ...options }), 0));
  }

  /** @internal */
  free(): void {
    this.#handle.free();
  }
}
