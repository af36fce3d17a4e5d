"""Times rules as designers write them: the four battles dressed up, the built-in packs and the examples."""

import subprocess
import time
from functools import partial

from simulated import BATTLES, INTERPRET
from timing import HERE, LARGE, SMALL, TILTYARD, Run, best, name, odds, peer, row, rules, sampling_error, seconds, table

# For each, its pack, whether it can be solved, and the rest of the command.
EXAMPLES = HERE.parent / "examples"
TRAINER, ENEMY = "Trainer(element: fire, power: 1000)", "Enemy(element: water, power: 1600)"
GAMES: list[tuple[str, bool, list[str]]] = [
    ("duel", True, ["Archer", "Rogue"]),
    ("bunicorn", True, [TRAINER, "Kindle", ENEMY]),
    ("etheremon", True, ["Tide", "Storm"]),
    ("wild", True, ["Lion", "Leopard"]),
    ("monsters", True, ["Cindercub", "Brookfin"]),
    ("autobattler", False, ["Vanguard", "Coven"]),
    ("deckbuilder", True, ["Starter", "Cultist"]),
    ("tabletop", True, ["Autocannon", "Troopers"]),
    ("loot", True, ["Sunblade", "100"]),
]


def dressed() -> None:
    title = "With records, helper functions and two tracks"
    table(title, "battle", "exact", "times the plain", "battle", f"{BATTLES:,} simulated", "times the plain")
    for sizes in zip(LARGE, SMALL, strict=True):
        cells: list[object] = []
        for battle, battles in zip(sizes, (0, BATTLES), strict=True):
            sides = (partial(odds, *rules(battle, folder), battles=battles) for folder in (".", "dressed"))
            plain, ours = best(*sides, within=sampling_error(battles) if battles else 1e-9)
            cells += [name(battle), seconds(ours), ours.seconds / plain.seconds]
        row(*cells)


def packs() -> None:
    battles = 200_000
    headings = ["states", "exact", f"{battles:,} simulated", "interpreted", "times faster"]
    table("The built-in packs and the examples", "pack", "battle", *headings)
    for pack, is_solvable, words in GAMES:
        folder = EXAMPLES / pack if (EXAMPLES / pack).exists() else HERE.parent / "packs" / pack
        ours = partial(odds, folder, *words, "--players", "rated")
        sides = [partial(ours, battles=battles), partial(peer, INTERPRET, folder, battles, *words)]
        sides += [ours] * is_solvable
        simulated, interpreted, *exact = best(*sides, within=sampling_error(battles))
        solved = [f"{exact[0].states:,}", seconds(exact[0])] if exact else ["too many", ""]
        battle = ", ".join(word for word in words if "(" not in word)
        row(pack, battle, *solved, seconds(simulated), seconds(interpreted), interpreted.seconds / simulated.seconds)


def starting() -> None:
    def started(*words: str) -> Run:
        began = time.perf_counter()
        subprocess.run([TILTYARD, *words], check=True, stdout=subprocess.DEVNULL)
        return Run(0, time.perf_counter() - began)

    table("Starting up", "`--version`", "`odds duel Warrior Wizard`", "times as long")
    bare, duel = best(partial(started, "--version"), partial(started, "odds", "duel", "Warrior", "Wizard"), within=0)
    row(seconds(bare), seconds(duel), duel.seconds / bare.seconds)
