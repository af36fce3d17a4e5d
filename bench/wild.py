"""Times Wild's world: how much faster than it is played it runs, and how its cost grows with its size."""

import json

from lab import TRIES, measure

DAY = 3600
# The default world holds 310 animals.
SIZES = [("the default", 1.0, 10), ("1,000 animals", 1000 / 310, 2), ("10,000 animals", 10_000 / 310, 2)]

if __name__ == "__main__":
    print("\nWild, on one thread\n")
    print("| world | alive at the end | days | time | peak memory | times faster than play |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, scale, days in SIZES:
        runs = [measure("wild", "run", "--days", days, "--set", f"scale={scale}", "--json") for _ in range(TRIES)]
        out, seconds, megabytes = min(runs, key=lambda run: run[1])
        alive = sum(species["alive"][-1] for species in json.loads(out)["species"])
        times = days * DAY / seconds
        print(f"| {name} | {alive:,.0f} | {days} | {seconds:.2f} s | {megabytes:.0f} MB | {times:,.0f} |")
