import assert from "node:assert/strict";

import { studio } from "./studio.js";

const CHARMS = `
record Charm { name: text, luck: int }
table charms: Charm = [Charm(name: "Ring", luck: 5), Charm(name: "Hex", luck: -9), Charm(name: "Crown", luck: 30)]
record Hero { name: text, worn: [Charm; ..4], best: Charm }
table heroes: Hero = [Hero(name: "Ann", worn: [Ring, Hex, Crown], best: Ring)]
param bonus = 0.0
battle trial(hero: Hero, foe: Fighter, level: int) {
  let luck = 3 * level + hero.best.luck + hero.worn.map(c => c.luck).sum() - foe.atk
  return if chance(clamp(luck / 100 + bonus, 0, 1)) { win } else { loss }
}
`;

studio("the best build is found, and then tried", "duel", async ({ page, open, shows, edit, look }) => {
  edit("duel.tilt", (text) => text + CHARMS);
  await open("/best?battle=trial");
  await page.getByLabel("Vary").fill("Ann.best=charms");
  await page.getByLabel("And", { exact: true }).fill("level=1..10");
  await page.getByLabel("Only where").fill("level + Ann.best.luck <= 35");
  await page.waitForURL(/where=level/);
  await page.getByRole("button", { name: "Search" }).click();
  await shows("#result", "It solved each of the 25 candidates");
  await look("best");
  await page.getByRole("link", { name: "Try it" }).first().click();
  await shows(".outcome.win", "61%");
  await shows(".trials li", "Crown");
});

studio("rows are weighed, levels are drawn, and a target is met", "duel", async ({ page, open, shows, edit, look }) => {
  edit("duel.tilt", (text) => text + CHARMS);
  await open("/weights?battle=trial");
  await page.getByLabel("Weigh").selectOption("without:charms");
  await shows("#result", "the side does better without each: Hex.");
  await look("worths");

  await page.getByRole("link", { name: "Curves" }).click();
  await page.getByLabel("A line for each of").selectOption("foe");
  await shows("#result", "with foe = Warrior: level between 9 and 10");
  assert.equal(await page.locator("#result polyline").count(), 6);
  await look("curves");

  await page.getByRole("link", { name: "Tuner" }).click();
  await page.getByLabel("Target").fill("win=70%");
  await page.getByLabel("Vary bonus").check();
  await page.waitForURL(/vary=bonus/);
  await page.getByRole("button", { name: "Search" }).click();
  await shows(".preview", "meets the target");
  await look("target");
});
