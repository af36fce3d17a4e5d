// Solves one battle with the JavaScript package, and prints its chance to win and the seconds that it took. Those take in
// loading the module and the pack, and the module has not been run before.

import { Pack } from "../bindings/js/dist/index.js";

const began = performance.now();
const odds = (await Pack.load(process.argv[2])).odds([Number(process.argv[3])], { exact: true });
if (odds.method !== "exact") throw new Error(odds.reason);
console.log(odds.outcomes.win, (performance.now() - began) / 1000);
