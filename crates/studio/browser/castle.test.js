import assert from "node:assert/strict";

import { studio } from "./studio.js";

async function join({ page, go }, name) {
  await page.getByLabel("Your name").fill(name);
  await go("Join the world");
}

async function chooseFreeHill({ page, settled }) {
  await page.getByRole("link", { name: /: free$/ }).first().click();
  await page.getByRole("button", { name: /^Build/ }).waitFor().then(settled);
}

studio("a castle is attacked and another built, on the command's save", "duel", async (ada) => {
  const { page, open, go, shows, settled, command, look } = ada;
  await open("/castle");
  await look("castle-joining");
  command("castle", "start", "--seed", "1");
  await join(ada, "Ada");
  await go("Monsters");
  await page.getByLabel(/^Species/).selectOption("Mushmite");
  await shows(".monster", "A gason");
  await page.getByLabel(/^Pay in/).selectOption("emon");
  await shows(".move", /Capture Mushmite for [\d.]+ EMON/);
  await page.getByLabel(/^Pay in/).selectOption("ether");
  await look("castle-monsters");
  await go(/^Capture Mushmite for .* ether/);
  await shows("#notice", "Captured");
  await go("Hills");

  const battlers = () => page.locator("select[name=battler]").evaluateAll((all) => all.map((it) => it.value));
  const [first, second, third] = await battlers();
  await page.getByLabel(/^Battler 1/).selectOption(second);
  await shows("#hill a", "Choose my best team");
  await settled();
  await go("Wait a day");
  assert.deepEqual(await battlers(), [second, first, third]);
  const hill = await page.locator("#result [name=hill]").inputValue();
  const support = await page.locator("#result [name=supporter]").evaluateAll((all) => all.flatMap((it) => ["--support", it.value]));
  const [odds] = command("castle", "odds", hill, "--team", `${second},${first},${third}`, ...support).match(/[<>]?[\d.]+%/);
  assert.equal(await page.locator(".chance strong").innerText(), odds);
  await look("castle");

  await go("Attack");
  await shows(".log .now", "Bout 1");
  assert.equal(await page.locator(".owner.own:visible").count(), 1);
  assert.doesNotMatch(await page.locator("main").innerText(), /EMON|the match/);
  await page.getByRole("button", { name: "End" }).click();
  await shows(".ending", /You (take|lose) the match/);
  const { y, height } = await page.locator(".ending").boundingBox();
  assert.ok(y + height < 800);
  await look("castle-bouts");

  await go("Back to the world");
  await chooseFreeHill(ada);
  await page.getByRole("textbox", { name: "Bricks" }).fill("12");
  await page.getByLabel(/^Battler 1/).selectOption(third);
  await shows("#result", "Build with 12 bricks for 0.096 ether");
  await look("castle-building");
  await go(/^Build/);
  await shows("#notice", "for 0.096 ether");
  await go("Take it down…");
  await shows(".question", "You lose its 12 bricks");
  await look("castle-taking-down");
  await go("Yes, take it down");
  await go("Ledger");
  await shows(".ledger tr", /a castle of 12 bricks.*−0.096 ether/);
  await look("castle-ledger");
  await go("Ranking");
  await look("castle-ranking");
});

studio("two trainers in two tabs each stay who they are, and follow the other", "duel", async (ada) => {
  const { command, newTab, newBrowser } = ada;
  command("castle", "start", "--seed", "1", "--computers", "0", "--set", "least_bricks=1", "--set", "Pudde.transforms_at=1");
  const bo = await newTab();
  await Promise.all([ada.open("/castle"), bo.open("/castle")]);
  await bo.page.getByLabel("Your name").fill("B");
  await join(ada, "Ada");
  await bo.shows("button", "Play as Ada");
  await bo.page.getByLabel("Your name").press("o");
  await bo.go("Join the world");
  for (const [tab, name] of [[ada, "Ada"], [bo, "Bo"]]) {
    await tab.go(/^Odds$/);
    await tab.go(/^Castle$/);
    await tab.shows(".facts dd", name);
  }
  const stranger = await newBrowser();
  await stranger.open("/castle");
  await stranger.shows("button", "Join the world");

  await ada.go(/^Build/);
  await bo.shows("#hill h2", "Ada's castle");
  await ada.setHidden(true);
  while (JSON.parse(command("castle", "hills", "--json")).hills[0].castle) command("castle", "attack", "1", "--as", "Bo");
  await bo.shows("#hill h2", "free");
  assert.equal(await ada.page.locator("#news").count(), 0);
  await ada.setHidden(false);
  await ada.shows("#news .setback", "has fallen to Bo");
  await ada.page.reload();
  await ada.look("castle-news");
  assert.equal(await bo.page.locator("#news").count(), 0);
  await ada.go("Mark as read");
  assert.equal(await ada.page.locator("#news").count(), 0);

  await Promise.all([ada.go("Market"), bo.go("Market")]);
  await ada.page.getByLabel(/^Monster/).selectOption("1");
  await ada.page.getByLabel(/^To/).selectOption("Bo");
  await ada.page.getByLabel(/^And in return/).selectOption("5");
  await ada.page.getByLabel("Price").fill("0.01");
  await ada.go("Offer Emberkit #1 for Sproutle #5 and 0.01 ether");
  await bo.shows("#news", "Ada offers you Emberkit #1");
  await bo.look("castle-market");
  await bo.go("Give Sproutle #5 and take it for 0.01 ether");
  await ada.shows("#news", "Bo has taken Emberkit #1");

  await ada.go("Monsters");
  await ada.go("Transform…");
  await ada.shows(".question", "gone for good");
  await ada.look("castle-transforming");
  await ada.go("Yes, transform it");
  await ada.shows(".monster", "Puddelune");
});
