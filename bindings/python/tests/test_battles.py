"""Players who choose, and the live battle."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from tiltyard import InputError, Pack

ROOT = Path(__file__).parents[3]
PIG = str(ROOT / "bench/battles/pig.tilt")


@pytest.fixture(scope="module")
def monsters():
    return Pack.load(ROOT / "examples/monsters")


def test_players_are_named_as_on_the_command_line(command):
    pig = Pack.load(PIG)
    odds = pig.odds(20, players="random")
    assert odds.edge == pytest.approx(0.149556409313, abs=1e-11)
    assert odds.to_dict() == command("odds", PIG, "20", "--players", "random")
    played = pig.play(20, seed=3, players=("search:50", "random"))
    assert played.to_dict() == command("play", PIG, "20", "--seed", "3", "--players", "search:50,random")
    assert pig.play(20, seed=3, choices=played.choices).events == played.events
    with pytest.raises(InputError, match="did you mean `random`"):
        pig.odds(20, players="randm")


def test_a_stand_in_is_named():
    rules = 'battle b() { return if uniform(0, 9) < choose(first, "n", 1..3) { win } else { loss } }'
    odds = Pack.from_files({"b.tilt": rules}).odds(simulate=20)
    assert odds.players == ["search:300", "search:300"]
    assert "stands in for `best`" in odds.stand_in and "as a stand-in" in repr(odds)


def test_best_play_is_solved_and_its_choices_are_surveyed(command):
    folder = str(ROOT / "examples/pig")
    pig = Pack.load(folder)
    assert pig.odds(20).edge == pytest.approx(0.231117099610, abs=1e-11)
    survey = pig.choices(40, side="first", picture="banked[first],points", at={"banked[second]": 0})
    flags = ["--side", "first", "--picture", "banked[first],points", "--at", "banked[second]=0"]
    printed = command("choices", folder, "40", *flags)
    assert [survey.skill, survey.options, survey.pictures] == [printed[it] for it in ("skill", "options", "pictures")]
    assert [row["option"] for row in survey] == ["again", "hold"] and "any will do" not in survey.to_svg()
    mistake = survey.mistakes[0]
    battle = pig.start(40, **mistake["start"])
    worths = {row["option"]: row["worth"] for row in battle.advice()}
    assert worths[mistake["better"]] - worths[mistake["rated"]] == pytest.approx(mistake["loss"]["mean"])


def test_a_search_gives_the_same_on_a_cluster():
    pig = Pack.load(PIG)
    with ThreadPoolExecutor(2) as executor:
        shared = pig.odds(10, players="search:4", simulate=20_000, executor=executor)
    assert shared == pig.odds(10, players="search:4", simulate=20_000)


def test_a_battle_is_played_choice_by_choice(monsters):
    battle = monsters.start("Cindercub", "Brookfin", seed=7)
    assert battle.waiting.name == "move" and battle.waiting.side == "first" and battle.outcome is None
    assert battle.state["a"]["name"] == "Cindercub"
    events = battle.events
    while battle.waiting:
        assert all(isinstance(option, str) for option in battle.waiting.options)
        events += battle.choose(battle.suggest("rated"))
    whole = monsters.play("Cindercub", "Brookfin", seed=7, players="rated")
    assert (battle.outcome, events, battle.choices) == (whole.outcome, whole.events, whole.choices)
    assert battle.state["b" if battle.outcome == "win" else "a"]["hp"] == 0
    hit = next(event for event in events if event["kind"] == "hit")
    assert hit["values"].keys() == {"user", "move", "amount", "target"}


def test_a_wrong_option_changes_nothing(monsters):
    battle = monsters.start("Cindercub", "Brookfin", seed=7)
    saved = battle.save()
    for wrong in ["Splashdown", 0, None, ["Cinder"]]:
        with pytest.raises(InputError):
            battle.choose(wrong)
    assert battle.save() == saved


def test_it_is_copied_taken_back_saved_and_pickled(monsters):
    battle = monsters.start("Cindercub", "Brookfin", seed=7)
    with pytest.raises(InputError, match="nothing to take back"):
        battle.undo()
    battle.choose(battle.waiting.options[0])
    others = [battle.copy(), copy.deepcopy(battle), monsters.resume(battle.save()), pickle.loads(pickle.dumps(battle))]
    state, option = battle.state, battle.waiting.options[1]
    events = battle.choose(option)
    assert [(other.state, other.choose(option)) for other in others] == [(state, events)] * 4
    battle.undo()
    assert battle.state == state
    with pytest.raises(InputError, match="other rules"):
        monsters.with_settings({"Cindercub.hp": 70}).resume(battle.save())


def test_advice_and_odds_come_from_where_it_stands():
    battle = Pack.load(PIG).start(7, dice=[6])
    assert battle.waiting.options == ["again", "hold"]
    again, hold = battle.advice("random", simulate=20_000)
    assert again["option"] == "again" and again["worth"] > hold["worth"] + 0.2
    assert battle.odds("search:50,random", simulate=200).win > 5 / 6


def test_the_host_rolls_and_its_exception_leaves_the_battle_as_it_was():
    faces = iter([3, 4])
    battle = Pack.load(PIG).start(20, dice=lambda low, high: next(faces))
    battle.choose("again")
    with pytest.raises(StopIteration):
        battle.choose("again")
    assert battle.state["points"] == 7
    loaded = Pack.load(PIG).resume(battle.save(), dice=random.Random(1))
    loaded.choose("hold")
    assert loaded.choices == ["again", "hold"]
