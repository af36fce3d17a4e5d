// One instance of the WebAssembly module, whose functions are those of `tiltyard.h`.

import { type ErrorKind, TiltyardError } from "./error.js";
import { imports } from "./imports.js";
import { parse, stringify } from "./json.js";
import type { Roll } from "./types.js";

type Word = number | bigint;

const KINDS: ErrorKind[] = ["internal", "pack", "input", "rules"];
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** @internal */
export class Library {
  /** Once it has trapped, its memory cannot be trusted. */
  fault: TiltyardError | undefined;
  #exports!: Record<string, (...words: Word[]) => number>;
  #memory!: WebAssembly.Memory;
  #rollPointer = 0;
  #panic = "";
  /** What to free when the present call is over. */
  #temporaries: (() => void)[] = [];
  #dice: { roll: Roll; thrown?: { cause: unknown } } | undefined;
  #isRolling = false;
  readonly #handles = new FinalizationRegistry<[string, number]>(([kind, pointer]) => this.free(kind, pointer));

  static async of(module: WebAssembly.Module): Promise<Library> {
    const library = new Library();
    const host = {
      roll: (low: bigint, high: bigint) => library.#roll(low, high),
      panicked: (start: number, length: number) => void (library.#panic = decoder.decode(library.#view(start, length))),
    };
    const { exports } = await WebAssembly.instantiate(module, imports(host));
    library.#exports = exports as Record<string, (...words: Word[]) => number>;
    library.#memory = exports.memory as WebAssembly.Memory;
    library.#rollPointer = library.#raw("web_start");
    return library;
  }

  #view(start: number, length?: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, start >>> 0, length);
  }

  #raw(name: string, ...words: Word[]): number {
    if (this.fault) throw this.fault;
    try {
      return this.#exports[`tiltyard_${name}`]!(...words) >>> 0;
    } catch (trap) {
      const advice = "every pack must now be loaded again";
      throw (this.fault = trap instanceof WebAssembly.RuntimeError
        ? new TiltyardError("internal", `Tiltyard has run out of memory, or has a fault (${this.#panic || trap.message}); ${advice}`)
        : new TiltyardError("input", `JavaScript's stack ran out; if the rules are nested too deeply, name some parts with \`let\`; ${advice}`));
    }
  }

  /** An exception must not unwind the module's frames, so it waits until a roll that is out of range has ended the call. */
  #roll(low: bigint, high: bigint): bigint {
    const dice = this.#dice!;
    if (dice.thrown) return low - 1n;
    this.#isRolling = true;
    try {
      const ends = [Number(low), Number(high)] as const;
      if (!ends.every(Number.isSafeInteger)) throw new TiltyardError("input", `a roll from ${low} to ${high} is too large for \`dice\``);
      const rolled = dice.roll(...ends);
      if (Number.isSafeInteger(rolled)) return BigInt(rolled);
      throw new TiltyardError("input", `\`dice\` gave ${String(rolled)} for a roll from ${low} to ${high}; it must give a whole number`);
    } catch (cause) {
      dice.thrown = { cause };
      return low - 1n;
    } finally {
      this.#isRolling = false;
    }
  }

  /** Does one call. All that `bytes`, `text`, `value` and `dice` give inside it lasts until it is over. */
  scoped<T>(work: () => T): T {
    if (this.#isRolling) throw new TiltyardError("input", "`dice` may not use Tiltyard itself");
    const [outer, dice] = [this.#temporaries, this.#dice];
    this.#temporaries = [];
    try {
      return work();
    } finally {
      if (!this.fault) this.#temporaries.forEach((free) => free());
      [this.#temporaries, this.#dice] = [outer, dice];
    }
  }

  /** They are followed by a NUL. */
  bytes(bytes: Uint8Array): number {
    const words = (bytes.length >>> 2) + 1;
    const start = this.#raw("web_allocate", words);
    this.#temporaries.push(() => this.#raw("web_free", start, words));
    this.#view(start).set(bytes);
    return start;
  }

  words(words: number[]): number {
    return this.bytes(new Uint8Array(new Uint32Array(words).buffer));
  }

  text(text: string): number {
    if (typeof text !== "string" || text.includes("\0")) throw new TiltyardError("input", `expected text, but was given ${String(text)}`);
    return this.bytes(encoder.encode(text));
  }

  /** `name` is its name in a message. */
  value(value: unknown, name: string): number {
    return this.#temporary(this.give("value_parse", this.text(stringify(value, name))));
  }

  #temporary(value: number): number {
    this.#temporaries.push(() => this.#raw("value_free", value));
    return value;
  }

  /** The arguments `roll` and `context`. */
  dice(roll: Roll | undefined): [number, number] {
    if (roll !== undefined && typeof roll !== "function") throw new TiltyardError("input", "`dice` must be a function of `low` and `high`");
    this.#dice = roll && { roll };
    return [roll ? this.#rollPointer : 0, 0];
  }

  /** Calls a function that gives a status. */
  do(name: string, ...words: (Word | Handle)[]): void {
    // A pointer is read last, since a getter of one of the values may have freed its owner.
    const status = this.#raw(name, ...words.map((word) => (word instanceof Handle ? word.pointer : word)));
    if (this.#dice?.thrown) throw this.#dice.thrown.cause;
    if (status !== 0) throw new TiltyardError(KINDS[status] ?? "internal", this.#read(this.#raw("message")), this.result<object>("failure"));
  }

  /** The same, and gives its `out`. */
  give(name: string, ...words: (Word | Handle)[]): number {
    const out = this.words([0]);
    this.do(name, ...words, out);
    return new DataView(this.#memory.buffer).getUint32(out, true);
  }

  /** The same, where that is a value. */
  result<T>(name: string, ...words: (Word | Handle)[]): T {
    const value = this.give(name, ...words);
    return (value === 0 ? null : parse(this.#read(this.give("get_json", this.#temporary(value), this.text(""))))) as T;
  }

  #read(start: number): string {
    const rest = this.#view(start);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** Has a handle freed once its owner is garbage, and gives a way to free it sooner. */
  own(owner: object, kind: string, pointer: number): () => void {
    this.#handles.register(owner, [kind, pointer], owner);
    return () => this.free(kind, pointer, owner);
  }

  free(kind: string, pointer: number, owner?: object): void {
    if (!this.fault && (!owner || this.#handles.unregister(owner))) this.#raw(`${kind}_free`, pointer);
  }
}

/** @internal Something that lives in the module's memory. */
export class Handle {
  readonly library: Library;
  readonly #kind: string;
  #pointer: number;
  readonly #free: () => void;

  constructor(library: Library, kind: string, pointer: number) {
    [this.library, this.#kind, this.#pointer, this.#free] = [library, kind, pointer, library.own(this, kind, pointer)];
  }

  get pointer(): number {
    if (this.#pointer === 0) throw new TiltyardError("input", `this ${this.#kind} has been freed`);
    return this.#pointer;
  }

  free(): void {
    this.library.scoped(this.#free);
    this.#pointer = 0;
  }
}
