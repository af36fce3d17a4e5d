import { TiltyardError } from "./error.js";
import { Handle, type Library } from "./library.js";
import { given } from "./options.js";
import type { Advice, Argument, BattleEvent, Odds, OddsOptions, Outcome, Played, Roll, Value, Waiting } from "./types.js";

/** A battle that waits at each choice. After any error it is as it was. */
export class Battle {
  readonly #handle: Handle;
  readonly #dice: Roll | undefined;

  /** @internal */
  constructor(library: Library, pointer: number, dice: Roll | undefined) {
    [this.#handle, this.#dice] = [new Handle(library, "battle", pointer), dice];
  }

  #with<T>(work: (library: Library) => T): T {
    const { library } = this.#handle;
    return library.scoped(() => (library.dice(this.#dice), work(library)));
  }

  #get<T>(name: string): T {
    return this.#with((library) => library.result(`battle_${name}`, this.#handle));
  }

  #analyse<T>(name: string, options: OddsOptions): T {
    return this.#with((library) => library.result(`battle_${name}`, this.#handle, given(library, { ...options }), 0));
  }

  /** Null once it is over. */
  get waiting(): Waiting | null {
    return this.#get("waiting");
  }

  /** Its `var` arguments and its own variables, by name. */
  get state(): Record<string, Value> {
    return this.#get("state");
  }

  /** Null while it waits. */
  get outcome(): Outcome | null {
    return this.waiting ? null : (this.#get<Played>("played").outcome ?? null);
  }

  /** All that has happened so far. */
  get events(): BattleEvent[] {
    return this.#get<Played>("played").events;
  }

  /** Empty until it is over. */
  get tracks(): Record<string, Value> {
    return this.#get<Played>("played").tracks;
  }

  /** Takes one of the options that it waits with, and gives the events up to the next choice. */
  choose(option: Argument): BattleEvent[] {
    return this.#with((library) => library.result("battle_choose_value", this.#handle, library.value(option, "option")));
  }

  /** The option that a computer player would take, such as `"search:1000"`. It changes nothing. */
  suggest(players?: string, options: OddsOptions = {}): Value {
    const at = this.#with((library) => library.give("battle_suggest", this.#handle, given(library, { players, ...options }), 0));
    return this.waiting!.options[at]!;
  }

  /** What each option is worth. It is not in `tiltyard/play`. */
  advice(options: OddsOptions = {}): Advice {
    return this.#analyse("advice", options);
  }

  /** The odds from here. It is not in `tiltyard/play`. */
  odds(options: OddsOptions = {}): Odds {
    return this.#analyse("odds", options);
  }

  copy(): Battle {
    return this.#with((library) => new Battle(library, library.give("battle_copy", this.#handle), this.#dice));
  }

  /** Takes the last pick back, and says whether there was one. */
  undo(): boolean {
    return this.#with((library) => {
      const { pointer } = this.#handle;
      try {
        library.do("battle_undo", pointer);
        return true;
      } catch (error) {
        if (error instanceof TiltyardError && error.kind === "input") return false;
        throw error;
      }
    });
  }

  /** A short text for `Pack.resume`, which any other language's Tiltyard reads too. */
  save(): string {
    return this.#get("save");
  }

  /** Gives its memory back now. The garbage collector would, but never in the middle of a long loop. */
  free(): void {
    this.#handle.free();
  }
}
