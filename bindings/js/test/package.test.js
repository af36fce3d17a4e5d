// `from-tarball.js` runs this beside the installed package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { Pack, TiltyardError } from "tiltyard";
import { Pack as SmallPack } from "tiltyard/play";

const { TILTYARD, TILTYARD_ROOT: ROOT, TILTYARD_INSTALLED: INSTALLED } = process.env;
const command = (...words) => JSON.parse(execFileSync(TILTYARD, [...words.map(String), "--json"], { maxBuffer: 1e9, stdio: "pipe" }));
const rules = (text, from = SmallPack) => from.fromFiles({ "a.tilt": text });
const failing = (kind, message) => (error) => error instanceof TiltyardError && error.kind === kind && message.test(error.message);

const BATTLES = [
  ["packs/duel", ["Archer", "Rogue"]],
  ["packs/bunicorn", ["Scorch", "Kindle", "Mudling"]],
  ["packs/etheremon", ["Storm", "Scales"]],
  ["packs/wild", ["Lion", "Zebra"]],
  ["examples/autobattler", ["Vanguard", "Coven"]],
  ["examples/tabletop", ["Autocannon", "Troopers"]],
  ["examples/deckbuilder", ["Starter", "Cultist"], "search:30"],
  ["examples/monsters", ["Cindercub", "Brookfin"], "search:100,random"],
  ["examples/party", ["Classic", "Crypt", 8], "rated"],
  ["examples/party", ["Classic", "Crypt", 8], "search:20"],
  ["examples/pig", [20], "best,sloppy:30%"],
  ["examples/ogre", [], "best"],
  ["bindings/js/example/rules", ["Rowan", "Maud"], "best,search:200"],
];

test("the part that plays is under 1 MB gzipped", () => {
  const files = readdirSync(join(INSTALLED, "dist")).filter((name) => name.endsWith(".js") || name === "play.wasm");
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(INSTALLED, "dist", name))).length, 0);
  assert.ok(size > 100_000 && size < 1_000_000, `${size} bytes`);
});

test("a seed gives the command's events", async () => {
  for (const [path, values, players] of BATTLES) {
    const packs = await Promise.all((/best/.test(players) ? [Pack] : [Pack, SmallPack]).map((it) => it.load(join(ROOT, path))));
    for (const seed of [7, 2n ** 64n - 1n]) {
      const { events, outcome, tracks } = command("play", join(ROOT, path), ...values, "--seed", seed, ...(players ? ["--players", players] : []));
      for (const played of packs.map((pack) => pack.play(values, { seed, players }))) {
        assert.deepEqual([played.events, played.outcome, played.tracks], [events, outcome, tracks], path);
      }
    }
  }
});

test("odds are the command's, solved or simulated", async () => {
  for (const [path, values, players] of BATTLES.filter(([, , players]) => !/search/.test(players))) {
    const [pack, who] = [await Pack.load(join(ROOT, path)), players ? ["--players", players] : []];
    const simulated = command("odds", join(ROOT, path), ...values, ...who, "--simulate", 3000);
    assert.deepEqual(pack.odds(values, { players, simulate: 3000 }).outcomes, simulated.outcomes, path);
    if (/party|autobattler/.test(path)) continue;
    const [own, printed] = [pack.odds(values, { players }), command("odds", join(ROOT, path), ...values, ...who)];
    assert.ok(own.method === "exact" && Math.abs(own.outcomes.win - printed.outcomes.win) <= own.error + printed.error, path);
  }
  const duel = await Pack.load("duel");
  assert.equal(duel.withValues({ "Warrior.atk": 27 }).odds(["Warrior", "Wizard"]).outcomes.win.toFixed(6), "0.627953");
  assert.equal((await rules("fn f(n: int) -> int { return dice(n, 6) }", Pack)).function("f").distribution([2]).values.length, 11);
});

