import type { BattleEvent } from "./types.js";

/** Whose fault an error is: the files', the caller's, that of the rules as they ran, or Tiltyard's own. */
export type ErrorKind = "pack" | "input" | "rules" | "internal";

/** Its message has the marked source. */
export class TiltyardError extends Error {
  override readonly name = "TiltyardError";
  readonly kind: ErrorKind;
  /** The message in one line. */
  readonly title: string;
  readonly file: string | null = null;
  readonly line: number | null = null;
  readonly column: number | null = null;
  /** For an error in the rules, the battle's log up to it. */
  readonly events: BattleEvent[] = [];

  constructor(kind: ErrorKind, message: string, details: object = {}) {
    super(message);
    [this.kind, this.title] = [kind, message];
    Object.assign(this, details);
  }
}
