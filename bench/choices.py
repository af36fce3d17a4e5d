"""Times players who choose: against the same script, in a live battle, and in search."""

import json
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from peers.with_open_spiel import Match
from timing import HERE, TILTYARD, best, measure, odds, process, row, sampling_error, seconds, table

BATTLES = HERE / "battles"
LIVE = TILTYARD.parent / "examples" / "live"


def scripted(pack: Path, folder: Path) -> Path:
    """The same pack with each choice written as `max_by` if it has a rating, and otherwise as `pick`."""
    shutil.copytree(pack if pack.is_dir() else pack.parent, folder, dirs_exist_ok=True)
    rules = folder / ("rules.tilt" if pack.is_dir() else pack.name)
    text = re.sub(r'choose\(\w+, "[^"]+", (\w+), ', r"\1.max_by(", rules.read_text())
    rules.write_text(re.sub(r'choose\(\w+, "[^"]+", ', "pick(", text))
    return rules


def beside_scripts() -> None:
    table("Choices against the same script", "battle", "players", "work", "`choose`", "script", "times as long")
    for pack, words, players, battles in [
        ("pig.tilt", ["100"], "random", 0),
        ("pig.tilt", ["100"], "random", 1_000_000),
        ("boss.tilt", ["100"], "random", 0),
        ("boss.tilt", ["100"], "random", 1_000_000),
        ("deck", ["Starter", "Brute"], "rated", 200_000),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            packs = (BATTLES / pack, scripted(BATTLES / pack, Path(folder)))
            sides = (partial(odds, each, *words, "--players", players, battles=battles) for each in packs)
            ours, script = best(*sides, within=sampling_error(battles) if battles else 1e-9)
        work, ratio = f"{battles:,} simulated" if battles else "exact", f"{ours.seconds / script.seconds:.2f}"
        row(called(pack, words), players, work, seconds(ours), seconds(script), ratio)


def called(pack: str, words: list[str]) -> str:
    return f"`{Path(pack).stem}({', '.join(words)})`"


def live() -> None:
    table("A live battle", "battle", "a step, with its events", "a copy", "a start")
    for pack, words in [("boss.tilt", ["100"]), ("pig.tilt", ["100"]), ("deck", ["Starter", "Brute"])]:
        out, _, _ = process(LIVE, BATTLES / pack, *words)
        row(called(pack, words), *(f"{float(time):.1f} µs" for time in out.split()))


def strength() -> None:
    table("The edge of `search:300`", "battle", "against", "battles", "edge", "time on two threads")
    for pack, words, other, battles in [
        ("pig.tilt", ["20"], "random", 10_000),
        ("boss.tilt", ["10"], "", 10_000),
        ("standoff.tilt", ["4"], "random", 10_000),
        ("spire.tilt", ["4"], "", 3_000),
        ("spire.tilt", ["20"], "", 300),
        ("deck", ["Starter", "Brute"], "", 1_000),
    ]:
        flags = ["--players", f"search:300,{other or 'random'}", "--simulate", battles, "--threads", 2, "--json"]
        out, took, _ = measure("odds", BATTLES / pack, *words, *flags)
        found = json.loads(out)
        edge = f"{found['edge']:.2f} ± {found['edge_error']:.2f}"
        row(called(pack, words), other, f"{battles:,}", edge, f"{took:.1f} s")


def beside_open_spiel() -> None:
    headings = ["player", "look-aheads for a pick", "time for a pick", "look-aheads a second", "games won"]
    table("Pig to 100, against OpenSpiel's `MCTSBot`", *headings)
    trial = Match(BATTLES / "pig.tilt", (2_000, 200))
    trial.play(10)
    ours, theirs = trial.seconds_for_a_pick()
    match = Match(BATTLES / "pig.tilt", (round(2_000 * theirs / ours, -2), 200))
    match.play(200)
    for player, name in enumerate(["`search`", "`MCTSBot`"]):
        count, took = int(match.look_aheads[player]), match.seconds_for_a_pick()[player]
        row(name, f"{count:,}", f"{took * 1000:.1f} ms", f"{round(count / took, -3):,.0f}", match.wins[player])
