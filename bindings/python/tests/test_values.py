"""Python's values go in, and what does not fit is refused by name."""

import dataclasses
import enum
import pickle
import random

import numpy
import pandas
import pytest
from tiltyard import InputError, Pack, PackError, RulesError

RULES = """enum Side { left, right }
record Unit { name: text = "?", hp: int in 1..99, side: Side = left, aim: float = 1.0, moves: [int; ..2] = [] }
fn same(unit: Unit) -> Unit { return unit }
fn total(xs: [int]) -> int { return xs.sum() }
fn hit(var unit: Unit) { unit.hp -= 1d6 }
battle fight(unit: Unit, odds: [int]) {
  log start "{unit.name}"
  return if 6 // (1d6 - odds[0]) > unit.hp { win } else { loss }
}
"""
PACK = Pack.from_files({"rules.tilt": RULES})


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2


@dataclasses.dataclass
class Unit:
    hp: int
    side: Side
    name: str | None = None


def test_records_come_in_many_shapes():
    wanted = {"name": "?", "hp": 5, "side": "right", "aim": 1.0, "moves": []}
    row = pandas.DataFrame([{"hp": 5, "side": "right"}]).iloc[0]
    for given in {"hp": 5, "side": "right"}, Unit(5, Side.RIGHT), row, {"hp": numpy.float64(5), "side": Side.RIGHT}:
        assert PACK.function("same")(given) == wanted
    unit = PACK.function("same")({"hp": numpy.uint8(5), "aim": numpy.float32(0.1), "moves": numpy.array([1, 2])})
    assert (unit["aim"], unit["moves"]) == (0.1, [1, 2])


def test_a_list_may_have_any_length():
    assert [PACK.function("total")(range(count)) for count in (0, 3, 100)] == [0, 3, 4950]
    assert PACK.odds({"hp": 2}, [0]).win == pytest.approx(2 / 6)
    assert PACK.eval(PACK.function("total").written([1, 2])).mean == 3


def test_text_stays_text():
    name = 'a "b" {c} \\ \n \r \t é \0'
    assert PACK.play({"name": name, "hp": 1}, [0], seed=1).events[0]["text"] == name


def loop():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"hp": 100}, "`unit.hp`.*\n(.*\n)*.*1..99"),
        ({"hp": 1.5}, "`unit.hp`: expected a whole number"),
        ({"hp": True}, "`unit.hp`"),
        ({"hp": "5"}, "`unit.hp`"),
        ({"hp": 10**30}, "`unit.hp`"),
        ({"hp": 10**400}, r"\.hp`"),
        ({"hp": 1, "aim": float("nan")}, "`unit.aim`"),
        ({"hp": 1, "side": "up"}, "`unit.side`"),
        ({"hp": 1, "moves": [1, 2.5]}, r"`unit.moves\[1\]`"),
        ({"hp": 1, "moves": {1, 2}}, r"\.moves`.*`set`"),
        ({"hp": 1, "moves": loop()}, "holds itself"),
        ({"hp": 1, "amin": 1}, "no field `amin`"),
        ({}, "needs `hp`"),
    ],
)
def test_a_value_that_does_not_fit_names_its_field(fields, words):
    for ask in (
        PACK.function("same"),
        lambda unit: PACK.odds(unit, [0]),
        lambda unit: PACK.matrix("_", [0], rows=[unit]),
    ):
        with pytest.raises(InputError, match=words.replace("`unit", r"`(unit|rows\[0\])")):
            ask(fields)


@pytest.mark.parametrize("keyword", [{"seed": -1}, {"seed": "7"}, {"simulate": 0}, {"threads": 10**6}])
def test_a_keyword_that_does_not_fit_is_named(duel, keyword):
    with pytest.raises(InputError, match=f"`{next(iter(keyword))}` must be"):
        duel.odds("Warrior", "Wizard", **keyword)


def test_a_setting_that_does_not_fit_is_named(duel):
    for value in 1.5, -3, [1]:
        with pytest.raises(InputError, match="Warrior.atk"):
            duel.with_settings({"Warrior.atk": value})


def test_the_host_s_dice_play_and_a_var_argument_comes_back():
    hit = PACK.function("hit")
    assert hit.play({"hp": 9}, dice=lambda low, high: high).changed["unit"]["hp"] == 3
    assert hit.play({"hp": 9}, dice=[2]).changed["unit"]["hp"] == 7
    assert 3 <= hit.play({"hp": 9}, dice=random.randint).changed["unit"]["hp"] <= 8
    with pytest.raises(InputError, match="gave 0 for a roll from 1 to 6"):
        hit.play({"hp": 9}, dice=lambda low, high: 0)
    with pytest.raises(ZeroDivisionError):
        hit.play({"hp": 9}, dice=lambda low, high: 1 // 0)


def test_an_error_carries_the_marked_source_and_the_way_to_meet_it_again():
    with pytest.raises(PackError, match=r"(?s)fn f\(\) -> int \{ return nope \}.*\^\^\^\^") as caught:
        Pack.from_files({"a.tilt": "\nfn f() -> int { return nope }"})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == ("a.tilt", 2, 24) and "`nope`" in error.title

    with pytest.raises(RulesError) as solving:
        PACK.odds({"hp": 1}, [4])
    assert solving.value.reproduction == {"dice": [4]}
    with pytest.raises(RulesError) as playing:
        PACK.play({"hp": 1}, [4], **solving.value.reproduction)
    assert [event["kind"] for event in playing.value.events] == ["start"]


def test_a_pack_s_warnings_are_warnings():
    with pytest.warns(UserWarning, match="colour"):
        Pack.from_files({"a.tilt": 'record U { hp: int }\ntable us: U from "u.csv"', "u.csv": "hp,colour\n1,red"})


def test_a_dict_stays_as_it_is_while_the_row_of_its_name_is_varied(duel):
    old = duel.tables["fighters"][3]
    swept = duel.sweep("Rogue", old, vary={"Rogue.hp": [30, 90]})
    assert [point["win"] for point in swept] == [duel.odds(old | {"hp": hp}, old).win for hp in (30, 90)]


def test_a_frame_s_blanks_take_their_defaults_and_its_twins_are_told_apart(duel):
    frame = pandas.DataFrame([{"name": "Ogre", "hp": 200, "atk": 40}, {"name": "Ogre", "hp": 50}]).set_index("name")
    matrix = duel.matrix(rows=frame, columns="Wizard")
    assert matrix.names == ["Ogre", "Ogre (2)"] and matrix.win[1] == [0]


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda duel: duel.matrix(rows=[]), "`rows` is empty"),
        (lambda duel: duel.tune(vary={"Rogue.hp": (5, 30)}), '"5..30"'),
        (lambda duel: duel.matrix(metric=len), "`metric` must be Tilt"),
        (lambda duel: duel.matrix(executor=4), "`executor` must be"),
        (lambda duel: duel.play("Rogue", "Rogue", dice=random.randrange), "never give `high`"),
        (lambda duel: duel.play("Rogue", "Rogue", dice=numpy.random.randint), "never give `high`"),
        (lambda duel: duel.play("Rogue", "Rogue", dice=random.uniform), "must give a whole number"),
    ],
)
def test_a_likely_slip_is_refused(duel, ask, words):
    with pytest.raises(InputError, match=words):
        ask(duel)
