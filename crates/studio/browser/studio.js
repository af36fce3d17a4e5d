// Starts the real program in a folder of its own, and looks at it in the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { browser, look, newPage } from "./browser.js";
import { program } from "./program.js";

export { ROOT } from "./program.js";

async function serve(folder, pack, port) {
  const server = spawn(program, ["serve", pack, "--port", port, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(server, "exit");
  const address = new URL(String(await Promise.race([once(server.stdout, "data"), exit])).match(/http\S+/)[0]);
  return { address, stop: (signal) => (server.kill(signal), exit.then(([code]) => code)) };
}

/** A tab, with the ways to use it. */
async function tab(context, origin, errors) {
  const page = await newPage(context, errors);
  const settled = () => page.waitForFunction(() => document.readyState === "complete" && !("busy" in document.body.dataset));
  return {
    page,
    settled,
    open: (path) => page.goto(origin + path).then(settled),
    shows: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    /** Clicks a button or a link that leads to a new page. */
    go: async (name, within = page) => {
      await page.evaluate(() => (window.isOld = true));
      await within.getByRole("button", { name }).or(within.getByRole("link", { name })).first().click();
      await page.waitForFunction(() => !window.isOld).then(settled);
    },
    // A headless browser takes every tab to be in sight.
    setHidden: (hidden) => page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden),
    look: (name) => look(page, name),
  };
}

/** A test on a copy of a built-in pack, or on a pack at some path. It fails on any error in the console. */
export function studio(title, pack, run) {
  test(title, { timeout: 300_000 }, async () => {
    const folder = mkdtempSync(join(tmpdir(), "tiltyard-"));
    const command = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
    if (!existsSync(pack)) command("new", "my-game", "--from", pack);
    const served = existsSync(pack) ? pack : "my-game";
    let server = await serve(folder, served, "0");
    const [{ origin, port }, contexts, errors] = [server.address, [], []];
    const newBrowser = async () => {
      contexts.push(await browser.newContext({ viewport: { width: 1280, height: 800 } }));
      return tab(contexts.at(-1), origin, errors);
    };
    try {
      const file = (name) => join(folder, "my-game", name);
      await run({
        ...(await newBrowser()),
        newBrowser,
        newTab: () => tab(contexts[0], origin, errors),
        command,
        read: (name) => readFileSync(file(name), "utf8"),
        edit: (name, change) => writeFileSync(file(name), change(readFileSync(file(name), "utf8"))),
        stop: (signal) => server.stop(signal),
        start: async () => void (server = await serve(folder, served, port)),
      });
      assert.deepEqual(errors, []);
    } finally {
      await Promise.all(contexts.map((context) => context.close()));
      await server.stop("SIGKILL");
      rmSync(folder, { recursive: true });
    }
  });
}
