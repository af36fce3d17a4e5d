"""Runs Tiltyard and its peers, and prints tables of their times.

Tiltyard's time is that of its whole process. A peer's is what it reports for itself, which leaves out starting up.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
TARGET = HERE.parent / "target"
TILTYARD = TARGET / "release" / "tiltyard"
PEERS = TARGET / "bench-peers" / "bin"
TRIES = 3
# A quick run is repeated until it has had this many seconds.
LEAST_SECONDS = 1.5

Battle = tuple[str, int]
SMALL: list[Battle] = [("trade", 1000), ("brawl", 200), ("conquest", 100), ("venom", 60)]
LARGE: list[Battle] = [("trade", 10000), ("brawl", 600), ("conquest", 1000), ("venom", 200)]


@dataclass
class Run:
    win: float
    seconds: float
    megabytes: float = 0
    states: int = 0


def process(*command: object) -> tuple[bytes, float, float]:
    """What a command prints, its seconds, and its peak memory in MB."""
    with tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        # GNU time starts it from a small process, so that this one's memory is not counted with it.
        ran = subprocess.run(["time", "-f", "%M", *map(str, command)], stdout=out, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - began
        if ran.returncode != 0:
            raise subprocess.CalledProcessError(ran.returncode, list(map(str, command)), stderr=ran.stderr)
        out.seek(0)
        return out.read(), seconds, int(ran.stderr.split()[-1]) / 1024


def measure(*words: object) -> tuple[bytes, float, float]:
    return process(TILTYARD, *words)


def odds(*words: object, battles: int = 0, threads: int = 1) -> Run:
    """Exact, unless it is given a number of battles."""
    flags = ["--simulate", battles] if battles else ["--exact"]
    out, seconds, megabytes = measure("odds", *words, *flags, "--json", "--threads", threads)
    found = json.loads(out)
    if not battles and (found["method"] != "exact" or found["error"] > 1e-9):
        sys.exit(f"{words} was not solved to within 1e-9")
    return Run(found["outcomes"]["win"], seconds, megabytes, found.get("states", 0))


def rules(battle: Battle, folder: str = ".") -> tuple[Path, int]:
    return HERE / "battles" / folder / f"{battle[0]}.tilt", battle[1]


def peer(*command: object) -> Run:
    out, _, megabytes = process(*command)
    win, seconds = out.splitlines()[-1].split()
    return Run(float(win), float(seconds), megabytes)


def best(*sides: Callable[[], Run], within: float) -> list[Run]:
    """The quickest run of each. They take turns, so that a slow spell of the machine falls on all of them alike."""
    runs: list[list[Run]] = [[] for _ in sides]
    for turn in range(1, TRIES + 1):
        for side, own in zip(sides, runs, strict=True):
            own.append(side())
            while len(own) < 10 * turn and sum(run.seconds for run in own) < LEAST_SECONDS * turn / TRIES:
                own.append(side())
    quickest = [min(own, key=lambda run: run.seconds) for own in runs]
    check_agree(quickest, within)
    return quickest


def check_agree(runs: Sequence[Run], within: float) -> None:
    if max(run.win for run in runs) - min(run.win for run in runs) > within:
        sys.exit(f"the answers differ: {runs}")


def sampling_error(battles: int) -> float:
    """Two samples of this size differ by more only once in a million."""
    return float(3.5 / battles**0.5)


def name(battle: Battle) -> str:
    return f"`{battle[0]}({battle[1]})`"


def seconds(run: Run) -> str:
    return f"{run.seconds * 1000:.1f} ms" if run.seconds < 0.01 else f"{run.seconds:#.3g} s"


def table(title: str, *headings: str) -> None:
    print(f"\n{title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def mean(ratios: dict[str, float]) -> float:
    return statistics.geometric_mean(ratios.values())
