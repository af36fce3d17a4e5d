// Solves one battle with the JavaScript package so many times, and prints its chance to win and the seconds that the last took.
// The first takes in loading the module and the pack, and runs before Node has optimised any of it.

import { Pack } from "../bindings/js/dist/index.js";

const [rules, size, count] = process.argv.slice(2);
let began = performance.now();
const pack = await Pack.load(rules);
for (let left = Number(count); left > 0; left--) {
  const odds = pack.odds([Number(size)], { exact: true });
  if (odds.method !== "exact") throw new Error(odds.reason);
  if (left === 1) console.log(odds.outcomes.win, (performance.now() - began) / 1000);
  began = performance.now();
}
