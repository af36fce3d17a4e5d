"""Times battles of teams, decks and large tables, beside Storm and hand-written Rust."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from simulated import BATTLES
from timing import HERE, PEERS, Battle, best, mean, name, odds, peer, row, rules, sampling_error, seconds, table

BY_HAND = PEERS / "teams_by_hand"
SIMULATED: list[Battle] = [("melee", 7), ("horde", 7), ("skirmish", 40)]
FIGHTS = 100_000
ROWS = 6000
LOOKING_UP = """record Item { name: text, id: int, power: int }
table items: Item from "items.csv"
battle fight() {
  var hp = 60
  for _ in 1..10 {
    let number = roll(0, LAST)
    hp -= FOUND.power
  }
  return if hp > 0 { win } else { loss }
}
"""


def beside_storm() -> dict[str, float]:
    table("Teams, exactly", "battle", "states", "Tiltyard", "Storm", "times faster", "Tiltyard's memory", "Storm's")
    battle = ("melee", 7)
    storm = partial(peer, sys.executable, HERE / "peers" / "with_storm.py", *battle)
    ours, theirs = best(partial(odds, *rules(battle)), storm, within=1e-6)
    ratio, memory = theirs.seconds / ours.seconds, [f"{run.megabytes:.0f} MB" for run in (ours, theirs)]
    row(name(battle), f"{ours.states:,}", seconds(ours), seconds(theirs), f"{ratio:.0f}", *memory)
    return {battle[0]: ratio}


def beside_tables() -> None:
    table("Teams and a deck, exactly", "battle", "states", "Tiltyard", "memory", "a table by hand", "times as long")
    for battle in ("horde", 7), ("horde", 10):
        by_hand = partial(peer, BY_HAND, "horde-table", battle[1])
        ours, theirs = best(partial(odds, *rules(battle)), by_hand, within=1e-9)
        cost = seconds(ours), f"{ours.megabytes:.0f} MB"
        row(name(battle), f"{ours.states:,}", *cost, seconds(theirs), ours.seconds / theirs.seconds)
    [ours] = best(partial(odds, HERE / "battles" / "deck", "Starter", "Brute", "--players", "rated"), within=0)
    row("`deck(Starter, Brute)`, rated", f"{ours.states:,}", seconds(ours), f"{ours.megabytes:.0f} MB", "", "")


def beside_hand_written() -> dict[str, float]:
    table(f"{BATTLES:,} simulated battles of teams", "battle", "Tiltyard", "Rust", "times faster")
    ratios = {}
    for battle in SIMULATED:
        sides = partial(odds, *rules(battle), battles=BATTLES), partial(peer, BY_HAND, *battle, BATTLES)
        ours, theirs = best(*sides, within=sampling_error(BATTLES))
        ratios[battle[0]] = theirs.seconds / ours.seconds
        row(name(battle), seconds(ours), seconds(theirs), ratios[battle[0]])
    row("geometric mean", "", "", mean(ratios))
    return ratios


def party() -> None:
    table("The party", "battle", "1,000 fights", "each further fight")
    fight = partial(odds, HERE / "battles" / "party", "Classic", "Crypt", 8)
    few, many = best(partial(fight, battles=1000), partial(fight, battles=1000 + FIGHTS), within=sampling_error(1000))
    row("`fight(Classic, Crypt, 8)`", seconds(few), f"{(many.seconds - few.seconds) / FIGHTS * 1e6:.0f} µs")


def looking_up() -> None:
    table(f"Ten rows out of {ROWS:,} in each battle", "found by", "exact", f"{BATTLES:,} simulated")
    by_id = "items.filter(item => item.id == APART * number + 7)[0]"
    ways = [("position", "items[number]", 1), ("ids in a row", by_id, 1), ("ids 100 apart", by_id, 100)]
    for title, found, apart in ways:
        with tempfile.TemporaryDirectory() as folder:
            lines = (f"Item {number},{apart * number + 7},{1 + number * number % 11}\n" for number in range(ROWS))
            Path(folder, "items.csv").write_text("name,id,power\n" + "".join(lines))
            text = LOOKING_UP.replace("FOUND", found).replace("APART", str(apart)).replace("LAST", str(ROWS - 1))
            Path(folder, "rules.tilt").write_text(text)
            runs = best(partial(odds, folder), partial(odds, folder, battles=BATTLES), within=sampling_error(BATTLES))
        row(title, *map(seconds, runs))
