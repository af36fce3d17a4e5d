// Times the playground from the start of a visit to its first odds, and prints a row for each pack.

import { join } from "node:path";

import { launch, serveFiles } from "../crates/studio/browser/launch.js";

const [browser, { site, close }] = await Promise.all([launch(), serveFiles(join(import.meta.dirname, "../target/playground"))]);
for (const example of ["starter", "duel", "ogre"]) {
  const [page, times] = [await browser.newPage(), []];
  for (let visit = 0; visit < 6; visit++) {
    await page.goto("about:blank");
    await page.goto(`${site}#/odds?example=${example}`, { waitUntil: "commit" });
    const shown = await page.waitForFunction(() => globalThis.document.querySelector(".outcome") && performance.now());
    times.push((await shown.jsonValue()) / 1000);
  }
  console.log(`| \`${example}\` | ${times[0].toFixed(2)} s | ${Math.max(...times.slice(1)).toFixed(2)} s |`);
  await page.close();
}
await browser.close();
close();
