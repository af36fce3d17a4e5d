"""Times Tiltyard beside its peers on one thread, checks that the answers agree, and prints the tables.

Tiltyard's time is that of its whole process. A peer's is what it reports for itself, which leaves out starting up.
"""

import json
import math
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
TILTYARD = HERE.parent / "target" / "release" / "tiltyard"
LARGE = [("trade", 10000), ("brawl", 600), ("conquest", 1000), ("venom", 200)]
SMALL = [("trade", 1000), ("brawl", 200), ("conquest", 100), ("venom", 60)]
BATTLES = 2_000_000
TRIES = 3


@dataclass
class Run:
    win: float
    seconds: float


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def tiltyard(model: str, size: int, method: str, *flags: object) -> Run:
    began = time.perf_counter()
    text = output(TILTYARD, "odds", HERE / "battles" / f"{model}.tilt", size, "--json", "--threads", 1, *flags)
    seconds = time.perf_counter() - began
    odds = json.loads(text)
    if odds["method"] != method:
        sys.exit(f"{model}({size}) was not {method}")
    return Run(odds["outcomes"]["win"], seconds)


def peer(*command: object) -> Run:
    win, seconds = output(*command).splitlines()[-1].split()
    return Run(float(win), float(seconds))


def compare(
    title: str,
    name: str,
    battles: list[tuple[str, int]],
    runs: Callable[[str, int], tuple[Run, Run]],
    tolerance: float,
) -> None:
    print(f"\n{title}\n\n| battle | Tiltyard | {name} | times faster |\n| --- | --- | --- | --- |")
    ratios = []
    for model, size in battles:
        tries = [runs(model, size) for _ in range(TRIES)]
        if any(abs(ours.win - theirs.win) > tolerance for ours, theirs in tries):
            sys.exit(f"{model}({size}): the answers differ: {tries}")
        ours, theirs = (min(run.seconds for run in side) for side in zip(*tries, strict=True))
        ratios.append(theirs / ours)
        print(f"| `{model}({size})` | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.1f} |", flush=True)
    print(f"| geometric mean | | | {math.prod(ratios) ** (1 / len(ratios)):.1f} |")


def solved(model: str, size: int) -> tuple[Run, Run]:
    storm = HERE / "peers" / "with_storm.py"
    return tiltyard(model, size, "exact", "--exact"), peer(sys.executable, storm, model, size)


def simulated(model: str, size: int) -> tuple[Run, Run]:
    lua = HERE / "peers" / "with_luajit.lua"
    return tiltyard(model, size, "simulated", "--simulate", BATTLES), peer("luajit", lua, model, size, BATTLES)


def engines() -> None:
    """The engine's example plays the same battles both ways, and fails unless they agree."""
    rules, battles = HERE.parent / "examples" / "autobattler" / "autobattler.tilt", 20_000
    tries = [
        output(TILTYARD.parent / "examples" / "engines", rules, battles, "Vanguard", "Coven") for _ in range(TRIES)
    ]
    compiling, interpreted, compiled = (min(map(float, column)) for column in zip(*map(str.split, tries), strict=True))
    print(f"\n{battles:,} battles of the five-a-side auto-battler\n")
    print("| compiling | interpreted | compiled | times faster |\n| --- | --- | --- | --- |")
    print(f"| {compiling:.3f} s | {interpreted:.2f} s | {compiled:.3f} s | {interpreted / compiled:.1f} |")


if __name__ == "__main__":
    # Storm's default precision is 1e-6, and two samples of this size differ by 0.0025 only once in a million.
    compare("Exact odds", "Storm", LARGE, solved, 1e-6)
    compare(f"{BATTLES:,} simulated battles", "LuaJIT", SMALL, simulated, 0.0025)
    engines()
