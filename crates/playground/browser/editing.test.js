import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { deflateSync, strFromU8, unzipSync } from "fflate";

import { ROOT } from "../../studio/browser/program.js";
import { playground } from "./playground.js";

const COIN = "battle coin() { return if chance(25%) { win } else { loss } }";
const UNITS = `record Unit { name: text, aim: float }
table units: Unit from "units.csv"
battle shot(unit: Unit) { return if chance(unit.aim) { win } else { loss } }`;
const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8").trim();
const linkTo = (json) => `#/odds?pack=1.${Buffer.from(deflateSync(Buffer.from(json))).toString("base64url")}`;

playground("mistakes are marked as they are typed, with help and completion", async ({ open, shows, write, page, click, editor, look }) => {
  await open("");
  await shows(".outcome.win", "Knight wins");
  await look("start");
  await write(`record Unit { hp: int }\nfn f(unit: Unit) -> int { return unit.ph + 2d6 }\n${COIN}\n`);
  await shows(".cm-lintRange-error", "ph");
  await shows("#mistake", "has no field `ph`");
  await page.locator(".tok-number", { hasText: "2d6" }).hover();
  await shows(".help", "16.67%");
  await look("mistake");
  await write(`${COIN}\nrecord Unit { hp: int }\nfn f(unit: Unit)->int {\nreturn unit`);
  await page.keyboard.type(".");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "hp" }).click();
  await page.keyboard.insertText("\n}");
  await shows("#result:not(.stale) .outcome.win", "25%");
  await click("Format");
  await shows(".cm-line", "fn f(unit: Unit) -> int {");
  assert.equal(await editor.locator(".cm-lintRange-error").count(), 0);
});

playground("rules can be typed key by key, in a new file too", async ({ open, shows, write, page }) => {
  await open("");
  await write("");
  await page.locator("#add").click();
  await page.locator("#adding [name=file]").fill("more.tilt");
  await page.keyboard.press("Enter");
  await page.keyboard.type("battle coin() {\nlet odds = 25%\nlet odds_too = odds");
  await shows(".cm-tooltip-autocomplete li", "odds");
  // The list takes no key in its first moments.
  await page.waitForTimeout(200);
  await page.keyboard.type("\nreturn if chance(odds_too) { win } else { loss }\n}");
  await shows("#result:not(.stale) .outcome.win", "25%");
});

playground("a side whose row has gone is named, and no other takes its place", async ({ open, shows, page, drop, write }) => {
  await open("");
  await drop(["units.csv", "name,aim\nImp,0.25\nOrc,0.5"]);
  await shows("#notice", "do not read");
  await page.locator("#tabs button", { hasText: "rules.tilt" }).click();
  await write(UNITS.replace("unit: Unit", "unit: Unit, other: Unit"));
  await shows("#result:not(.stale) .outcome.win", "25%");
  await page.locator("#notice .news").waitFor({ state: "detached" });
  await drop(["units.csv", "name,aim\nImps,0.75\nOrc,0.5"]);
  await shows("#fault", "Imps");
});

playground("sheets are pasted or dropped in, and the pack is downloaded", async ({ open, shows, write, paste, drop, click, page }) => {
  await open("");
  await write(UNITS);
  await shows(".cm-lintRange-error", "units.csv");
  await paste("Name\tAim\r\nImp\t0,25\r\n");
  assert.equal(await page.locator("#adding [name=file]").inputValue(), "units.csv");
  await click("Add it");
  await shows("#result:not(.stale) .outcome.win", "25%");
  await drop(["units.csv", Buffer.from("name;aim\r\nImp;0,5\r\nGöblin à épée;0,75\r\n", "latin1")]);
  await shows("#result:not(.stale) .outcome.win", "50%");
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await paste("Orc; old\tmuch\n");
  await shows(".cm-line", '"Orc; old";much');
  await shows(".cm-lintRange-error", "much");

  const [download] = await Promise.all([page.waitForEvent("download"), click("Download")]);
  const zip = readFileSync(await download.path());
  const files = unzipSync(zip);
  assert.equal(strFromU8(files["starter/rules.tilt"]), UNITS);
  assert.ok(Buffer.from(files["starter/units.csv"]).toString().startsWith("\ufeffname;aim\nImp;0,5\nGöblin à épée;"));
  await drop(["again.zip", zip]);
  await page.waitForFunction(() => document.title.startsWith("again"));
  await drop(["photo.png", "x"]);
  await shows("#notice", "neither rules nor a sheet");

  await write('record Unit { name: text }\ntable units: Unit from "units.xlsx" ignore others\nbattle b(unit: Unit) { return draw }');
  await drop(["units.xlsx", readFileSync(join(ROOT, "crates/tiltyard/tests/fixtures/units.xlsx"))]);
  await shows("#workbook", "This is a workbook");
  await shows("#result:not(.stale) .outcome.draw", "100%");
});

