"""Times best play beside hand-written tables and Storm, and holds it against Storm on generated games."""

import json
import random
import sys
import tempfile
from dataclasses import dataclass
from fractions import Fraction as F
from functools import partial
from pathlib import Path

from peers.best_with_storm import answer
from peers.with_storm import command
from timing import HERE, PEERS, Battle, Run, best, measure, name, peer, row, rules, seconds, table

GENERATED = 600


def solved(battle: Battle, *flags: str) -> Run:
    out, took, megabytes = measure("odds", *rules(battle), *flags, "--json", "--threads", 1)
    found = json.loads(out)
    if found["method"] != "exact" or found["error"] > 1e-9:
        sys.exit(f"{battle} was not solved to within 1e-9")
    return Run(found["edge"], took, megabytes, found["states"])


def beside_tables() -> None:
    table("Best play", "battle", "positions", "Tiltyard", "memory", "a table by hand", "times as long")
    for battle in [("pig", 100), ("boss", 100), ("boss", 200), ("standoff", 300), ("spire", 20), ("spire", 60)]:
        flags = ["--exact"] if battle == ("spire", 60) else []
        ours, theirs = best(
            partial(solved, battle, *flags), partial(peer, PEERS / "best_by_hand", *battle), within=1e-9
        )
        ratio, memory = ours.seconds / theirs.seconds, f"{ours.megabytes:.0f} MB"
        row(name(battle), f"{ours.states:,}", seconds(ours), memory, seconds(theirs), ratio)


def beside_storm() -> None:
    table("Best play, against Storm", "battle", "Tiltyard", "Storm", "times faster", "Storm's error")
    storm = partial(
        peer, "env", f"PYTHONPATH={HERE}", sys.executable, HERE / "peers" / "best_with_storm.py", "boss", 100
    )
    ours, theirs = best(partial(solved, ("boss", 100)), storm, within=1e-6)
    ratio, error = theirs.seconds / ours.seconds, abs(ours.win - theirs.win)
    row(name(("boss", 100)), seconds(ours), seconds(theirs), f"{ratio:.0f}", f"{error:.0e}")


@dataclass
class Move:
    """It needs so much mana. Each way that it can go has a weight, and changes the hero, the foe and the mana."""

    needs: int
    ways: dict[tuple[int, ...], int]


def moves(dice: random.Random, must_end: bool) -> list[Move]:
    def way() -> tuple[int, ...]:
        return dice.choice([0, 0, -1, -2, -3, 1, 2]), dice.choice([0, 0, -1, -2, -4, 1]), dice.choice([0, 0, 1, -1])

    made = []
    for number in range(dice.randint(2, 4)):
        ways = {way(): dice.choice([1, 1, 2, 5, 30]) for _ in range(dice.randint(1, 3))}
        made.append(Move(dice.randint(0, 2) if number else 0, ways | ({(-1, 0, 0): 1} if must_end else {})))
    return made


def in_tilt(game: list[Move], tops: tuple[int, ...], endings: tuple[str, str]) -> str:
    lines = ["battle fight() {", f"var all = {list(tops)}", "loop {", "track rounds += 1"]
    lines.append(f"let needs = {[move.needs for move in game]}")
    lines.append('let move = choose(first, "move", needs.indices().filter(n => needs[n] <= all[2]))')
    for number, move in enumerate(game):
        lines += [f"if move == {number} {{", f"let roll = 1d{sum(move.ways.values())}"]
        below = 0
        for changes, weight in move.ways.items():
            lines.append(f"if roll > {below} and roll <= {below + weight} {{")
            lines += [f"all[{at}] = min(max(all[{at}] + {by}, 0), {tops[at]})" for at, by in enumerate(changes)] + ["}"]
            below += weight
        lines.append("}")
    return "\n".join(
        [*lines, f"if all[1] == 0 {{ return {endings[0]} }}", f"if all[0] == 0 {{ return {endings[1]} }}", "}", "}"]
    )


def in_prism(game: list[Move], tops: tuple[int, ...]) -> str:
    def update(changes: tuple[int, ...]) -> str:
        return "&".join(f"(v{at}'=min(max(v{at}+({by}),0),{tops[at]}))" for at, by in enumerate(changes))

    lines = [f"v{at}:[0..{top}] init {top};" for at, top in enumerate(tops)]
    for move in game:
        odds = {changes: F(weight, sum(move.ways.values())) for changes, weight in move.ways.items()}
        lines.append(command(f"v0>0 & v1>0 & v2>={move.needs}", odds, update))
    return "\n".join(lines)


def against_storm() -> None:
    """Storm has no question for wins less losses where a battle can be stalled, so each game asks one that it has."""
    questions = [
        ("wins, where it can be stalled", ("win", "draw"), [], "Pmax=? [F v1=0]", 1, 0),
        ("losses, where it can be stalled", ("draw", "loss"), [], "Pmin=? [F v0=0 & v1>0]", -1, 0),
        ("wins less losses", ("win", "loss"), [], "Pmax=? [F v1=0]", 2, -1),
        ("the fewest rounds", ("win", "loss"), ["--goal=-rounds"], "Rmin=? [F v0=0 | v1=0]", -1, 0),
    ]
    table("Generated games of one player, against Storm in fractions", "played for", "games", "solved", "largest gap")
    for kind, (title, endings, flags, question, scale, shift) in enumerate(questions):
        gaps = []
        for seed in range(kind, GENERATED, len(questions)):
            dice = random.Random(seed)
            game, tops = moves(dice, must_end=kind > 1), (dice.randint(2, 7), dice.randint(2, 8), 2)
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "game.tilt").write_text(in_tilt(game, tops, endings))
                found = json.loads(measure("odds", folder, *flags, "--json", "--max-steps", 1000)[0])
            if found["method"] != "exact":
                continue
            truth = scale * answer(in_prism(game, tops), question, True, "rewards true: 1; endrewards") + shift
            gaps.append(abs(found["edge"] - truth))
            if gaps[-1] > found["edge_error"] + 1e-15 * max(abs(truth), 1):
                sys.exit(f"game {seed} has {found['edge']} ± {found['edge_error']}, and Storm has {truth}")
        row(title, GENERATED // len(questions), len(gaps), f"{max(gaps):.0e}")
