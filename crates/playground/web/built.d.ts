/** What `build.js` writes into the script. */
declare const BUILT: {
  module: string;
  worker: string;
  /** By the heading that they stand under. */
  examples: Record<string, (import("./pack.js").Contents & { view: string })[]>;
};
