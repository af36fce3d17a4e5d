import assert from "node:assert/strict";

import { studio } from "./studio.js";

studio("a duel is chosen and watched", "duel", async ({ page, open, shows, look }) => {
  await open("/duel");
  await page.getByLabel("Your class: Archer").check();
  await page.getByLabel("Your opponent: Paladin").check();
  await page.locator('a[href*="you=Archer&foe=Paladin"]').waitFor();
  await look("duel-choosing");
  await page.getByRole("link", { name: "Fight" }).click();
  await shows(".log .now", /Paladin (hits|misses) Archer/);
  await shows(".ending", /wins|draw/);
  assert.ok((await page.locator(".gauge.fallen").count()) > 0);
  await look("duel");
});

studio("a duel follows the files", "duel", async ({ page, open, shows, edit }) => {
  await open("/duel");
  await shows("#result", "99.9392%");
  edit("fighters.csv", (text) => text.replace("Wizard,80", "Wizard,10"));
  await shows(".pick", /hp\s10,/);
  await page.locator("#result", { hasText: "99.9392%" }).waitFor({ state: "detached" });
});

studio("a trainer fights, and spends stamina", "duel", async ({ page, open, shows, command, look }) => {
  await open("/trainer");
  await look("trainer-starting");
  await page.getByLabel("Your name").fill("Ada");
  await page.getByLabel("water").check();
  await page.getByRole("button", { name: "Start training" }).click();
  await page.locator(".enemy.best").waitFor();
  assert.equal(await page.locator(".enemy").count(), 4);
  await page.locator(".enemy.best").getByRole("button").click();
  await shows(".rolls .ending", /you (win|lose)/);
  const rolls = (await page.locator(".range b").allInnerTexts()).map(Number);
  const [fight] = JSON.parse(command("trainer", "battles", "--json")).battles;
  assert.equal(rolls.length, 2);
  assert.equal(fight.won, rolls[0] >= rolls[1]);
  const { stamina, most_stamina } = JSON.parse(command("trainer", "--json")).trainer;
  assert.equal(stamina, most_stamina - fight.stamina);
  await shows(".level", `${stamina} / ${most_stamina}`);
  await look("trainer");
  await page.getByRole("button", { name: /^Rest/ }).click();
  await shows(".level", `${most_stamina} / ${most_stamina}`);
});

studio("stamina rises on an open page, and a slow double click fights once", "bunicorn", async ({ page, open, shows, command }) => {
  command("trainer", "start", "--set", "seconds_a_point=2");
  await open("/trainer");
  const button = page.getByRole("button", { name: "Fight enemy 1" });
  await button.click();
  await shows(".rolls h2", "Fight 1");
  const isArmed = await button.evaluate((it) => {
    it.getAnimations().forEach((arming) => (arming.currentTime = 500));
    const isArmed = it.getAnimations().length > 0 && getComputedStyle(it).pointerEvents !== "none";
    return isArmed || getComputedStyle(it).animationName !== "arming";
  });
  assert.equal(isArmed, false);
  const stamina = await page.locator(".level", { hasText: "Stamina" }).innerText();
  await page.waitForFunction((before) => !document.body.innerText.includes(before), stamina.match(/\d+ \/ 200/)[0]);
  assert.equal(JSON.parse(command("trainer", "battles", "--json")).battles.length, 1);
});
