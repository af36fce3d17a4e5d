"""Runs the parts of the benchmark that are named, or all of them."""

import subprocess
import sys
from collections.abc import Callable

import best
import chart
import choices
import exact
import games
import inputs
import lab
import party
import pools
import reach
import simulated
import teams
import wild
from timing import TARGET


def headline() -> None:
    ratios = {
        "Exact odds, against Storm": exact.beside_storm() | teams.beside_storm(),
        "Simulation, against hand-written Rust": simulated.beside_hand_written() | teams.beside_hand_written(),
        "The interpreter, against luajit -joff": simulated.interpreter(),
    }
    (TARGET / "performance.svg").write_text(chart.draw(ratios), encoding="utf-8")
    print("\nThe chart of these is in target/performance.svg")


PARTS: dict[str, list[Callable[[], None]]] = {
    "headline": [headline],
    "exact": [exact.beside_dice_tools, exact.beside_a_table, exact.growth],
    "pools": [pools.beside_icepool],
    "teams": [teams.beside_tables, teams.party, teams.looking_up],
    "simulated": [simulated.beside_vectors, simulated.threads],
    "games": [games.dressed, games.packs, games.starting],
    "choices": [choices.beside_scripts, choices.live, choices.strength, choices.beside_open_spiel],
    "best": [best.beside_tables, best.beside_storm, best.against_storm],
    "lab": [lab.matrix, lab.sweep],
    "party": [party.jobs, party.grid, party.executors],
    "inputs": [inputs.rows, inputs.refusals],
    "wild": [wild.worlds],
    "web": [reach.webassembly, reach.playground],
    "editor": [reach.editor],
}

if __name__ == "__main__":
    if not PARTS.keys() >= set(sys.argv[1:]):
        sys.exit(f"the parts are: {' '.join(PARTS)}")
    try:
        for part in sys.argv[1:] or PARTS:
            for step in PARTS[part]:
                step()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{' '.join(map(str, failure.cmd))} failed:\n{(failure.stderr or b'').decode()}")
