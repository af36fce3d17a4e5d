// Builds the playground into target/playground. It is only static files, and works from any folder of any site.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { build } from "esbuild";

import { wasm } from "../../bindings/js/wasm.js";

const [here, root] = [import.meta.dirname, join(import.meta.dirname, "../..")];
const site = join(root, "target/playground");

/**
 * A pack starts with the battle of the first `tiltyard odds` in its comments, if they have one.
 * @param {string} path
 */
function example(path) {
  const paths = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  const files = paths.map((file) => ({ name: basename(file), text: readFileSync(file, "utf8") }));
  const words = files.map((file) => file.text).join("").match(/^# +tiltyard odds \S+(.*)/m)?.[1] ?? "";
  const view = new URLSearchParams(words.split("--")[0]?.match(/\S+/g)?.map((word) => ["arg", word]));
  words.match(/(?<=--players )\S+/)?.forEach((players) => view.set("players", players));
  return { name: basename(path, ".tilt"), files, view: String(view) };
}

/**
 * @param {string} folder
 * @param {string[]} others What is in it besides packs.
 */
function examples(folder, others) {
  return readdirSync(join(root, folder)).filter((name) => !others.includes(name)).map((name) => example(join(root, folder, name)));
}

/**
 * Each file's name has its hash, so that a browser never mixes those of two releases.
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
async function bundle(entry, options) {
  const usual = { bundle: true, minify: true, metafile: true, outdir: site, entryNames: "[name]-[hash]" };
  const { metafile } = await build({ entryPoints: [join(here, "web", entry)], format: "esm", target: "es2022", ...usual, ...options });
  return basename(Object.keys(metafile?.outputs ?? {})[0] ?? "");
}

const module = readFileSync(wasm("tiltyard-playground", "web"));
rmSync(site, { recursive: true, force: true });
mkdirSync(site);
const moduleName = `playground-${createHash("sha256").update(module).digest("hex").slice(0, 8)}.wasm`;
writeFileSync(join(site, moduleName), module);
copyFileSync(join(root, "crates/studio/assets/icon.svg"), join(site, "icon.svg"));

const built = {
  module: moduleName,
  worker: await bundle("worker.js"),
  examples: {
    "Start your own": [example(join(here, "starter"))],
    "Published games": examples("packs", ["Cargo.toml", "src"]),
    "Games to copy": examples("examples", ["README.md", "questions"]),
    "Well-known questions": examples("examples/questions", []),
  },
};
/** @type {import("esbuild").Plugin} */
const ownHost = { name: "host", setup: (it) => it.onResolve({ filter: /\/host\.js$/ }, () => ({ path: join(here, "web/host.js") })) };
const script = await bundle("main.js", { define: { BUILT: JSON.stringify(built) }, plugins: [ownHost] });
const page = readFileSync(join(here, "web/index.html"), "utf8");
writeFileSync(join(site, "index.html"), page.replace("main.js", script).replace("playground.css", await bundle("playground.css")));

// Those who host it pass on these libraries too.
const { devDependencies } = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));
const libraries = Object.keys(devDependencies).filter((name) => !name.startsWith("@types/"));
const licences = libraries.map((name) => join(root, "node_modules", name, "LICENSE")).map((path) => `${basename(dirname(path))}\n\n${readFileSync(path, "utf8")}`);
writeFileSync(join(site, "licences.txt"), [readFileSync(join(root, "LICENSE"), "utf8"), ...licences].join("\n\n"));
console.log(`The playground is in ${site}. Serve that folder, as with: python3 -m http.server --directory target/playground`);
