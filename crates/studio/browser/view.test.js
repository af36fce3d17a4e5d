// No link, redraw or slow result loses a trial or garbles what is being typed.

import assert from "node:assert/strict";
import { join } from "node:path";

import { ROOT, studio } from "./studio.js";

const trials = (page) => new URL(page.url()).searchParams.getAll("set");

/** From now on, no result comes to this page. */
function holdResults(page) {
  return page.evaluate(() => {
    const real = window.fetch;
    window.fetch = (address, options) => (address.startsWith("/job") ? new Promise(() => {}) : real(address, options));
  });
}

studio("a link that was drawn before a trial still carries it", "duel", async ({ page, open, go }) => {
  for (const [path, link] of [["/odds", /^Tiltyard/], ["/odds", "Watch one"], ["/matchups", /^Archer, Rogue/], ["/claims", /^duel.tilt/]]) {
    await open(`${path}?set=Wizard.hp%3D70`);
    await holdResults(page);
    await page.getByLabel("Warrior.atk, typed").fill("27");
    await go(link);
    assert.deepEqual(trials(page), ["Wizard.hp=70", "Warrior.atk=27"]);
  }
  await holdResults(page);
  await page.getByLabel("dodge_scale, typed").fill("900");
  await go("Undo Wizard.hp");
  assert.deepEqual(trials(page), ["Warrior.atk=27", "dodge_scale=900"]);
});

studio("a field that is tabbed into is typed over, however long the pause", "duel", async ({ page, open, settled }) => {
  const type = async (first, tabs, second) => {
    await first.fill("");
    await first.pressSequentially("15");
    for (let tab = 0; tab < tabs; tab++) await page.keyboard.press("Tab");
    await settled();
    await page.keyboard.type("27");
    await settled();
    assert.deepEqual([await first.inputValue(), await second.inputValue()], ["15", "27"]);
  };
  await open("/odds");
  await type(page.getByLabel("Warrior.hp, typed"), 2, page.getByLabel("Warrior.atk, typed"));
  await open("/sweep?x=Warrior.atk&x1=30");
  await type(page.locator("[name=x0]"), 1, page.locator("[name=x1]"));
  await open("/tuner");
  await type(page.getByLabel("Warrior.atk from"), 1, page.getByLabel("Warrior.atk to"));
});

studio("what is typed before the scripts have come counts", "duel", async ({ page, open, shows }) => {
  await open("/rules");
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/live.js", (route) => released.then(() => route.continue()));
  await page.goto(new URL("/odds", page.url()).href, { waitUntil: "commit" });
  await page.getByLabel("Warrior.atk, typed").fill("27");
  release();
  await shows(".trials li", "10 → 27");
});

studio("the sheet is saved in the middle of typing", "duel", async ({ page, open, shows, settled, edit, look }) => {
  await open("/odds");
  const atk = page.getByLabel("Warrior.atk, typed");
  await atk.fill("2");
  await settled();
  edit("fighters.csv", (text) => text.replace("Warrior,100,10", "Newt,5,5,,,,\nWarrior,120,12"));
  await shows(".trials li", "12 → 2");
  await page.keyboard.type("7");
  await shows(".trials li", "12 → 27");
  assert.deepEqual([await atk.inputValue(), await page.getByLabel("Warrior.hp, typed").inputValue()], ["27", "120"]);

  // What stands in the field counts, though it was the sheet's own value when it was typed.
  await atk.fill("12");
  await page.locator(".trials").waitFor({ state: "detached" });
  edit("fighters.csv", (text) => text.replace("120,12", "120,14"));
  await shows(".trials li", "14 → 12");

  await page.reload();
  await shows(".outcome.win", "Warrior wins");
  assert.deepEqual(trials(page), ["Warrior.atk=12"]);
  edit("fighters.csv", (text) => text.replace("atk", "attack"));
  await shows("#warnings", "attack");
  await look("warning");
});

studio("a hidden tab catches up when it is shown, and a refusal goes with its cause", "duel", async ({ page, open, go, shows, edit, setHidden }) => {
  await open("/odds?set=Warrior.atk%3D27");
  await setHidden(true);
  edit("duel.tilt", (text) => `${text}\nfn`);
  await setHidden(false);
  await shows("#mistake", "Mend it");
  await go("Write to the files");
  await shows("#notice", "Nothing was written");
  edit("duel.tilt", (text) => text.replace(/fn$/, ""));
  await page.locator(".problem:visible").first().waitFor({ state: "detached" });
});

studio("a list of rows follows its rows' trials, in whatever order they are made", join(ROOT, "examples/monsters"), async ({ page, open, shows, settled }) => {
  await open("/rules?eval=Cindercub.moves[0].power&show=Cinder");
  const [power, moves] = [page.getByLabel("Cinder.power, typed"), page.getByRole("textbox", { name: "Cindercub.moves" })];
  await moves.fill("Cinder, Tackle");
  for (const value of ["50", "70"]) {
    await power.fill(value);
    await settled();
    await shows("#result", value);
    assert.equal(await moves.inputValue(), "Cinder, Tackle");
  }
  await moves.fill("Cinder, War Dance");
  await power.fill("90");
  await shows("#result", "90");
});

studio("a slow sweep is drawn as its points arrive", join(ROOT, "examples/autobattler"), async ({ page, open, shows, go, look }) => {
  await open("/battle?arg=Vanguard&arg=Vanguard");
  await look("battle-of-teams");
  await page.getByRole("link", { name: "Sweep" }).click();
  await shows("#result .draft", "points so far");
  await page.locator("#result .draft svg").waitFor();
  await page.getByLabel(/, typed$/).first().fill("3");
  await go(/^Rules$/);
  assert.equal(trials(page).length, 1);
});
