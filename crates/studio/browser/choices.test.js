import assert from "node:assert/strict";
import { join } from "node:path";

import { ROOT, studio } from "./studio.js";

const OGRE = join(ROOT, "examples/ogre");
const STANDOFF = join(ROOT, "bench/battles/standoff.tilt");

studio("the players follow from page to page", OGRE, async ({ page, open, shows, settled, command, look }) => {
  const wins = (players) => command("odds", OGRE, "--players", players).match(/win +([\d.]+%)/)[1];
  await open("/odds");
  await shows(".outcome.win", wins("best"));
  await page.getByLabel("First player").selectOption("sloppy:20%");
  await shows(".outcome.win", wins("sloppy:20%"));
  await settled();
  for (const name of ["Sweep", "Weights", "Claims", "Tuner", "Rules", "Battle"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await shows("h1", name);
    assert.equal(await page.getByLabel("First player").inputValue(), "sloppy:20%");
  }
  await shows(".ending", "Players: sloppy:20%");

  await open("/choices?set=smash_hits%3D100%25");
  await shows(".choices li", "strike is never worth taking");
  await page.getByLabel("Only where").fill("winds_up=true");
  await shows("#more svg", "at winds_up=true");
  await look("choices");
  await page.getByRole("link", { name: "Play it from there" }).first().click();
  await shows(".turn h2", "Your choice: action");
});

studio("a person plays, asks what each option is worth, and takes a move back", OGRE, async (it) => {
  const { page, open, shows, settled, look } = it;
  const odds = () => page.locator(".outcome.win strong").innerText();
  const take = (name) => page.locator(".options a", { hasText: name }).click().then(() => page.waitForURL(/pick=/)).then(settled);
  await open("/battle");
  await page.getByLabel("First player").selectOption("you");
  await shows(".turn h2", "Your choice: action");
  const [before, state] = [await odds(), await page.locator(".state").innerText()];
  assert.equal(await page.locator(".options small").count(), 0);
  await page.getByRole("link", { name: "Show what each is worth" }).click();
  await shows(".options .best", `wins ${before}`);
  await take("drink");
  await shows(".log", "chooses drink");
  await shows("#more svg", "prospects");
  assert.notEqual(await odds(), before);
  await look("person");
  await page.getByRole("link", { name: "Undo" }).click();
  await shows(".options", "drink");
  assert.deepEqual([await odds(), await page.locator(".state").innerText()], [before, state]);

  await open(`/battle?players=human${"&pick=guard".repeat(60)}`);
  await shows(".turn", "The first side loses.");
  await open("/battle?players=human&pick=drink&pick=drink");
  await shows(".turn .problem", "drink is no longer an option");
  await page.getByRole("link", { name: "Odds" }).click();
  await shows("#result", "Players: best");
});

studio("a person takes the second side, and cannot see the computer's pick", STANDOFF, async ({ page, open, shows }) => {
  await open("/battle?arg=4");
  await page.getByLabel("First player").selectOption("search:300");
  await page.getByLabel("Second player").selectOption("you");
  await shows(".turn h2", "while the other side chooses too");
  assert.equal(await page.locator(".log li").count(), 0);
  await page.locator(".options a", { hasText: "guard" }).click();
  await shows(".log", "The second side chooses guard");
  assert.deepEqual(new URL(page.url()).searchParams.getAll("pick"), ["guard"]);

  await open("/battle?arg=4&players=human");
  await page.locator(".options a", { hasText: "throw" }).click();
  await shows(".turn h2", "The second side's choice");
  assert.doesNotMatch(page.url(), /throw/);
  await page.locator(".options a", { hasText: "guard" }).click();
  await shows(".log", "The first side chooses throw");
});
