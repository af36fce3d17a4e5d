// Compiles one of the workspace's crates to WebAssembly, for this package and for the playground.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";

const TARGET = "wasm32-unknown-unknown";

/**
 * @param {string} crate
 * @param {string} profile
 * @param {string[]} flags For the compiler.
 * @returns {string} The module's path.
 */
export function wasm(crate, profile, flags = []) {
  const root = join(import.meta.dirname, "../..");
  // It may be another Rust that has this target, and the two would keep rebuilding what they share.
  const folder = join(root, "target/web");
  const cargo = ["rustc", "--locked", "--package", crate, "--no-default-features", "--crate-type", "cdylib", "--profile", profile];
  const target = ["--target", TARGET, "--target-dir", folder, "--config", `target.${TARGET}.rustflags=${JSON.stringify(flags)}`];
  if (spawnSync("cargo", [...cargo, ...target], { cwd: root, stdio: "inherit" }).status !== 0) {
    process.stderr.write(`This needs Rust with its WebAssembly target: rustup target add ${TARGET}\n`);
    process.exit(1);
  }
  return join(folder, TARGET, profile, `${crate.replaceAll("-", "_")}.wasm`);
}
