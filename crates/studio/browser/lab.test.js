import assert from "node:assert/strict";
import { join } from "node:path";

import { ROOT, studio } from "./studio.js";

const CLOSE = '\nclaim "it is close" {\n  expect odds(duel(Warrior, Wizard)).win in 45%..55%\n}\n';

studio("a slider moves the odds, and the address holds it", "duel", async ({ page, open, shows, settled, command, look }) => {
  await open("/");
  await shows(".outcome.loss", "99.9392%");
  await page.getByRole("slider", { name: "Warrior.atk" }).focus();
  for (let press = 0; press < 17; press++) await page.keyboard.press("ArrowRight");
  const [expected] = command("odds", "my-game", "Warrior", "Wizard", "--set", "Warrior.atk=27").match(/[\d.]+%/);
  await shows(".outcome.win", expected);
  await shows(".trials li", "10 → 27");
  await page.waitForURL(/set=Warrior.atk%3D27/);
  await page.reload();
  await shows(".outcome.win", expected);
  await shows("#more h2", "hp_left");
  assert.equal(await page.getByRole("slider", { name: "Warrior.atk" }).inputValue(), "27");
  await look("odds");

  await page.getByLabel("b: Fighter").selectOption("Rogue");
  await page.getByRole("slider", { name: "Rogue.evasion" }).waitFor();
  await page.getByLabel("Rogue.hp, typed").fill("0");
  await shows("#fault", "1..1000000");
  await page.getByRole("link", { name: "Undo all" }).click();
  await shows(".outcome.loss", "Rogue wins");
  await settled();
  assert.equal(await page.locator(".trials, .problem:visible").count(), 0);
});

studio("the page follows the files, through a mistake", "duel", async ({ page, open, shows, edit, look }) => {
  await open("/odds");
  edit("fighters.csv", (text) => text.replace("Wizard,80", "Wizard,10"));
  await page.locator(".outcome.loss", { hasText: "99.9392%" }).waitFor({ state: "detached" });
  assert.equal(await page.getByLabel("Wizard.hp, typed").inputValue(), "10");
  const odds = await page.locator(".outcomes").innerText();

  edit("duel.tilt", (text) => text.replace("defender.evasion", "defender.evaison"));
  await shows("#mistake mark", "did you mean `evasion`?");
  await page.reload();
  await shows("#mistake", "evaison");
  assert.equal(await page.locator(".outcomes").innerText(), odds);
  assert.equal(await page.locator("#result").evaluate((it) => getComputedStyle(it).filter), "grayscale(1)");
  await look("mistake");
  edit("duel.tilt", (text) => text.replace("evaison", "evasion"));
  await page.locator("#mistake .problem").waitFor({ state: "detached" });
});

studio("the tuner's answer is previewed and then written", "duel", async ({ page, open, shows, edit, read, command, look }) => {
  edit("duel.tilt", (text) => text + CLOSE);
  await open("/claims");
  await shows(".claim:has(.fails)", "0.0096%");
  await look("claims");
  await page.getByRole("link", { name: "Find numbers that make them hold" }).click();
  await page.getByLabel("Warrior.atk to").fill("40");
  await page.getByLabel("Vary Warrior.evasion").check();
  await page.waitForURL(/vary=Warrior.evasion/);
  await page.getByRole("button", { name: "Search" }).click();
  await shows(".preview", "makes the claims hold");
  assert.match(read("fighters.csv"), /Warrior,100,10,25,,,100\n/);
  const [, atk] = (await page.locator(".preview tr", { hasText: "Warrior.atk" }).innerText()).match(/→ (\d+)/);
  await look("tuner");
  await page.getByRole("link", { name: "Try it" }).click();
  await shows("#result h2", "2 of 2 hold");
  await page.getByRole("button", { name: "Write to the files" }).click();
  await shows("#notice", "Wrote fighters.csv");
  assert.match(read("fighters.csv"), new RegExp(`Warrior,100,${atk},25,,,`));
  assert.doesNotMatch(command("check", "my-game"), /fails/);
});

studio("a cell opens its matchup, and a battle is found and stepped", "duel", async ({ page, open, shows, look }) => {
  await open("/matchups");
  await look("matchups");
  await page.getByRole("link", { name: /^Archer, Rogue/ }).press("Enter");
  await shows(".outcome.win", "Archer wins");
  await page.locator(".outcome.loss").getByRole("link").click();
  await shows(".ending", "Rogue wins");
  const archer = page.locator(".gauge", { hasText: "Archer" }).locator("output");
  assert.equal(await archer.innerText(), "0");
  await page.getByRole("button", { name: "Back" }).click();
  await look("battle");
  await page.getByRole("slider", { name: "Step" }).press("Home");
  assert.equal(await archer.innerText(), "85");
  await page.waitForURL(/step=0/);
  await page.reload();
  assert.equal(await archer.innerText(), "85");

  await open("/battle?arg=Rogue&arg=Rogue&until=win");
  assert.equal(await page.locator(".gauge.fallen strong").innerText(), "The other Rogue");
});

