"""Each result is the command's, and goes into pandas and a notebook."""

import pickle
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
from tiltyard import InputError, Pack

ROOT = Path(__file__).parents[3]
CLOSE = 'claim "it is close" { expect odds(duel(Archer, Rogue)).win in 30%..60% }'


def test_the_duel_has_its_known_odds(duel):
    odds = duel.odds("Warrior", "Wizard")
    assert odds.method == "exact" and odds.loss == pytest.approx(0.999392084169, abs=1e-11)


def test_each_result_is_what_the_command_prints(duel, command):
    pair = ["Archer", "Rogue"]
    for result, words in [
        (duel.play(*pair, seed=7), ["play", "duel", *pair, "--seed", "7"]),
        (duel.play(*pair, seed=7, until="draw"), ["play", "duel", *pair, "--seed", "7", "--until", "draw"]),
        (duel.odds(*pair, detail="rounds"), ["odds", "duel", *pair, "--detail", "rounds"]),
        (duel.odds(*pair, simulate=1e5, seed=3), ["odds", "duel", *pair, "--simulate", "100000", "--seed", "3"]),
        (duel.eval("2d6 + Rogue.atk"), ["eval", "duel", "2d6 + Rogue.atk"]),
        (duel.matrix(), ["matrix", "duel"]),
        (duel.matrix("Rogue", columns=pair), ["matrix", "duel", "Rogue", "--columns", "Archer,Rogue"]),
        (duel.sweep(*pair, vary={"Rogue.hp": range(50, 91, 5)}), ["sweep", "duel", *pair, "--vary=Rogue.hp=50..90:5"]),
        (duel.sweep(*pair, vary={"Rogue.hp": [50.0, 70]}), ["sweep", "duel", *pair, "--vary=Rogue.hp=50,70"]),
        (duel.tune(vary="Rogue.hp=50..90"), ["tune", "duel", "--vary", "Rogue.hp=50..90"]),
    ]:
        assert result.to_dict() == command(*words), words
        assert pickle.loads(pickle.dumps(result)) == result
    assert duel.check().claims == command("check", "duel")["claims"]


def test_results_are_tables(duel):
    sweep = pandas.DataFrame(duel.sweep("Warrior", "Wizard", vary={"Warrior.atk": range(10, 41)}))
    assert sweep.set_index("Warrior.atk").win[27] == pytest.approx(0.627953, abs=1e-6)
    matrix = duel.matrix()
    assert matrix.to_pandas("loss").loc["Warrior", "Wizard"] == pytest.approx(0.999392, abs=1e-6)
    assert pandas.DataFrame(matrix).pivot(index="row", columns="column", values="win").shape == (6, 6)
    assert pandas.DataFrame(duel.eval("1d4")).probability.tolist() == [0.25] * 4
    assert duel.odds("Archer", "Rogue").to_pandas().probability.sum() == pytest.approx(1)
    assert pandas.DataFrame(duel.check()).verdict.tolist() == ["holds"]
    events = duel.play("Warrior", "Wizard", seed=7).to_pandas()
    assert set(events.query("kind == 'hit' and `attacker.name` == 'Wizard'").damage) == {30}


def test_charts_show_in_a_notebook_and_names_stay_text(duel):
    rows = [{"name": '<b>&"A", B', "hp": 50, "atk": 40}, "Rogue"]
    matrix = duel.matrix(rows=rows, columns=rows)
    assert matrix.names == ['<b>&"A", B', "Rogue"]
    for result in matrix, duel.odds(*rows), duel.eval("3d6"), duel.sweep(*rows, vary="Rogue.hp"):
        picture = ElementTree.fromstring(pickle.loads(pickle.dumps(result))._repr_svg_())
        assert picture.tag.endswith("svg") and not any(part.tag.endswith("}b") for part in picture.iter())


def test_the_tuner_gives_a_pack_and_writes_when_asked(tmp_path):
    shutil.copytree(ROOT / "packs/duel", tmp_path / "game")
    (tmp_path / "game/close.tilt").write_text(CLOSE)
    pack = Pack.load(tmp_path / "game")
    tuned = pack.tune(vary={"Rogue.hp": range(50, 120)})
    assert not pack.check() and "fails: it is close" in repr(pack.check())
    assert tuned and tuned.pack.check() and not Pack.load(tmp_path / "game").check()
    assert pack.tune(vary={"Rogue.hp": range(50, 120)}, write=True).changes == tuned.changes
    assert Pack.load(tmp_path / "game").check()
    with pytest.raises(InputError, match="nowhere to write"):
        Pack.load("duel").tune(vary="Rogue.hp", write=True)


def test_a_pack_pickles_with_its_settings(duel):
    changed = duel.with_settings({"Warrior.atk": 27, "rules": "stated"})
    assert pickle.loads(pickle.dumps(changed)).odds("Warrior", "Wizard").win == pytest.approx(0.627953, abs=1e-6)
    assert pickle.loads(pickle.dumps(changed.function("damage")))("Warrior", "Wizard") == 27


@pytest.mark.parametrize("version", [1, 2])
def test_a_pack_that_was_pickled_in_any_version_opens(version):
    pack = pickle.loads((Path(__file__).parent / f"pack-v{version}.pickle").read_bytes())
    assert pack.eval("bonus + Imp.hp").mean == 10
    assert pickle.loads(pickle.dumps(pack)).eval("bonus + Imp.hp").mean == 10


def test_a_message_names_keywords_and_no_flags(duel):
    for ask, words in [
        (lambda: duel.sweep("Warrior", "Wizard", vary=[]), '`vary="Warrior.atk=10..40"`'),
        (lambda: duel.matrix("Warrior", "Wizard", rows="Rogue"), "`rows` has no seat"),
        (lambda: duel.with_settings({"Warior.atk": "3"}), "with_settings:1:1"),
    ]:
        with pytest.raises(InputError) as caught:
            ask()
        assert words in str(caught.value) and "--" not in str(caught.value)


def test_the_guide_s_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    guide, names = (ROOT / "docs/embedding.md").read_text(), {"__name__": "guide"}
    for block in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(block, names)
    assert names["duel"].battles[0]["name"] == "duel"
