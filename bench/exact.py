"""Times exact odds beside Storm, Probl, Icepool and a hand-written table."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

from timing import (
    HERE,
    LARGE,
    PEERS,
    SMALL,
    Battle,
    Run,
    best,
    check_agree,
    mean,
    name,
    odds,
    peer,
    process,
    row,
    rules,
    seconds,
    table,
)

TINY: list[Battle] = [("trade", 100), ("brawl", 20), ("conquest", 30), ("venom", 8)]
PATIENCE = 30
TIMED_OUT = 124


def beside_storm() -> dict[str, float]:
    table("Exact odds", "battle", "states", "Tiltyard", "Storm", "times faster", "Tiltyard's memory", "Storm's")
    ratios = {}
    for battle in LARGE:
        storm = partial(peer, sys.executable, HERE / "peers" / "with_storm.py", *battle)
        # This is Storm's default precision.
        ours, theirs = best(partial(odds, *rules(battle)), storm, within=1e-6)
        ratio = ratios[battle[0]] = theirs.seconds / ours.seconds
        memory = [f"{run.megabytes:.0f} MB" for run in (ours, theirs)]
        row(name(battle), f"{ours.states:,}", seconds(ours), seconds(theirs), f"{ratio:.0f}", *memory)
    row("geometric mean", "", "", "", f"{mean(ratios):.0f}", "", "")
    return ratios


def probl(battle: Battle) -> Run:
    """It does not report its time, so this is its whole process too."""
    with tempfile.NamedTemporaryFile("w", suffix=".probl") as file:
        file.write((HERE / "peers" / "probl" / f"{battle[0]}.probl").read_text().replace("SIZE", str(battle[1])))
        file.flush()
        limits = ["--epsilon", 1e-9, "--max-worlds", 10**9, "--max-work", 10**15]
        out, took, _ = process("timeout", PATIENCE, PEERS / "probl", "run", *limits, file.name)
    return Run(float(re.findall(rb"([\d.]+)%", out)[0]) / 100, took)


def icepool(battle: Battle) -> Run:
    return peer("timeout", PATIENCE, sys.executable, HERE / "peers" / "with_icepool.py", *battle)


def beside_dice_tools() -> None:
    table("Exact odds at each size", "battle", "Tiltyard", "Probl", "Icepool")
    # Probl prints only hundredths of a percent.
    tools: list[tuple[Callable[[Battle], Run], float]] = [(probl, 1e-4), (icepool, 1e-9)]
    for sizes in zip(TINY, SMALL, LARGE, strict=True):
        timed_out = set()
        for battle in sizes:
            [ours], cells = best(partial(odds, *rules(battle)), within=0), []
            for tool, within in tools:
                try:
                    theirs = None if tool in timed_out else tool(battle)
                except subprocess.CalledProcessError as failure:
                    if failure.returncode != TIMED_OUT:
                        raise
                    timed_out.add(tool)
                    theirs = None
                if theirs and theirs.seconds < 1:
                    [theirs] = best(partial(tool, battle), within=0)
                check_agree([ours, theirs or ours], within)
                cells.append(seconds(theirs) if theirs else f"over {PATIENCE} s")
            row(name(battle), seconds(ours), *cells)


def growth() -> None:
    table("Ten times the states, with no cycles", "battle", "times the states", "times the time", "times the memory")
    for battle in LARGE[:3]:
        larger = (battle[0], round(battle[1] * 10**0.5))
        one, ten = best(partial(odds, *rules(battle)), partial(odds, *rules(larger)), within=1)
        row(name(larger), ten.states / one.states, ten.seconds / one.seconds, ten.megabytes / one.megabytes)


def beside_a_table() -> None:
    table("Exact odds by a hand-written table", "battle", "Tiltyard", "by hand", "times faster")
    battle = LARGE[1]
    by_hand = partial(peer, PEERS / "by_hand", "brawl-table", battle[1])
    ours, theirs = best(partial(odds, *rules(battle)), by_hand, within=1e-9)
    row(name(battle), seconds(ours), seconds(theirs), theirs.seconds / ours.seconds)