studio("sweeps, weights and the rules", "duel", async ({ page, open, shows, settled, look }) => {
  await open("/sweep?arg=Archer&arg=Rogue");
  await page.getByLabel(/^Vary/).selectOption("Archer.atk");
  await shows("#result li", "Archer.atk between");
  await look("sweep");
  await page.getByLabel(/^And/).selectOption("Rogue.evasion");
  await shows("#result li", "with Rogue.evasion");
  await look("sweep-of-two");
  await page.getByRole("link", { name: "Weights" }).click();
  await shows("#result h2", "duel(Archer, Rogue)");
  await look("weights");
  await page.getByRole("link", { name: "Rules" }).click();
  await shows(".source .keyword", "battle");
  await page.getByLabel("Work out any expression").fill("damage(Wizard, Warrior) + 3d6");
  await shows("#result", "The mean is 40.5");
  await settled();
  await look("rules");
});

studio("slow work shows its progress, and gives way to a newer request", join(ROOT, "examples/autobattler"), async ({ page, open, shows }) => {
  await open("/odds?arg=Scouts&arg=Sentries");
  await page.getByLabel("a: Team").selectOption("Vanguard");
  await page.getByLabel("b: Team").selectOption("Coven");
  await shows("#progress", "Battles:");
  await page.getByLabel("a: Team").selectOption("Sentries");
  await page.getByLabel("b: Team").selectOption("Scouts");
  await shows(".outcome.win", "Sentries wins");
  await shows("#result", "Exact");
});

studio("a name stays text on every page", "duel", async ({ page, open, edit }) => {
  edit("fighters.csv", (text) => text.replace("Warrior", "<img id-x>&amp;'").replace("Wizard", "</script><b>"));
  for (const path of ["odds", "matchups", "sweep", "weights", "battle", "rules", "duel", "duel?seed=1&step=2"]) {
    await open(`/${path}`);
    assert.match(await page.locator("main").innerText(), /<img id-x>&amp;'/, path);
    assert.equal(await page.locator("main img, main b, aside img, aside b, .problem:visible").count(), 0, path);
  }
});

studio("a slider shows the value that the odds are for", "duel", async ({ page, open, shows, settled, edit, read }) => {
  edit("duel.tilt", (text) => `${text}\nparam twice = 2 * dodge_scale\n`);
  await open("/odds?set=fighters.hp%3D500");
  await page.getByLabel("Warrior.hp, typed").fill("100");
  await page.waitForURL(/set=fighters.hp%3D500&set=Warrior.hp%3D100/);
  await page.getByLabel("dodge_scale, typed").fill("900");
  await settled();
  assert.equal(await page.getByLabel("twice, typed").inputValue(), "1800");

  await open("/odds?set=Warrior.atk%3D11");
  await page.getByLabel("Warrior.atk, typed").fill("12");
  await page.getByRole("button", { name: "Write to the files" }).click();
  await shows("#notice", "Wrote");
  assert.match(read("fighters.csv"), /Warrior,100,12,/);
});

studio("a field never changes what is typed into it", join(ROOT, "examples/monsters"), async ({ page, open, shows }) => {
  await open("/battle");
  const [wake, bonus] = ["wake_chance", "same_element_bonus"].map((name) => page.getByLabel(`${name}, typed`));
  assert.equal(await wake.inputValue(), "50%");
  for (const [typed, shown] of [["25%", "50% → 25%"], ["0.85", "50% → 85%"], ["30", "50% → 30%"]]) {
    await wake.fill(typed);
    await shows(".trials li", shown);
  }
  await page.getByRole("slider", { name: "wake_chance" }).press("ArrowRight");
  await shows(".trials li", "50% → 30.5%");
  await bonus.fill("1,25");
  await shows(".trials li", "1.5 → 1.25");
  assert.equal(await bonus.inputValue(), "1,25");
  await bonus.fill("much");
  await shows("#fault", "much");
  await bonus.fill("");
  await bonus.press("Tab");
  await page.locator("#fault .problem").waitFor({ state: "detached" });
  assert.equal(await bonus.inputValue(), "1.5");
});

studio("HP that the log has not told yet is not guessed", join(ROOT, "examples/deckbuilder"), async ({ page, open }) => {
  await open("/battle?step=0");
  assert.equal(await page.locator(".gauge", { hasText: /^hp/ }).locator("span").innerText(), "?");
});
