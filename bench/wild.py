"""Times Wild's world: how much faster than it is played it runs, and how its cost grows with its size."""

import json

from timing import TRIES, measure, row, table

DAY = 3600
# The default world holds 310 animals.
SIZES = [("the default", 1.0, 10), ("1,000 animals", 1000 / 310, 2), ("10,000 animals", 10_000 / 310, 2)]


def worlds() -> None:
    table("Wild", "world", "alive at the end", "days", "time", "peak memory", "times faster than play")
    for name, scale, days in SIZES:
        runs = [measure("wild", "run", "--days", days, "--set", f"scale={scale}", "--json") for _ in range(TRIES)]
        out, seconds, megabytes = min(runs, key=lambda run: run[1])
        alive = sum(species["alive"][-1] for species in json.loads(out)["species"])
        row(name, f"{alive:,.0f}", days, f"{seconds:.2f} s", f"{megabytes:.0f} MB", f"{days * DAY / seconds:,.0f}")
