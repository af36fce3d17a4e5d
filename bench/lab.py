"""Times the lab: a large matrix beside Storm's single duels, and the memory of a long sweep."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from peers import with_storm

TILTYARD = Path(__file__).parent.parent / "target" / "release" / "tiltyard"
FIGHTERS, DUELS, TRIES = 100, 50, 3
# The ranges of the built-in duel's own fighters.
STATS = {"hp": (60, 120), "atk": (10, 36), "def": (0, 25), "matk": (0, 30), "mdef": (0, 16), "evasion": (20, 520)}
Fighter = dict[str, int]


def measure(*words: object) -> tuple[bytes, float, float]:
    """What Tiltyard prints, its seconds, and its peak memory in MB."""
    with tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        # GNU time starts it from a small process, so that this one's memory is not counted with it.
        ran = subprocess.run(["time", "-f", "%M", TILTYARD, *map(str, words)], stdout=out, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - began
        if ran.returncode != 0:
            sys.exit(ran.stderr.decode())
        out.seek(0)
        return out.read(), seconds, int(ran.stderr.split()[-1]) / 1024


def storm_duel(a: Fighter, b: Fighter) -> tuple[float, float]:
    def damage(attacker: Fighter, defender: Fighter) -> int:
        return max(attacker["atk"] - defender["def"], 0) + max(attacker["matk"] - defender["mdef"], 0)

    model = with_storm.duel((damage(b, a), damage(a, b)), (a["evasion"], b["evasion"]))
    return with_storm.solve(model, a["hp"], b["hp"])


def matrix(folder: Path) -> None:
    dice = random.Random(1)
    roster = [{stat: dice.randint(*ends) for stat, ends in STATS.items()} for _ in range(FIGHTERS)]
    measure("new", folder, "--from", "duel")
    with (folder / "fighters.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([["name", *STATS], *([f"F{n}", *one.values()] for n, one in enumerate(roster))])
    pairs = [(dice.randrange(FIGHTERS), dice.randrange(FIGHTERS)) for _ in range(DUELS)]
    storm = [[storm_duel(roster[a], roster[b]) for a, b in pairs] for _ in range(TRIES)]
    theirs = min(sum(seconds for _, seconds in duels) for duels in storm)

    print(f"\nA {FIGHTERS} by {FIGHTERS} matrix of duels\n")
    print(f"| threads | Tiltyard, {FIGHTERS**2:,} duels | Storm, {DUELS} duels | ratio |\n| --- | --- | --- | --- |")
    for threads in sorted({1, os.cpu_count() or 1}):
        runs = [measure("matrix", folder, "--json", "--threads", threads) for _ in range(TRIES)]
        found, ours = json.loads(runs[0][0]), min(seconds for _, seconds, _ in runs)
        wrong = any(abs(found["win"][a][b] - win) > 1e-6 for (a, b), (win, _) in zip(pairs, storm[0], strict=True))
        if wrong or found["method"] != "exact":
            sys.exit("the matrix differs from Storm's duels")
        print(f"| {threads} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |")


def sweep() -> None:
    print("\nA sweep of the duel, written as CSV\n\n| points | time | peak memory |\n| --- | --- | --- |")
    for rows in (10, 100, 1000):
        vary = ["--vary", "Rogue.hp=21..120", "--vary", f"Archer.evasion=0..{rows - 1}"]
        out, seconds, megabytes = measure("sweep", "duel", "Archer", "Rogue", *vary, "--csv")
        print(f"| {len(out.splitlines()) - 1:,} | {seconds:.2f} s | {megabytes:.0f} MB |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        matrix(Path(scratch))
    sweep()
