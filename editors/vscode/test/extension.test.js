// Opens the packed extension, and starts it under a stand-in for VS Code, which cannot be had without a display.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import { strFromU8, unzipSync } from "fflate";

import { program } from "../../../crates/studio/browser/program.js";

const packed = unzipSync(readFileSync(join(import.meta.dirname, "../dist/tilt.vsix")));
const text = (path) => strFromU8(packed[join("extension", path).replaceAll("\\", "/")] ?? assert.fail(`it lacks ${path}`));
const manifest = JSON.parse(text("package.json"));

/** Whatever is not given can be called, made, extended and read from, to no effect. */
function anything(given = {}) {
  const get = (target, name) => (name in given ? given[name] : name === "prototype" ? target.prototype : name === "then" || typeof name === "symbol" ? undefined : anything());
  return new Proxy(function () {}, { get, apply: () => anything() });
}

function activated(settings) {
  const [errors, providers] = [[], []];
  const register = (name) => [`register${name}Provider`, () => (providers.push(name), anything())];
  const vscode = anything({
    version: manifest.engines.vscode.slice(1),
    env: { language: "en", appName: "test" },
    window: anything({ showErrorMessage: async (message) => void errors.push(message), tabGroups: anything({ all: [] }) }),
    languages: anything(Object.fromEntries(["Hover", "CompletionItem", "Definition", "Reference", "Rename"].map(register))),
    workspace: anything({ getConfiguration: () => ({ get: (name, usual) => settings[name] ?? usual }), textDocuments: [], notebookDocuments: [], workspaceFolders: undefined }),
    EventEmitter: class { event = anything(); fire() {} dispose() {} },
    CodeActionKind: new Proxy({}, { get: () => ({}) }),
  });
  const [module, require] = [{ exports: {} }, createRequire(import.meta.url)];
  new Function("module", "exports", "require", text(manifest.main))(module, module.exports, (name) => (name === "vscode" ? vscode : require(name)));
  return module.exports.activate({ subscriptions: [] }).then(() => ({ errors, providers, deactivate: module.exports.deactivate }));
}

test("it has every file that it names", () => {
  const { grammars, languages } = manifest.contributes;
  assert.equal(JSON.parse(text(grammars[0].path)).scopeName, grammars[0].scopeName);
  assert.equal(JSON.parse(text(languages[0].configuration)).comments.lineComment, "#");
});

test("it starts the server, and offers what that can do", async () => {
  const { errors, providers, deactivate } = await activated({ program });
  await deactivate();
  assert.deepEqual([errors, providers.sort()], [[], ["CompletionItem", "Definition", "Hover", "Reference", "Rename"]]);
});

test("it says what to do if there is no program", async () => {
  assert.match((await activated({ program: "no-such-tiltyard" })).errors.join(), /give its path in the setting tilt.program/);
});
