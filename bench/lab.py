"""Times the lab: a large matrix beside Storm's single duels, and the memory of a long sweep."""

import csv
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from peers import with_storm
from timing import TRIES, measure, row, table

FIGHTERS, DUELS = 100, 50
# The ranges of the built-in duel's own fighters.
STATS = {"hp": (60, 120), "atk": (10, 36), "def": (0, 25), "matk": (0, 30), "mdef": (0, 16), "evasion": (20, 520)}
Fighter = dict[str, int]


def storm_duel(a: Fighter, b: Fighter) -> tuple[float, float]:
    def damage(attacker: Fighter, defender: Fighter) -> int:
        return max(attacker["atk"] - defender["def"], 0) + max(attacker["matk"] - defender["mdef"], 0)

    model = with_storm.duel((damage(b, a), damage(a, b)), (a["evasion"], b["evasion"]))
    return with_storm.solve(model, a["hp"], b["hp"])


def matrix() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        matrix_in(Path(scratch))


def matrix_in(folder: Path) -> None:
    dice = random.Random(1)
    roster = [{stat: dice.randint(*ends) for stat, ends in STATS.items()} for _ in range(FIGHTERS)]
    measure("new", folder, "--from", "duel")
    with (folder / "fighters.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([["name", *STATS], *([f"F{n}", *one.values()] for n, one in enumerate(roster))])
    pairs = [(dice.randrange(FIGHTERS), dice.randrange(FIGHTERS)) for _ in range(DUELS)]
    storm = [[storm_duel(roster[a], roster[b]) for a, b in pairs] for _ in range(TRIES)]
    theirs = min(sum(seconds for _, seconds in duels) for duels in storm)

    table("A matrix of duels", "threads", f"Tiltyard, {FIGHTERS**2:,} duels", f"Storm, {DUELS} duels", "ratio")
    for threads in sorted({1, os.cpu_count() or 1}):
        runs = [measure("matrix", folder, "--json", "--threads", threads) for _ in range(TRIES)]
        found, ours = json.loads(runs[0][0]), min(seconds for _, seconds, _ in runs)
        wrong = any(abs(found["win"][a][b] - win) > 1e-6 for (a, b), (win, _) in zip(pairs, storm[0], strict=True))
        if wrong or found["method"] != "exact":
            sys.exit("the matrix differs from Storm's duels")
        row(threads, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}")


def sweep() -> None:
    table("A sweep of the duel, written as CSV", "points", "time", "peak memory")
    for rows in (10, 100, 1000):
        vary = ["--vary", "Rogue.hp=21..120", "--vary", f"Archer.evasion=0..{rows - 1}"]
        out, seconds, megabytes = measure("sweep", "duel", "Archer", "Rogue", *vary, "--csv")
        row(f"{len(out.splitlines()) - 1:,}", f"{seconds:.2f} s", f"{megabytes:.0f} MB")
