// Starts the real program in a folder of its own, and a headless Chromium to look at it.
// TILTYARD names the program, CHROMIUM the browser, and TILTYARD_SHOTS a folder for screenshots.
// TILTYARD_PATIENCE is how many milliseconds to wait for anything.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const program = process.env.TILTYARD ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/tiltyard");
const onPath = process.env.PATH.split(delimiter).flatMap((it) => [join(it, "chromium"), join(it, "chromium-browser")]);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
after(() => browser.close());

/** A test on a copy of a built-in pack, or on a pack at some path. It fails on any error in the console. */
export function studio(title, pack, run) {
  test(title, { timeout: 300_000 }, async () => {
    const folder = mkdtempSync(join(tmpdir(), "tiltyard-"));
    const command = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
    if (!existsSync(pack)) command("new", "my-game", "--from", pack);
    const words = ["serve", existsSync(pack) ? pack : "my-game", "--port", "0", "--no-open"];
    const server = spawn(program, words, { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
    const exit = once(server, "exit");
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(Number(process.env.TILTYARD_PATIENCE ?? 60_000));
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    try {
      const { origin } = new URL(String(await Promise.race([once(server.stdout, "data"), exit])).match(/http\S+/)[0]);
      const settled = () => page.waitForFunction(() => document.readyState === "complete" && !("busy" in document.body.dataset));
      const file = (name) => join(folder, "my-game", name);
      await run({
        page,
        command,
        settled,
        open: (path) => page.goto(origin + path).then(settled),
        shows: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
        read: (name) => readFileSync(file(name), "utf8"),
        edit: (name, change) => writeFileSync(file(name), change(readFileSync(file(name), "utf8"))),
        look: (name) => look(page, name),
      });
      assert.deepEqual(errors, []);
    } finally {
      await page.close();
      server.kill();
      await exit;
      rmSync(folder, { recursive: true });
    }
  });
}

/** Checks that the page fits a laptop and a phone, and takes its pictures if they are wanted. */
async function look(page, name) {
  for (const [width, colorScheme] of [[390, "dark"], [1280, "dark"], [1280, "light"]]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, `${name} is too wide`);
    if (process.env.TILTYARD_SHOTS) {
      await page.waitForTimeout(300);
      await page.screenshot({ path: join(process.env.TILTYARD_SHOTS, `${name}-${width}-${colorScheme}.png`), fullPage: true });
    }
  }
}
