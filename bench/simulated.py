"""Times the simulator beside hand-written Rust and LuaJIT, and the interpreter beside LuaJIT's."""

from functools import partial

from timing import (
    HERE,
    PEERS,
    SMALL,
    TILTYARD,
    best,
    mean,
    name,
    odds,
    peer,
    row,
    rules,
    sampling_error,
    seconds,
    table,
)

BATTLES = 2_000_000
LUA = HERE / "peers" / "with_luajit.lua"
INTERPRET = TILTYARD.parent / "examples" / "interpret"


def beside_hand_written() -> dict[str, float]:
    table(f"{BATTLES:,} simulated battles", "battle", "Tiltyard", "Rust", "times faster", "LuaJIT", "times faster")
    rust, lua = {}, {}
    for battle in SMALL:
        ours, by_hand, in_lua = best(
            partial(odds, *rules(battle), battles=BATTLES),
            partial(peer, PEERS / "by_hand", *battle, BATTLES),
            partial(peer, "luajit", LUA, *battle, BATTLES),
            within=sampling_error(BATTLES),
        )
        rust[battle[0]], lua[battle[0]] = by_hand.seconds / ours.seconds, in_lua.seconds / ours.seconds
        row(name(battle), seconds(ours), seconds(by_hand), rust[battle[0]], seconds(in_lua), lua[battle[0]])
    row("geometric mean", "", "", mean(rust), "", mean(lua))
    return rust


def beside_vectors() -> None:
    table("The same, eight abreast in vector registers", "battle", "Tiltyard", "Rust", "times faster")
    battle = SMALL[0]
    ours, theirs = best(
        partial(odds, *rules(battle), battles=BATTLES),
        partial(peer, PEERS / "by_hand", "trade-lanes", battle[1], BATTLES),
        within=sampling_error(BATTLES),
    )
    row(name(battle), seconds(ours), seconds(theirs), theirs.seconds / ours.seconds)


def threads() -> None:
    battles = 10 * BATTLES
    table(f"{battles:,} simulated battles", "battle", "one thread", "two", "times faster")
    for battle in SMALL:
        one, two = best(*(partial(odds, *rules(battle), battles=battles, threads=n) for n in (1, 2)), within=0)
        row(name(battle), seconds(one), seconds(two), f"{one.seconds / two.seconds:.2f}")


def interpreter() -> dict[str, float]:
    battles = 100_000
    table(f"{battles:,} interpreted battles", "battle", "Tiltyard", "`luajit -joff`", "times faster")
    ratios = {}
    for battle in SMALL:
        path, size = rules(battle)
        ours, theirs = best(
            partial(peer, INTERPRET, path, battles, size),
            partial(peer, "luajit", "-joff", LUA, *battle, battles),
            within=sampling_error(battles),
        )
        ratios[battle[0]] = theirs.seconds / ours.seconds
        row(name(battle), seconds(ours), seconds(theirs), ratios[battle[0]])
    row("geometric mean", "", "", mean(ratios))
    return ratios
