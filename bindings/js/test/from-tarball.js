// Packs the package, installs it in a folder outside the checkout, and runs the other files here against that.

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { program, ROOT } from "../../../crates/studio/browser/program.js";

const [here, outside] = [import.meta.dirname, mkdtempSync(join(tmpdir(), "tiltyard-"))];
const env = { ...process.env, TILTYARD: program, TILTYARD_ROOT: ROOT, TILTYARD_INSTALLED: join(outside, "node_modules/tiltyard") };
const node = (...words) => execFileSync(process.execPath, words, { cwd: outside, env, stdio: "inherit" });
try {
  const [{ filename }] = JSON.parse(execSync(`npm pack --json --pack-destination "${outside}"`, { cwd: join(here, "..") }));
  writeFileSync(join(outside, "package.json"), '{ "type": "module" }');
  execSync(`npm install --offline --no-audit ./${filename}`, { cwd: outside, env: { ...env, npm_config_local_prefix: outside } });
  ["package.test.js", "types.ts"].forEach((name) => copyFileSync(join(here, name), join(outside, name)));
  node(join(ROOT, "node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "types.ts");
  node("--test", "package.test.js", join(here, "example.test.js"));
} finally {
  rmSync(outside, { recursive: true });
}
