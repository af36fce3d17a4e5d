// What goes in and what comes out. A result has the fields of the command's JSON, under the same names.

/** A value of the rules. Text also stands for an enum's value, for dice, and for a table's row. Null is `none`. */
export type Value = number | bigint | boolean | string | null | Value[] | { [field: string]: Value };

/** A value for the rules: any of those, or an object of the game's own whose fields are a record's. */
export type Argument = Value | object | undefined;

/** The game's own dice. It gives a whole number from `low` to `high`, both included and each as likely as the next. */
export type Roll = (low: number, high: number) => number;

/** A whole number from 0, or its digits, as odds give them. */
export type Seed = number | bigint | string;

export type Side = "first" | "second";
export type Outcome = "win" | "loss" | "draw" | "unfinished";
export type Outcomes<T> = Record<Outcome | "stalemate", T>;

export interface Who {
  /** Such as `"rated"`, `"search:1000"` or `"best,random"`. With none, both sides play their best. */
  players?: string;
  /** A track to play for, in place of winning. */
  goal?: string;
}

export interface StartOptions {
  /** With none, a new one is taken. With `dice`, it is for the computer's players alone. */
  seed?: Seed;
  /** Which of the seed's battles, from 0. */
  number?: number | bigint;
  dice?: Roll;
}

export interface PlayOptions extends StartOptions, Who {
  /** The first options to take. */
  choices?: Argument[];
  maxSteps?: number;
}

export interface OddsOptions extends Who {
  /** Tries far harder before it simulates. */
  exact?: boolean;
  /** Simulates so many battles. */
  simulate?: number;
  seed?: Seed;
  maxSteps?: number;
  /** The tracks whose whole distributions are wanted. */
  detail?: string[];
}

export interface Named {
  /** With none, the pack's first. */
  battle?: string;
}

export interface BattleInfo {
  name: string;
  /** As they are declared, such as `a: Fighter`. */
  arguments: string[];
  help: string;
}

/** One line of a battle's log. */
export interface BattleEvent {
  kind: string;
  text: string;
  values: Record<string, Value>;
  round?: number;
}

export interface PlayedBy {
  players?: [string, string];
  goal?: string | null;
  /** If `search` played in place of `best` or `sloppy`, a sentence that says so. */
  stand_in?: string | null;
}

export interface Played extends PlayedBy {
  /** Null with the game's own dice. */
  seed: Seed | null;
  outcome?: Outcome;
  /** What a function gave. */
  value?: Value;
  /** Each `var` argument, by name, as it was left. */
  changed: Record<string, Value>;
  tracks: Record<string, Value>;
  events: BattleEvent[];
  events_left_out: number;
  choices?: string[];
}

/** How a figure was found. `error` is a bound if it is exact, and otherwise half the width of the widest 95% interval. */
export type Method =
  | { method: "exact"; error: number; states: number; cut_off: boolean }
  | { method: "simulated"; error: number; battles: number; seed: string; reason: string | null; stopped_early: string | null };

export interface Mean {
  mean: number | null;
  error: number | null;
}

export interface TrackOdds extends Mean {
  by_outcome: Record<"win" | "loss" | "draw", Mean>;
  by_key?: Record<string, TrackOdds>;
  distribution?: Distribution;
}

export type Odds = Method & PlayedBy & {
  outcomes: Outcomes<number>;
  intervals: Outcomes<[number, number]>;
  /** Wins less losses, or the mean of the goal. */
  edge: number | null;
  edge_error: number | null;
  tracks: Record<string, TrackOdds>;
};

export type Distribution = Method & PlayedBy & {
  values: { value: Value; probability: number; interval?: [number, number] }[];
  mean: number | null;
  mean_error: number | null;
  stalemate: number;
  unfinished: number;
};

/** The choice that a battle waits for. */
export interface Waiting {
  side: Side;
  name: string;
  options: Value[];
  /** If the other side chooses at the same time, its options. */
  other_options: Value[];
}

export interface Advice extends PlayedBy {
  side: Side;
  name: string;
  is_exact: boolean;
  /** `worth` is to the side that chooses: its wins less its losses. `share` is how often best play takes it. */
  options: { option: Value; worth: number | null; error: number | null; win: number | null; share: number | null }[];
}
