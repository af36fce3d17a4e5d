import { Battle } from "./battle.js";
import { TiltyardError } from "./error.js";
import { PackFunction } from "./function.js";
import { Handle, type Library } from "./library.js";
import type { Argument, BattleInfo, Named, Odds, OddsOptions, Played, PlayOptions, Roll, StartOptions } from "./types.js";

interface Contents {
  battles: BattleInfo[];
  rows: Record<string, string[]>;
  warnings: string | null;
}

/** A game's rules and sheets, read and checked. It never changes. */
export class Pack {
  readonly #handle: Handle;
  readonly #functions = new Map<string, PackFunction>();
  #contents: Contents | undefined;

  /** @internal */
  constructor(library: Library, pointer: number) {
    this.#handle = new Handle(library, "pack", pointer);
  }

  #with<T>(work: (library: Library) => T): T {
    return this.#handle.library.scoped(() => work(this.#handle.library));
  }

  #about(): Contents {
    return (this.#contents ??= this.#with((library) => library.result<Contents>("pack_contents", this.#handle)));
  }

  get battles(): BattleInfo[] {
    return this.#about().battles;
  }

  /** The names of each table's rows. */
  get rows(): Record<string, string[]> {
    return this.#about().rows;
  }

  /** What looks wrong in its files, though it is no error. */
  get warnings(): string | null {
    return this.#about().warnings;
  }

  /** The same pack with params or cells changed, as in `{ "Warrior.atk": 30, crit_chance: 0.1 }`. */
  withValues(values: Record<string, Argument>): Pack {
    return this.#with((library) => new Pack(library, library.give("pack_with_values", this.#handle, library.value(values, "values"))));
  }

  /** The function or the battle of this name. */
  function(name: string): PackFunction {
    const found = this.#functions.get(name) ??
      this.#with((library) => new PackFunction(library, library.give("pack_function", this.#handle, library.text(name))));
    this.#functions.set(name, found);
    return found;
  }

  #battle(name = this.battles[0]?.name): PackFunction {
    if (name === undefined) throw new TiltyardError("input", "this pack has no battle; use `function` for one of its functions");
    return this.function(name);
  }

  /** Plays one battle, with its log. */
  play(values: readonly Argument[] = [], { battle, ...options }: PlayOptions & Named = {}): Played {
    return this.#battle(battle).play(values, options);
  }

  /** Plays a battle up to its first choice. */
  start(values: readonly Argument[] = [], { battle, ...options }: StartOptions & Named = {}): Battle {
    return this.#battle(battle).start(values, options);
  }

  /** A battle's odds. It is not in `tiltyard/play`. */
  odds(values: readonly Argument[] = [], { battle, ...options }: OddsOptions & Named = {}): Odds {
    return this.#battle(battle).odds(values, options);
  }

  /** Loads what `Battle.save` gave. A battle that had the game's own dice needs them again. */
  resume(saved: string, { dice }: { dice?: Roll } = {}): Battle {
    return this.#with((library) => new Battle(library, library.give("resume", this.#handle, library.text(saved), ...library.dice(dice)), dice));
  }

  /** Gives its memory back now, with that of its functions. Its battles go on. */
  free(): void {
    this.#functions.forEach((it) => it.free());
    this.#handle.free();
  }
}
