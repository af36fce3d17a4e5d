// Starts the real program in a folder of its own, and a headless browser to look at it.
// TILTYARD names the program, CHROMIUM the browser, and TILTYARD_SHOTS a folder for screenshots. If FIREFOX names a
// Firefox, that is used instead. TILTYARD_PATIENCE is how many milliseconds to wait for anything.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const program = process.env.TILTYARD ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/tiltyard");
const onPath = process.env.PATH.split(delimiter).flatMap((it) => [join(it, "chromium"), join(it, "chromium-browser")]);
// Playwright stays at 1.64, since later ones send a command that Firefox 153 does not know.
const browser = await (process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) }));
after(() => browser.close());

async function serve(folder, pack, port) {
  const server = spawn(program, ["serve", pack, "--port", port, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(server, "exit");
  const address = new URL(String(await Promise.race([once(server.stdout, "data"), exit])).match(/http\S+/)[0]);
  return { address, stop: (signal) => (server.kill(signal), exit.then(([code]) => code)) };
}

/** A tab, with the ways to use it. */
async function tab(context, origin, errors) {
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.TILTYARD_PATIENCE ?? 60_000));
  // A test may stop the studio under an open page.
  page.on("console", (message) => message.type() === "error" && !/ERR_CONNECTION|ERR_EMPTY/.test(message.text()) && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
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

/** Checks that the page fits a laptop and a phone, and takes its pictures if they are wanted. */
async function look(page, name) {
  for (const [width, colorScheme] of [[390, "dark"], [1280, "dark"], [1280, "light"]]) {
    await page.setViewportSize({ width, height: 800 });
    if (!process.env.FIREFOX) await page.emulateMedia({ colorScheme });
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${name} is too wide`);
    if (process.env.TILTYARD_SHOTS) {
      await page.waitForTimeout(300);
      await page.screenshot({ path: join(process.env.TILTYARD_SHOTS, `${name}-${width}-${colorScheme}.png`), fullPage: true, caret: "initial" });
    }
  }
}
