"""Formulas and `none`, as Python sees them."""

import pickle

import pytest
import tiltyard

RULES = """
record Skill { name: text, damage: fn(atk: int) -> int, reach: int? = 1 }
table skills: Skill from "skills.json"
fn same(skill: Skill) -> Skill { return skill }
battle cast(skill: Skill, atk: int in 1..9) { return if skill.damage(atk) > 1d10 { win } else { loss } }
"""


@pytest.fixture
def skills(tmp_path):
    (tmp_path / "rules.tilt").write_text(RULES)
    (tmp_path / "skills.json").write_text('[{"name": "Fire", "damage": "atk * 2", "reach": "none"}]')
    return tiltyard.Pack.load(tmp_path)


def test_a_formula_is_its_text_and_none_is_none(skills):
    fire = skills.function("same")("Fire")
    assert fire == {"name": "Fire", "damage": "atk * 2", "reach": None}
    assert skills.function("same")(fire) == fire


def test_a_formula_can_be_given_set_and_pickled(skills):
    assert skills.odds({"name": "Own", "damage": "atk + 4"}, 2).win == pytest.approx(0.5)
    changed = pickle.loads(pickle.dumps(skills.with_settings({"Fire.damage[0]": 4, "Fire.reach": None})))
    assert changed.odds("Fire", 2).win == pytest.approx(0.7)
    with pytest.raises(tiltyard.Error, match=r"must be in 1\.\.9"):
        skills.odds("Fire", 10)
