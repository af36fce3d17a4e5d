"""Times dice pools beside Icepool, and the teams that can be solved."""

import json
import sys
from functools import partial

from timing import HERE, Battle, Run, best, measure, name, odds, peer, row, rules, seconds, table

QUESTIONS = ["successes", "keep", "best_score", "two_aces", "roll_and_keep", "cancel"]
TEAMS: list[Battle] = [("melee", 7), ("horde", 3)]


def exact_mean(question: str) -> Run | None:
    """With the usual budget."""
    out, took, _ = measure("eval", HERE / "battles" / "pools.tilt", f"{question}()", "--json", "--threads", 1)
    found = json.loads(out)
    return Run(found["mean"], took) if found["method"] == "exact" else None


def beside_icepool() -> None:
    table("Dice pools", "question", "Tiltyard", "Icepool")
    for question in QUESTIONS:
        icepool = partial(peer, sys.executable, HERE / "peers" / "pools_with_icepool.py", question)
        solved = list(filter(None, (exact_mean(question) for _ in range(3))))
        sides = [partial(min, solved, key=lambda run: run.seconds)] if solved else []
        theirs, *ours = best(icepool, *sides, within=1e-9)
        row(f"`{question}()`", seconds(ours[0]) if ours else "not solved", seconds(theirs))


def teams() -> None:
    table("Teams and a deck, exactly", "battle", "states", "time", "memory")
    battles: list[tuple[str, tuple[object, ...]]] = [(name(battle), rules(battle)) for battle in TEAMS]
    battles.append(
        ("`deck(Starter, Brute)`, rated", (HERE / "battles" / "deck", "Starter", "Brute", "--players", "rated"))
    )
    for title, words in battles:
        [ours] = best(partial(odds, *words), within=0)
        row(title, f"{ours.states:,}", seconds(ours), f"{ours.megabytes:.0f} MB")