playground("nothing typed is lost to a reload, a link or another tab", async ({ open, shows, write, page, click, newTab, newBrowser }) => {
  await open("");
  await write(COIN);
  await page.reload();
  await shows(".outcome.win", "25%");
  await click("Copy a link");
  const link = page.url();
  const friend = await newBrowser();
  await friend.open(link);
  await friend.shows(".outcome.win", "25%");

  const other = await newTab();
  await other.open("");
  await other.write(COIN.replace("25", "35"));
  await shows("#result:not(.stale) .outcome.win", "35%");
  await open(link);
  await write(COIN.replace("25", "45"));
  await shows("#result:not(.stale) .outcome.win", "45%");
  await click("Open");
  await page.locator("#shelves button.draft").nth(1).click();
  await shows(".outcome.win", "35%");

  await page.evaluate(() => (Storage.prototype.setItem = () => { throw new Error("full"); }));
  await write(COIN.replace("25", "55"));
  await shows("#unsaved", "Download it");
  await shows("#result:not(.stale) .outcome.win", "55%");
  await page.reload();
  await shows(".outcome.win", "55%");
});

playground("the first release's link and stored pack open", async ({ open, shows, page }) => {
  await open(fixture("link-v1.txt"));
  await shows(".outcome.win", "75%");
  await page.evaluate((stored) => localStorage.setItem("tiltyard-pack:1-2", stored), fixture("draft-v1.json"));
  await page.goto("about:blank");
  await open("");
  await shows(".outcome.win", "25%");
  assert.equal(await page.locator("#name").inputValue(), "Tir à l'arc");
});

playground("a stranger's link holds only text", async ({ open, shows, page, click, settled }) => {
  const markup = "<img src=x onerror=console.error(1)></script>";
  const files = [
    { name: "a.tilt", text: `# ${markup}\nparam p = 1\n${UNITS.replace("{ return", '{\nlog x "{unit.name}"\nreturn')}\nclaim "${markup}" { expect p > 2 }` },
    { name: "units.csv", text: `name,aim\n${markup},0.5\nb,0.25` },
  ];
  await open(linkTo(JSON.stringify({ name: markup, files })) + `&set=${encodeURIComponent("p=1")}&eval=${encodeURIComponent(markup)}`);
  for (const name of ["Matchups", "Claims", "Battle"]) {
    await click(name);
    await shows("#result", "<img");
  }
  assert.equal(await page.locator("img").count(), 1);

  for (const [link, why] of [
    [linkTo(JSON.stringify({ name: "a", files: [{ name: "../a.csv", text: "" }] })), "damaged"],
    [linkTo(JSON.stringify({ name: "a", files: [{ name: "a.tilt", text: " ".repeat(50e6) }] })), "damaged"],
    [fixture("link-v1.txt").slice(0, -20), "cut short"],
    ["#/odds?pack=2.abc", "newer"],
    ["#/odds?pack=none", "too large"],
  ]) {
    await page.goto("about:blank");
    await open(link).then(settled);
    await shows("#notice", why);
    assert.equal(await page.locator(".outcome").count(), 0);
  }
});
