import assert from "node:assert/strict";

import { playground } from "./playground.js";

playground("the duel has the program's odds, matchups and sweep", async ({ open, shows, click, page, look, settled }) => {
  await open("#/odds?example=duel&arg=Warrior&arg=Wizard");
  await shows(".outcome.loss", "99.9392%");
  await look("odds");
  await click("Matchups");
  await shows("#result svg", "Wizard");
  await settled().then(() => look("matchups"));
  await click("Sweep");
  await shows("h1", "Sweep");
  await page.locator("#result svg").first().waitFor();
  await page.goBack();
  await shows("h1", "Matchups");
  await click("Claims");
  await page.locator("#result a[data-place]").first().click();
  await page.waitForFunction(() => getSelection().anchorNode?.parentElement.closest(".cm-line")?.textContent.startsWith("claim"));
  await click("Dice");
  await page.getByLabel("Work out any expression").fill("3d6 + 2");
  await shows("#result", "12.5");
});

playground("a slider's change can be written into the sheet", async ({ open, shows, click, page, look }) => {
  await open("#/odds?example=duel&arg=Warrior&arg=Wizard");
  await click("Sliders");
  await page.locator('[data-dial="Warrior.atk"] input:not([type=range])').fill("27");
  await shows(".outcome.win", "62.7953%");
  await look("sliders");
  await click("Write to the files");
  await shows("#notice", "Wrote fighters.csv");
  await click("fighters.csv");
  await shows(".cm-line", /^Warrior,.*\b27\b/);
  await shows("#result:not(.stale) .outcome.win", "62.7953%");
  assert.equal(await page.locator(".trials").count(), 0);
});

playground("best play is shown, and a person plays against it", async ({ open, shows, click, page, settled, look }) => {
  await open("#/choices?example=ogre");
  await shows("#result", "sloppy:20%");
  await look("choices");
  await click("Play it");
  await shows(".turn h2", "Your choice");
  await settled().then(() => look("play"));
  for (let moves = 0; await page.locator(".options a").count(); moves++) {
    assert.ok(moves < 100);
    await page.locator(".options a").first().click();
    await settled();
  }
  await shows(".turn [role=status]", /wins|loses/);
});

playground("endless work leaves the page alive, and can be stopped", async ({ open, shows, click, page, write }) => {
  await open("");
  await write("battle b() {\n  var n = 0.0\n  for _ in 1..900000 { for _ in 1..2 { n += uniform(0, 1) } }\n  return if n > 0 { win } else { loss }\n}\n");
  await shows("#progress", "");
  await page.locator("#controls:not(:has(select))").waitFor();
  await write("battle b() {\n  var n = 0\n  for _ in 1..900000 { n += dice(9000, 1d9 + 1) }\n  return if n > uniform(0, 9) { win } else { loss }\n}\n");
  await page.waitForTimeout(1000);
  await click("Stop");
  await shows("#fault", "Stopped");
  await write("battle b() { return if chance(25%) { win } else { loss } }");
  await shows("#result:not(.stale) .outcome.win", "25%");
});

playground("every example opens with an answer", async ({ open, page, click }) => {
  await open("");
  await click("Open");
  const names = await page.locator("#shelves button").allTextContents();
  assert.ok(names.length >= 19, names.join());
  await click("Close");
  for (const name of names) {
    await click("Open");
    await page.locator("#shelves").getByRole("button", { name, exact: true }).click();
    // The progress bar counts battles only once they are being simulated.
    await page.locator("#result .outcome").or(page.getByText(/^Battles: /).filter({ visible: true })).first().waitFor();
    assert.deepEqual([await page.locator("#name").inputValue(), await page.locator("main .problem:visible").count()], [name, 0]);
  }
});
