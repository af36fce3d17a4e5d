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

studio("a castle is attacked and another built, on the command's save", "duel", async ({ page, open, shows, settled, command, look }) => {
  await open("/castle");
  await look("castle-joining");
  command("castle", "start", "--seed", "1");
  await page.getByLabel("Your name").fill("Ada");
  await page.getByRole("button", { name: "Join the world" }).click();
  await shows(".chance", "to take the match");
  await page.getByRole("button", { name: "Capture" }).click();
  await shows("#notice", "Captured");
  await settled();

  const battlers = () => page.locator("select[name=battler]").evaluateAll((all) => all.map((it) => it.value));
  const [first, second, third] = await battlers();
  await page.getByLabel(/^Battler 1/).selectOption(second);
  await shows("#hill a", "Choose my best team");
  await settled();
  assert.deepEqual(await battlers(), [second, first, third]);
  const hill = await page.locator("#result [name=hill]").inputValue();
  const support = await page.locator("#result [name=supporter]").evaluateAll((all) => all.flatMap((it) => ["--support", it.value]));
  const [odds] = command("castle", "odds", hill, "--team", `${second},${first},${third}`, ...support).match(/[<>]?[\d.]+%/);
  assert.equal(await page.locator(".chance strong").innerText(), odds);
  await look("castle");

  await page.getByRole("button", { name: "Attack" }).click();
  await shows(".log .now", "Bout 1");
  await page.getByRole("slider", { name: "Step" }).press("End");
  await shows(".ending", "takes the match");
  assert.equal(await page.locator('.log [data-kind="bout"]').count(), 3);
  assert.equal(await page.locator(".gauge:visible").count(), 2);
  assert.equal(JSON.parse(command("castle", "battles", "--json")).battles.length, 1);
  await look("castle-bouts");

  await page.getByRole("link", { name: "Back to the map" }).click();
  await page.getByRole("link", { name: /: free$/ }).first().click();
  await page.getByRole("button", { name: "Build" }).waitFor();
  await look("castle-building");
  await page.getByRole("button", { name: "Build" }).click();
  await shows("#notice", "Your castle stands");
  await page.getByRole("button", { name: "Wait a day" }).click();
  await shows("#notice", "It is day");
  assert.equal(JSON.parse(command("castle", "ledger", "--json")).balanced, true);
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
  await shows(".rolls .ending", /You (win|lose)/);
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

studio("an animal runs and senses, and the world is watched into the night", "duel", async ({ page, open, shows, command, look }) => {
  const moment = async (holds) => {
    for (;;) {
      const answer = await (await page.waitForResponse("**/wild/step")).json();
      if (holds(answer)) return answer;
    }
  };
  const pixels = (holds) =>
    page.waitForFunction((holds) => {
      const canvas = document.querySelector("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.some((red, at) => at % 4 === 0 && red === holds[0] && data[at + 1] === holds[1] && data[at + 2] === holds[2]);
    }, holds);

  command("wild", "run", "--days", "0.48", "--save", "wild.save");
  await open("/wild");
  await page.getByLabel(/^Be born as/).selectOption("wolf");
  await page.getByRole("button", { name: "Play" }).click();
  await shows("[data-bar=stamina]", "100%");
  // A newborn's parent is beside it, and from this far there is always a plant in sight.
  await page.getByLabel("How far to see").fill("200");
  await page.locator("canvas").focus();
  await page.keyboard.down("q");
  await pixels([0xff, 0x3b, 0x3b]);
  await pixels([0x35, 0xff, 0x6b]);
  const { middle } = await moment(() => true);
  for (const key of ["Shift", "ArrowRight"]) await page.keyboard.down(key);
  await moment((now) => now.middle[0] > Math.min(middle[0] + 2, now.scene.side - 2) && now.scene.player.stamina < 1);
  await look("wild");
  for (const key of ["Shift", "ArrowRight", "q"]) await page.keyboard.up(key);

  await page.getByRole("button", { name: "Just watch" }).click();
  await page.getByLabel(/^Follow/).selectOption("zebra");
  await page.getByLabel(/^Time/).selectOption("100");
  await shows(".clock", "Night 1");
  const saving = page.waitForResponse((response) => response.request().postDataJSON()?.save);
  await page.getByLabel(/^Time/).selectOption("0");
  await saving;
  await look("wild-watching");
  assert.ok(JSON.parse(command("wild", "run", "--days", "0", "--resume", "wild.save", "--json")).days >= 0.5);
});
