// The browser that the tests of the studio, the playground and the example game use.
// TILTYARD_SHOTS names a folder for screenshots, and TILTYARD_PATIENCE is how many milliseconds to wait for anything.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";

import { launch, serveFiles } from "./launch.js";

export const browser = await launch();
after(() => browser.close());

/** Each error in its console is added to `errors`. */
export async function newPage(context, errors) {
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.TILTYARD_PATIENCE ?? 60_000));
  // A test may stop the studio under an open page.
  page.on("console", (message) => message.type() === "error" && !/ERR_CONNECTION|ERR_EMPTY/.test(message.text()) && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  return page;
}

/** Serves a folder's files until the tests are over, and gives their address. */
export async function siteOf(folder) {
  const { site, close } = await serveFiles(folder);
  after(close);
  return site;
}

/** Checks that the page fits a laptop and a phone, and takes its pictures if they are wanted. */
export async function look(page, name) {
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