test("a live battle is the command's, through a save, a copy and an undo", async () => {
  const [path, values] = [join(ROOT, "examples/monsters"), ["Cindercub", "Brookfin"]];
  const packs = [await SmallPack.load(path), await Pack.load(path)];
  let battle = packs[0].start(values, { seed: 3 });
  assert.deepEqual([battle.undo(), battle.outcome], [false, null]);
  for (let picks = 0; battle.waiting; picks++) {
    const [before, option] = [battle.state, battle.suggest("search:50")];
    assert.throws(() => battle.choose("no such move"), failing("input", /no such move/));
    battle.copy().choose(option);
    battle.choose(battle.waiting.options.at(-1));
    assert.deepEqual([battle.undo(), battle.state], [true, before]);
    battle.choose(option);
    battle = packs[picks % 2].resume(battle.save());
  }
  const { events, outcome } = command("play", path, ...values, "--seed", 3, "--players", "search:50");
  assert.deepEqual([battle.events, battle.outcome], [events, outcome]);
  battle.free();
  battle.free();
  assert.throws(() => battle.waiting, failing("input", /freed/));
});

test("the small part says what it leaves out, and the whole has it", async () => {
  const nim = 'battle nim() { return if choose(first, "take", [1, 2]) == 2 or chance(50%) { win } else { loss } }';
  const [small, whole] = [await rules(nim), await rules(nim, Pack)];
  for (const use of [() => small.odds(), () => small.play(), () => small.start().suggest("sloppy:10%"), () => small.start().advice()]) {
    assert.throws(use, failing("input", /import `tiltyard` instead/));
  }
  assert.deepEqual(whole.start().advice().options.map((it) => it.win.toFixed(6)), ["0.500000", "1.000000"]);
  assert.deepEqual([whole.start().suggest(), whole.start().odds({ players: "random" }).outcomes.win.toFixed(6)], [2, "0.750000"]);
  const files = { "a.tilt": 'record U { name: text }\ntable us: U from "u.csv"', "u.csv": Buffer.from("name\nÉpée légère\n", "latin1") };
  await assert.rejects(SmallPack.fromFiles(files), failing("pack", /not UTF-8/));
  assert.deepEqual((await Pack.fromFiles(files)).rows, { us: ["Épée légère"] });
  assert.deepEqual((await SmallPack.fromFiles({ ...files, "u.csv": "\ufeffname\r\nÉpée\r\n" })).rows, { us: ["Épée"] });
  const book = { "a.tilt": 'record U { name: text }\ntable units: U from "u.xlsx" ignore others', "u.xlsx": readFileSync(join(ROOT, "crates/tiltyard/tests/fixtures/units.xlsx")) };
  assert.ok((await SmallPack.fromFiles(book)).rows.units.length > 0);
});

test("values cross whole, or are refused", async () => {
  const same = (await rules("record Bag { name: text, big: int = 1, share: float = 0.5 }\nfn same(bag: Bag) -> Bag { return bag }")).function("same");
  const bag = { name: "Ōni 😀 \"12345678901234567890\"", big: -(2n ** 62n) - 1n, share: 1e300 };
  assert.deepEqual(same.call([bag]), bag);
  assert.deepEqual(same.call([new (class { name = "a"; get big() { return 9; } })()]), { name: "a", big: 9, share: 0.5 });
  const saved = new (class { name = "a"; big = 9; toJSON() { return { name: "a" }; } })();
  for (const nine of [Object.create({ name: "a", big: 9 }), Object.defineProperty({ name: "a" }, "big", { value: 9 }), saved]) {
    assert.equal(same.call([nine]).big, 9);
  }
  assert.throws(() => same.call([{ name: "😀"[0] }]), failing("input", /middle of a character/));
  assert.throws(() => same.play(bag), failing("input", /one list/));
  const circle = { name: "a" };
  circle.share = circle;
  for (const odd of [{ name: "a", share: NaN }, { name: "a", big: 1.5 }, { name: "a", big: 2n ** 63n }, { name: "a", big: 2 ** 60 }, new Map(), circle]) {
    assert.throws(() => same.call([odd]), failing("input", /./));
  }
  assert.throws(() => same.play([bag], { sede: 1 }), failing("input", /did you mean `seed`/));
});

