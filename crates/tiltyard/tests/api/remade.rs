//! Derived fields follow a `remade` and a setting, and a `with` never leaves one behind unasked.

use tiltyard::{Dice, Pack, PlayOptions};

use crate::pack;

const UNITS: &str = r#"
record Unit { name: text, level: int, hp: int = 10 * level, guard: int = hp // 2, speed: int = 4 }
table units: Unit = [Unit(name: "Imp", level: 3), Unit(name: "Boss", level: 3, hp: 99), Unit(name: "Twin", level: 3, hp: 30)]
param hero = Unit(name: "Ann", level: 1)
param a = 1
param b = 1
fn stats(unit: Unit) -> [int; 3] { return [unit.level, unit.hp, unit.guard] }
fn plain_copy(unit: Unit) -> Unit { return unit.with(level: 5) }
fn promoted(unit: Unit) -> Unit { return unit.remade(level: unit.level + 2) }
"#;

#[track_caller]
fn assert_is(pack: &Pack, expression: &str, known: &str) {
    let options = PlayOptions::new(Dice::Seeded { seed: 1, number: 0 });
    let played = pack.expression(expression).and_then(|call| call.play(&options));
    assert_eq!(played.unwrap_or_else(|error| panic!("{error}")).value.unwrap().to_string(), known, "{expression}");
}

#[test]
fn remade_gives_what_a_setting_gives() {
    let units = pack(UNITS);
    for (row, known) in
        [("Imp", "[5, 50, 25]"), ("Boss", "[5, 99, 49]"), ("Twin", "[5, 30, 15]"), ("hero", "[5, 50, 25]")]
    {
        assert_is(&units, &format!("stats({row}.remade(level: 5))"), known);
        assert_is(&units.with_settings(&[format!("{row}.level=5")]).unwrap(), &format!("stats({row})"), known);
    }
    assert_is(&units, "stats(Imp.remade(level: 5, hp: 8))", "[5, 8, 4]");
}

#[test]
fn in_the_rules_with_is_a_plain_copy_and_remade_is_not() {
    let units = pack(UNITS);
    assert_is(&units, "stats(plain_copy(Imp))", "[5, 30, 15]");
    assert_is(&units, "units.map(unit => promoted(unit).hp)", "[50, 99, 30]");
}

#[test]
fn a_with_is_refused_only_where_it_could_mean_either() {
    let units = pack(UNITS);
    for clear in ["Imp.with(speed: 9)", "Imp.with(level: 3)", "Boss.with(level: 5)", "Imp.with(hp: 8, guard: 1)"] {
        assert!(units.expression(clear).is_ok(), "{clear}");
    }
    let message = units.expression("Imp.with(level: 5)").unwrap_err().to_string();
    let offered: Vec<&str> =
        message.lines().filter_map(|line| line.split_once("write `")?.1.strip_suffix('`')).collect();
    assert_is(&units, &format!("stats({})", offered[0]), "[5, 50, 25]");
    assert_is(&units, &format!("stats({})", offered[1]), "[5, 30, 15]");
}

#[test]
fn settings_apply_in_order() {
    let set = |settings: &[&str]| pack(UNITS).with_settings(settings).unwrap();
    assert_is(&set(&["a=5", "b=a*2"]), "b", "10");
    assert_is(&set(&["b=a*2", "a=5"]), "b", "2");
    assert_is(&set(&["a=a+1", "a=a*10"]), "a", "20");
    assert_is(&set(&["Imp.level=7", "b=Imp.hp"]), "b", "70");
    assert_is(&set(&["a=2", "units[a].speed=9"]), "Twin.speed", "9");
    assert_is(&set(&["Imp.speed=9", "units.speed=2"]), "Imp.speed", "2");
    assert_is(&set(&["hero.speed=9", "hero=Imp", "hero.level=4"]), "[hero.speed, hero.hp]", "[4, 40]");
}

#[test]
fn a_setting_that_names_rows_follows_their_later_changes_as_a_cell_does() {
    let teams = "record Team { name: text, units: [Unit; ..3], hp: int = units.map(it => it.hp).sum() }
        table teams: Team = [Team(name: \"Red\", units: [Boss])]";
    let rules = pack(&format!("{UNITS}\n{teams}"));
    let hp = |pack: Pack, of: &str| {
        let later = pack.with_settings(&["Imp.level=5"]).unwrap();
        later.expression(of).unwrap().play(&PlayOptions::seeded(1)).unwrap().value.unwrap().number().unwrap()
    };
    for (setting, of, expected) in [
        ("Red.units=[Imp, units[\"Twin\"], Imp]", "Red.hp", 130.0),
        ("Red.units[0]=Imp", "Red.hp", 50.0),
        ("hero=Imp", "hero.hp", 50.0),
        ("Red.units=[Imp.with(hp: 30, guard: 15)]", "Red.hp", 30.0),
        ("a=Imp.hp", "a", 30.0),
    ] {
        assert_eq!(hp(rules.with_settings(&[setting]).unwrap(), of), expected, "{setting}");
    }
    assert_eq!(hp(rules.with_values([("hero", "Imp")]).unwrap(), "hero.hp"), 50.0);
}

#[test]
fn a_setting_s_name_may_hold_an_equals_sign() {
    let foes = pack("record Foe { name: text, hp: int }\ntable foes: Foe = [Foe(name: \"Lv=5]\", hp: 9)]");
    assert_is(&foes.with_settings(&["foes[\"Lv=5]\"].hp=3"]).unwrap(), "foes[0].hp", "3");
    assert_is(&foes.with_values([("foes[\"Lv=5]\"].hp", 4)]).unwrap(), "foes[0].hp", "4");
}
