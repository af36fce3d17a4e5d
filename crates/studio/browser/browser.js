// A headless browser, for the tests of the studio, the playground and the example game.
// CHROMIUM names it, and TILTYARD_SHOTS a folder for screenshots. If FIREFOX names a Firefox, that is used instead.
// TILTYARD_PATIENCE is how many milliseconds to wait for anything.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after } from "node:test";

import { chromium, firefox } from "playwright-core";

const onPath = process.env.PATH.split(delimiter).flatMap((it) => [join(it, "chromium"), join(it, "chromium-browser")]);
// Playwright stays at 1.64, since later ones send a command that Firefox 153 does not know.
export const browser = await (process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) }));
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

/** Serves a folder's files from below the site's root, until the tests are over. Gives their address. */
export async function serveFiles(folder) {
  const kinds = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
  const server = createServer(({ url }, response) => {
    const path = join(folder, new URL(url, "http://127.0.0.1").pathname.replace(/^\/some\/folder/, "").replace(/\/$/, "/index.html"));
    if (!url.startsWith("/some/folder/") || !existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": kinds[extname(path)] ?? "text/plain", "cache-control": "max-age=600" }).end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => (server.close(), server.closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}/some/folder/`;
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
