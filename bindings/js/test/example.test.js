import assert from "node:assert/strict";
import { test } from "node:test";

import { browser, newPage, siteOf } from "../../../crates/studio/browser/browser.js";

const site = await siteOf(process.env.TILTYARD_INSTALLED);

test("the example game is played to its end in a browser", async () => {
  const errors = [];
  const page = await newPage(browser, errors);
  await page.goto(`${site}example/`);
  await page.locator("#rivals").selectOption("The Black Knight");
  assert.equal(await page.locator("#rival").evaluate((meter) => meter.value), 24);
  for (let passes = 0; !(await page.locator("#outcome").textContent()); passes++) {
    assert.ok(passes < 7);
    await page.getByRole("button", { name: "low" }).click();
  }
  assert.match(await page.locator("#log").textContent(), /Rowan/);
  assert.deepEqual(errors, []);
});
