"""Times a designer's daily jobs on the party: the best gear, the skills' worth, level curves and a tuned boss."""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from timing import HERE, measure, row, table

PARTY = HERE / "battles" / "party"
HEROES, SLOTS = ("Knight", "Rogue", "Mage", "Cleric"), ("weapon", "armour")
GEAR = [f"{hero}.{slot}=gear.filter(g => g.slot == {slot})" for hero in HEROES for slot in SLOTS]
DRAGON = ["Dragon.hp", "Dragon.atk", "Dragon.def"]
GRID = ["Classic", "--vary", "level=1..30", "--by", "encounters"]
POINTS = 150


def varying(names: list[str]) -> list[str]:
    return [word for name in names for word in ("--vary", name)]


def run(command: str, *words: object) -> tuple[dict[str, Any], float, float]:
    out, seconds, megabytes = measure(command, PARTY, *words, "--json")
    return json.loads(out), seconds, megabytes


def jobs() -> None:
    table("The party's jobs, on all cores", "job", "time", "peak memory")
    best, *cost = run("best", "Classic", "Crypt", 8, *varying(GEAR))
    if best["searched"] or best["top"][0]["change"]["low"] <= 0:
        sys.exit("the gear was not all raced, or none is better than the present")
    costs = {f"the best of {best['tried']:,} sets of gear": cost}
    for way in ("without", "adding"):
        worths, *costs[f"`weights --{way} skills`"] = run("weights", "Classic", "Crypt", 8, f"--{way}", "skills")
        if not any(weight["mark"] for weight in worths["weights"]):
            sys.exit("no skill stands out")
    # It fails if the target is not met.
    _, *costs["three of the Dragon's stats, to `win=70%`"] = run(
        "tune", "Classic", "Lair", 8, *varying(DRAGON), "--target", "win=70%"
    )
    _, *costs["5 encounters by 30 levels"] = run("sweep", *GRID)
    for job, (seconds, megabytes) in costs.items():
        row(job, f"{seconds:.1f} s", f"{megabytes:.0f} MB")


def grid() -> None:
    table("5 encounters by 30 levels, on all cores", "fights at each point", "the grid", "one battle", "ratio")
    for fights in (1000, 4000, 16_000):
        one = ["Classic", "pick(encounters)", "roll(1, 30)", "--simulate", POINTS * fights]
        turns = [(run("sweep", *GRID, "--simulate", fights)[1], run("odds", *one)[1]) for _ in range(3)]
        ours, theirs = (min(seconds) for seconds in zip(*turns, strict=True))
        row(f"{fights:,}", f"{ours:.1f} s", f"{theirs:.1f} s", f"{ours / theirs:.2f}")


def executors() -> None:
    import tiltyard

    pack = tiltyard.Pack.load(PARTY)
    works: dict[str, Callable[..., tiltyard.Best | tiltyard.Weights | tiltyard.Sweep | tiltyard.Tuned]] = {
        "the best gear": lambda **how: pack.best("Classic", "Crypt", 8, vary=GEAR, **how),
        "adding each skill": lambda **how: pack.weights("Classic", "Crypt", 8, adding="skills", **how),
        "the Dragon": lambda **how: pack.tune("Classic", "Lair", 8, vary=DRAGON, target="win=70%", **how),
        "the grid": lambda **how: pack.sweep("Classic", vary="level=1..30", by="encounters", **how),
    }
    table("The same from Python, on an executor", "job", "one process", "two", "times faster")
    for job, work in works.items():
        results, times = [], []
        for count in (1, 2):
            with ProcessPoolExecutor(count, mp_context=multiprocessing.get_context("spawn")) as executor:
                began = time.perf_counter()
                results.append(work(executor=executor, threads=1))
                times.append(time.perf_counter() - began)
        if results[0] != results[1]:
            sys.exit(f"{job} depends on the number of processes")
        row(job, *(f"{seconds:.1f} s" for seconds in times), f"{times[0] / times[1]:.2f}")
