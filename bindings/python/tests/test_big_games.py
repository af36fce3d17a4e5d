"""The best build, what each row is worth, level curves and targets, alone and on an executor."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from tiltyard import InputError, Pack

RULES = """
record Charm { name: text, luck: int, cost: int }
table charms: Charm = [
  Charm(name: "Ring", luck: 5, cost: 1), Charm(name: "Hex", luck: -9, cost: 0), Charm(name: "Crown", luck: 30, cost: 9),
]
record Foe { name: text, might: int }
table foes: Foe = [Foe(name: "Rat", might: 0), Foe(name: "Orc", might: 22)]
param bonus = 0.0
battle fight(worn: [Charm], foe: Foe, level: int) {
  let luck = 40 + 5 * level + worn.map(c => c.luck).sum() - foe.might
  return if chance(clamp(luck / 100 + bonus, 0, 1)) { win } else { loss }
}
"""
pack = Pack.from_files({"rules.tilt": RULES})


def test_the_best_keeps_to_a_budget():
    best = pack.best("Orc", 1, vary="worn=combinations(charms, 2)", where="worn.map(c => c.cost).sum() < 10", top=1)
    assert best.top[0]["at"] == [["Hex", "Crown"]]
    assert next(iter(best))["win"] == pytest.approx(0.44)
    assert "It solved each of the 2 candidates" in repr(best)
    assert pickle.loads(pickle.dumps(best)) == best
    listed = pack.best({"name": "Imp", "might": 5}, 1, vary={"worn": [["Ring"], ["Ring", "Hex"]]}, lowest=True)
    assert [it["worn"] for it in listed] == [["Ring", "Hex"], ["Ring"]]


def test_rows_and_stats_are_weighed():
    ranking = pack.weights(["Ring", "Hex", "Crown"], "Orc", 1, without="charms")
    assert [(it["name"], it["mark"]) for it in ranking] == [("Crown", "dominant"), ("Ring", None), ("Hex", "trap")]
    assert [it["worth"] for it in ranking] == pytest.approx([0.3, 0.05, -0.09])
    stats = pack.weights(["Ring"], "Orc", 1, stats="Orc.might", steps={"Orc.might": 2})
    assert next(iter(stats))["up"] == pytest.approx(-0.02)
    with pytest.raises(InputError, match="one of `without` and `adding`"):
        pack.weights(["Ring"], "Orc", 1, without="charms", stats="bonus")


def test_a_curve_has_a_line_for_each_row():
    curve = pack.sweep(["Ring"], vary={"level": range(1, 10)}, by="foes")
    assert [(it["when"], it["from"], it["to"]) for it in curve.break_even] == [("Orc", 5, 6)]
    assert list(curve)[-1]["foe"] == "Orc"


def test_a_target_needs_no_claim():
    tuned = pack.tune(["Ring"], "Orc", 1, vary="bonus=0..1", target={"win": "70%"})
    assert tuned and tuned.targets[0]["value"] == pytest.approx(0.7, abs=2e-4)


def test_two_processes_give_what_one_does():
    jobs = [
        lambda **how: pack.best(["Ring"], "Orc", vary=["level=1..9", "Ring.luck=1..9"], top=3, **how),
        lambda **how: pack.weights(["Ring"], "Orc", 1, adding="charms", **how),
        lambda **how: pack.sweep(["Ring"], vary="level=1..9", by="foes", **how),
        lambda **how: pack.tune(["Ring"], "Orc", 1, vary="bonus=0..1", target="win>=70%", **how),
    ]
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        for job in jobs:
            assert job(simulate=2000, executor=executor) == job(simulate=2000)