test("no option is passed over", async () => {
  const pack = await Pack.fromFiles(new Map([["a.tilt", 'battle toss() {\n  while 1d6 < choose(first, "aim", [5, 6]) {}\n  return win\n}']]));
  const { outcomes, seed } = pack.odds([], { simulate: 10, max_steps: 1, players: "random" });
  assert.deepEqual(outcomes, pack.odds([], { simulate: 10, maxSteps: 1, players: "random" }).outcomes);
  assert.ok(outcomes.unfinished > 0);
  assert.equal(pack.start([], { seed }).save(), pack.start([], { seed: Number(seed) }).save());
  assert.throws(() => pack.odds([], { exact: true, simulate: 10 }), failing("input", /not both/));
  assert.throws(() => pack.play([], { dice: (low) => low, number: 5 }), failing("input", /`number`/));
  const battle = pack.start();
  assert.throws(() => battle.choose({ get aim() { return battle.free(); } }), failing("input", /freed/));
});

test("an exception in the game's dice comes out whole, and leaves the battle as it was", async () => {
  const coin = await rules('battle coin() {\n  let call = choose(first, "call", [1, 2])\n  return if roll(1, 6000000000) > call { win } else { loss }\n}');
  let roll;
  const [battle, thrown] = [coin.start([], { dice: (low, high) => roll(low, high) }), new RangeError()];
  for (const [dice, expected] of [[() => { throw thrown; }, (it) => it === thrown], [Math.random, /whole number/], [() => 0, /0/], [() => battle.undo(), /may not use/]]) {
    roll = dice;
    assert.throws(() => battle.choose(2), expected);
  }
  roll = (_, high) => high;
  battle.choose(2);
  assert.deepEqual([battle.outcome, coin.resume(battle.save(), { dice: roll }).outcome], ["win", "win"]);
  assert.equal(coin.play([], { dice: (low) => low, choices: [1] }).outcome, "loss");
});

test("an error has its kind, its place and the events before it", async () => {
  const divide = (await rules('fn divide(by: int) -> int {\n  log note "é {by}"\n  return 6 // by\n}')).function("divide");
  assert.throws(() => divide.play([0]), { kind: "rules", file: "a.tilt", line: 3, events: [{ kind: "note", text: "é 0", values: { by: 0 } }] });
  await assert.rejects(rules("fn ("), { kind: "pack", line: 1, column: 4 });
});

test("deep rules run, or else end in an error after which packs load again", async () => {
  const chain = Array.from({ length: 60 }, (_, at) => `fn f${at}() -> int { return ${at ? `f${at - 1}()` : "1d2"} + 1 }`).reverse().join("\n");
  const nested = (levels) => `fn g() -> int { return ${"[1].map(_ => ".repeat(levels)}1d2${").sum()".repeat(levels)} }`;
  for (const from of [SmallPack, Pack]) {
    await assert.rejects(rules(`const a = ${"(".repeat(5000)}`, from), failing("pack", /too deeply/));
    await rules(nested(90), from).catch((error) => assert.match(error.message, /too deeply/));
    const pack = await rules(`${chain}\n${nested(20)}`, from);
    assert.deepEqual(["f59", "g"].map((name) => pack.function(name).play([], { dice: (low) => low }).value), [61, 1]);
  }
  assert.equal((await rules(chain, Pack)).function("f59").distribution().mean.toFixed(6), "61.500000");
});

test("a pack reads no file outside its folder", async () => {
  mkdirSync("pack #1");
  writeFileSync("secret.csv", "name\nx\n");
  symlinkSync("../secret.csv", "pack #1/link.csv");
  for (const sheet of ["../secret.csv", "link.csv", join(process.cwd(), "secret.csv")]) {
    writeFileSync("pack #1/a.tilt", `record U { name: text }\ntable us: U from ${JSON.stringify(sheet)}`);
    await assert.rejects(SmallPack.load("pack #1"), failing("pack", /inside its own folder/));
  }
  await assert.rejects(SmallPack.load("pack #1/b.tilt"), failing("pack", /cannot read/));
});
