import assert from "node:assert/strict";

import { studio } from "./studio.js";

/** The world as a window that presses nothing is given it. */
function moment(page) {
  return page.evaluate(async () => {
    const body = JSON.stringify({ window: 0, input: {}, range: 50, species: "", leaving: false });
    return (await fetch("/wild/step", { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
  });
}

async function until(page, holds) {
  for (let tries = 0; tries < 600; tries++) {
    const now = await moment(page);
    if (holds(now)) return now;
    await page.waitForTimeout(100);
  }
  assert.fail(`never: ${holds}`);
}

function pixels(page, colour) {
  return page.waitForFunction((colour) => {
    const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some((_, at) => at % 4 === 0 && colour.every((part, count) => data[at + count] === part));
  }, colour);
}

const saved = (command) => JSON.parse(command("wild", "run", "--days", "0", "--resume", "wild.save", "--json")).days * 3600;

studio("the keys work whatever was clicked, and the world is watched into the night", "duel", async ({ page, open, go, shows, command, look }) => {
  await open("/wild");
  await look("wild-starting");
  command("wild", "run", "--days", "0.48", "--save", "wild.save");
  await page.locator("wild-screen").waitFor();
  await go("wolf");
  await shows(".hint", "A newborn hunter lives on carrion");
  for (const name of ["Zoom out", "Zoom out", "Zoom out", /^1×/]) await page.getByRole("button", { name }).click();
  // A newborn's parent is beside it, and from this far there is always a plant in sight.
  await page.keyboard.down("q");
  await pixels(page, [0xff, 0x3b, 0x3b]);
  await pixels(page, [0x35, 0xff, 0x6b]);
  const { middle } = await moment(page);
  for (const key of ["Shift", "ArrowDown"]) await page.keyboard.down(key);
  const { speed } = await until(page, (now) => now.middle[1] > Math.min(middle[1] + 2, now.scene.side - 2) && now.scene.player.stamina < 1);
  assert.equal(speed, 1);
  await look("wild");
  for (const key of ["Shift", "ArrowDown", "q"]) await page.keyboard.up(key);

  await page.keyboard.press("p");
  await shows(".overlay", "Paused");
  await page.reload();
  await shows(".overlay", "Paused");
  await page.setViewportSize({ width: 390, height: 720 });
  for (const name of [/^Sense/, /^Go on/]) {
    const { y, height } = await page.getByRole("button", { name }).boundingBox();
    assert.ok(y + height <= 720, `${name} is at ${y}`);
  }

  await go("Just watch…");
  await shows(".question", "Give up your wolf");
  await go("Yes, just watch");
  await page.getByLabel(/^Follow/).selectOption("zebra");
  await page.getByRole("button", { name: /^100×/ }).click();
  await shows(".clock", "Night 1");
  await look("wild-watching");
});

studio("one press eats a plant through a pause, with a second window looking on", "wild", async ({ page, open, go, shows, newTab, command, look }) => {
  const meadow = ["species.count=0", "plants_a_hectare=100", "harmful_share=0", "scale=0.1", "growing_up[0]=2"];
  command("wild", "run", "--days", "0", "--save", "wild.save", ...meadow.flatMap((it) => ["--set", it]));
  await open("/wild");
  await go("buffalo");
  const other = await newTab();
  await other.open("/wild");
  await page.bringToFront();
  for (const key of ["1", "e"]) await page.keyboard.press(key);
  await shows(".hint", /Eating: [1-9]/);
  await page.keyboard.press("p");
  await other.shows(".overlay", "Paused");
  const { progress } = (await moment(page)).scene.senses;
  await look("wild-eating");
  await page.keyboard.press("p");
  assert.ok((await until(page, (now) => now.scene.senses.progress !== progress)).scene.senses.progress > progress);
  await page.keyboard.press("3");
  await shows(".tidings", "Level 1!");
  await shows("[data-bar=exp]", "Level 1");
  await shows(".tidings", "Your stomach is full");
});

studio("an attack closes in, and is drawn true to size", "wild", async ({ page, open, go, shows, command, look }) => {
  const alone = ["species.count=0", "rabbit.count=3000", "rabbit.day_sight=1", "rabbit.top_kmh=1", "scale=0.02", "toughness=100"];
  command("wild", "run", "--days", "0", "--save", "wild.save", ...alone.flatMap((it) => ["--set", it]));
  await open("/wild");
  await go("lion");
  await until(page, (now) => now.scene.senses.quarry);
  await page.keyboard.down("Space");
  await shows(".tidings", "You hit the rabbit");
  await page.keyboard.press("p");
  await shows(".overlay", "Paused");
  const now = await moment(page);
  const [drawn, across] = await page.evaluate(async (now) => {
    const { Picture } = await import("/assets/wild-picture.js");
    const picture = new Picture(document.querySelector("canvas").getContext("2d"));
    for (const began = performance.now(); performance.now() - began < 1000; ) picture.draw(now, now, 1, 27);
    return [picture.sizeOf(now.scene.player), now.scene.player.size / picture.pixel];
  }, now);
  assert.ok(drawn === now.scene.player.size && across > 10, `${drawn} m, ${across} pixels`);
  await look("wild-attack");
  await page.keyboard.press("p");
  await shows(".tidings", "You kill the rabbit");
  await page.keyboard.up("Space");
  await page.keyboard.press("e");
  await shows(".tidings", "You finish a meal");
});

studio("a hidden window stops the world, and saves it", "duel", async ({ page, open, go, shows, setHidden, command }) => {
  await open("/wild");
  await go("Just watch");
  await shows(".clock", /06:0[1-9]/);
  await setHidden(true);
  while (saved(command) === 0) await page.waitForTimeout(100);
  await page.waitForTimeout(1500);
  assert.ok((await moment(page)).scene.seconds - saved(command) < 1);
});

for (const signal of ["SIGTERM", "SIGHUP", "SIGINT"]) {
  studio(`${signal} keeps the play since the last save, and the page goes on`, "duel", async ({ page, open, go, shows, command, stop, start }) => {
    await open("/wild");
    await go("Just watch");
    const { scene } = await until(page, (now) => now.scene.seconds >= 1);
    assert.equal(await stop(signal), 0);
    assert.ok(saved(command) >= scene.seconds - 1e-6);
    await page.locator("#offline").waitFor();
    await start();
    await shows(".overlay", "Paused");
    await page.locator("#offline").waitFor({ state: "hidden" });
  });
}
