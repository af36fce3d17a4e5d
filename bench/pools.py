"""Times dice pools beside Icepool."""

import json
import sys
from functools import partial

from timing import HERE, Run, best, measure, peer, row, seconds, table

QUESTIONS = ["successes", "keep", "best_score", "two_aces", "roll_and_keep", "cancel"]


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
