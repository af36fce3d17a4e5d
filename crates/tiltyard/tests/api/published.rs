//! Other people's data files, as they are published.

use serde_json::{Value as Json, json};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard::tools::model::Value;

use crate::sheets::read;
use crate::{value_of, with_sheet};

fn rules(fields: &str, file: &str, more: &str) -> String {
    format!(
        "record Row {{ {fields} }}\ntable it: Row from \"{file}\" {more}\nbattle b() {{ log all \"{{it.map(r => r)}}\"\n return win }}"
    )
}

fn file_for(text: &str) -> &'static str {
    if text.starts_with(['[', '{']) { "r.json" } else { "r.csv" }
}

/// Each row as a list of its values. It gives no warning, and reads the same once it is stored.
#[track_caller]
fn rows(fields: &str, text: &str) -> Json {
    let (file, rules) = (file_for(text), rules(fields, file_for(text), "ignore others"));
    let pack = with_sheet(&rules, file, text).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(pack.warnings(false), None);
    let stored = tiltyard::tools::stored::StoredPack::of(&pack).unwrap().open(&[]).unwrap();
    assert_eq!(value_of(&stored, "it"), value_of(&pack, "it"));
    crate::assert_replays(&pack.battle(None, &[""; 0]).unwrap());
    let values = |row: &Json| row.as_object().unwrap().values().cloned().collect::<Json>();
    value_of(&pack, "it").as_array().unwrap().iter().map(values).collect()
}

#[test]
fn headings_match_without_their_punctuation_and_may_hold_the_percent_sign() {
    let fields = "name: text, sp_atk: int, weight_kg: float, crit: float";
    let sheet = "#,Name,Sp. Atk,Weight (kg),Crit %\n1,Imp,65,6.9,15\n2,Newt,50,9,0.5\n3,Bat,1,1,7%";
    assert_eq!(rows(fields, sheet), json!([["Imp", 65, 6.9, 0.15], ["Newt", 50, 9.0, 0.005], ["Bat", 1, 1.0, 0.07]]));
    assert_eq!(rows("crit: int, at_50_hp: float", "Crit (%),At 50% HP\n15,2"), json!([[15, 2.0]]));
    assert_eq!(rows("atk: int, hp: int", "Atk+,Atk,hp\n9,3,1"), json!([[3, 1]]));
}

#[test]
fn a_field_names_its_column_by_heading_or_by_letter() {
    let named = "name: text from \"Unit Name\", id: int from \"#\" in 1..9";
    assert_eq!(rows(named, "#,unit name\n1,Imp\n2,Newt"), json!([["Imp", 1], ["Newt", 2]]));
    let lettered = "name: text from \"A\", hp: float from \"C\"";
    for sheet in [
        "Imp,x,1.5\nNewt,y,4",
        "Imp;x;1,5\nNewt;y;4",
        "Name,,HP\nImp,x,1.5\n# a remark\nNewt,y,4",
        "C,A\n1.5,Imp\n4,Newt",
    ] {
        assert_eq!(rows(lettered, sheet), json!([["Imp", 1.5], ["Newt", 4.0]]), "{sheet}");
    }
    assert_eq!(rows("name: text from \"A\", hp: int = 1", ",hp\nImp,3"), json!([["Imp", 3]]));
    assert_eq!(rows("name: text from \"A\"", "Imp;3\nNewt;4"), json!([["Imp"], ["Newt"]]));
    assert_eq!(rows("name: text from \"A\", crit: float from \"B\"", "Name,Crit %\nImp,15"), json!([["Imp", 0.15]]));
}

#[test]
fn cells_are_read_as_rule_books_print_them() {
    let fields =
        "name: text, save: int, rating: float, invulnerable: int = 7, bonus: int, note: text, wards: [int; ..2]";
    let sheet = "name,save,rating,invulnerable,bonus,note,wards
Guard,4+,1/8,-,+2,-,\"4+, 6+\"\nKnight,2+,1 1/2,5+,-1,N/A,—\nScout,5+,½,n/a,0,x,";
    let wanted = json!([
        ["Guard", 4, 0.125, 7, 2, "-", [4, 6]],
        ["Knight", 2, 1.5, 5, -1, "N/A", []],
        ["Scout", 5, 0.5, 7, 0, "x", []]
    ]);
    assert_eq!(rows(fields, sheet), wanted);
    for sheet in ["a,b\n1,-\n2,", r#"[{"a": 1, "b": null}, {"a": 2}]"#] {
        assert_eq!(rows("a: int, b: int? = 5", sheet), json!([[1, null], [2, 5]]));
    }
    assert_eq!(rows("f: fn() -> int", "f\n\"roll(1,100)\""), json!([["roll(1,100)"]]));
}

#[test]
fn json_is_a_sheet_of_objects() {
    let fields = "name: text, hp: int from \"hit_points\", fly: int from \"speed.fly\" = 0, tags: [text; ..4],
        cr: float? from \"challenge\", mat: int from \"params[1]\", note: text = \"no note\", grid: [[int; ..2]; ..2] = []";
    let list = r#"[null,
        {"name": "Bat", "hitPoints": 12, "speed": {"fly": 30}, "tags": ["a, b", ""], "challenge": "1/8", "params": [1, 2], "note": ""},
        {"name": "Slime", "hit_points": 2e1, "speed": null, "tags": [], "challenge": null, "params": [3, 4.0], "grid": [[1], [2, 3]]}]"#;
    let wanted = json!([
        ["Bat", 12, 30, ["a, b", ""], 0.125, 2, "", []],
        ["Slime", 20, 0, [], null, 4, "no note", [[1], [2, 3]]]
    ]);
    assert_eq!(rows(fields, list), wanted);
    assert_eq!(rows(fields, &format!("{{\"count\": 2, \"other\": [], \"It\": {list}}}")), wanted);
    let formula = r#"[{"damage": {"formula": "a \u002b 1"}}]"#;
    assert_eq!(rows("f: fn(a: int) -> int from \"damage.formula\"", formula), json!([["a + 1"]]));
}

#[test]
fn what_could_be_read_in_two_ways_is_refused_with_its_cause_and_its_place() {
    for (fields, sheet, why, place) in [
        ("crit: float", "Crit %\n0.15\n0.2", "could be 0.15% or 15%", "row 2, column A"),
        ("crit: float", "Crit %,Crit (%)\n1,2", "both `Crit %` and `Crit (%)`", "row 1, column B"),
        ("crit: float", "Crit %\n15\n1/8", "could be 0.125% or 12.5%", "row 3, column A"),
        ("crit: float", "crit\n15%\n20%\n15+", "has no %", "row 4, column A"),
        ("f: fn(a: int) -> float", "f\n15%\na * 2%\n15", "has no %", "row 4, column A"),
        ("f: fn(a: int) -> int", "f\n\"min(a, 1,000)\"", "`1,000` could be one number, or two", "row 2, column A"),
        ("f: fn(a: int) -> float, n: int", "f;n\nmax(a * 1,5, 2);1", "`1,5` could be one", "row 2, column A"),
        ("f: fn(a: int) -> float, n: int", "f;n\na * 1.200;1", "thousands or a fraction", "row 2, column A"),
        ("hp: int", "hp\n4/2", "make the field a `float`", "row 2, column A"),
        ("cr: float", "cr\n01/08", "has become a date", "row 2, column A"),
        ("cr: float", "cr\n1/0", "must be a float", "row 2, column A"),
        ("name: text, hp: int", "name,hp\nImp,-", "is blank", "row 2, column B"),
        ("name: text from \"A\", hp: int from \"B\"", "Unit,Health\nImp,3", "a row of headings", "row 1"),
        ("name: text from \"A\", hp: int from \"B\"", "Imp,3\nOgre,1,200\nOrc,5", "has 3 cells", "row 2"),
        ("name: text, attacks: int from \"A\"", "name,M\nImp,3", "no column `A`", "row 1"),
        ("f: fn(a: int) -> int", "f\n2026-01-02", "could be a date", "row 2, column A"),
        ("f: fn(a: int) -> float, n: int", "f;n\n1.200;1", "thousands or a fraction", "row 2, column A"),
        ("hit: fn(a: int) -> float", "Hit %\na / 2", "15 or 0.15", "row 2, column A"),
        ("hp: int", "[{\"hp\": 1}, null, {\"hp\": 1.5}]", "round it", "object 2, at `hp`"),
        ("hp: int", "[{\"hp\": 1, \"hp\": 2}]", "two named `hp`", "object 1"),
        ("hp: int", "[{\"hp\": 1}, {}]", "there is no `hp` here", "object 2"),
        ("hp: int", "[{\"hp\": {\"max\": 1}}]", "cannot hold an object", "object 1, at `hp`"),
        ("hp: int", "[{\"hp\": 1}, 7]", "not an object", "object 2"),
        ("hp: int", "[{\"hp\": 1},\n]", "not well-formed JSON", "r.json:2:1"),
        ("hp: int", "{\"a\": [], \"b\": []}", "as in `sheet \"a\"`", "a.tilt:2"),
        ("fly: int from \"speed.fly\" = 0", "[{\"speed\": 30}]", "has no parts", "object 1, at `speed`"),
        ("fly: int from \"speed.fyl\" = 0", "[{\"speed\": {\"fly\": 3}}]", "did you mean `speed.fyl`?", "object 1"),
        ("hps: [int; ..3]", "[{\"hps\": [1, null, 3]}]", "there is no `hps` here", "object 1, at `hps`"),
    ] {
        let error = read(&rules(fields, file_for(sheet), ""), file_for(sheet), sheet.as_bytes()).unwrap_err();
        assert!(error.contains(why) && error.contains(place), "{sheet}\n{error}");
    }
}

#[test]
fn unused_columns_are_one_line_unless_a_field_fell_back_on_its_default() {
    let sheet = format!("name,hp{}\nImp,3", (0..140).map(|at| format!(",extra {at}")).collect::<String>());
    let warnings = |fields, more| read(&rules(fields, "r.csv", more), "r.csv", sheet.as_bytes()).unwrap().1;
    let plain = warnings("name: text, hp: int", "");
    assert!(plain.contains("`extra 4` and 135 more of r.csv") && plain.lines().count() == 1, "{plain}");
    assert_eq!(warnings("name: text, hp: int", "ignore others"), "");
    let fallen = "name: text, hp: int, dodge: int = 0";
    assert!(warnings(fallen, "ignore others").contains("no column for `dodge`, so every row gets the default"));
    assert_eq!(warnings(fallen, "ignore others without dodge"), "");
    let slip = read(&rules("dodge: int = 0", "r.json", "ignore others"), "r.json", br#"[{"dodge": 1}, {"dodeg": 2}]"#);
    assert!(slip.unwrap().1.contains("did you mean `dodge`?"));
}

#[test]
fn a_new_number_is_written_in_the_notation_of_its_cell_and_nothing_else_changes() {
    let formula = "f: fn(a: int) -> float";
    for (fields, sheet, name, new, wanted) in [
        ("n: int", "n\n4+", "it[0].n", Value::Int(3), Some("n\n3+")),
        ("n: int", "n\n+2", "it[0].n", Value::Int(5), Some("n\n+5")),
        ("n: int = 7, m: int", "n,m\n-,1\n5+,1", "it[0].n", Value::Int(6), Some("n,m\n6+,1\n5+,1")),
        ("n: float", "n\n1/8", "it[0].n", Value::Float(0.25), Some("n\n1/4")),
        ("n: float", "N %\n15", "it[0].n", Value::Float(0.175), Some("N %\n17.5")),
        ("n: float", "N %\n15", "it[0].n", Value::Float(0.005), Some("N %\n0.5%")),
        ("n: int?, m: int", "n,m\n2,1", "it[0].n", Value::Int(3), Some("n,m\n3,1")),
        (
            formula,
            "f\n\"2d2 + max(a * 2,  2)\"",
            "it[0].f[1]",
            Value::Float(2.5),
            Some("f\n\"2d2 + max(a * 2,  2.5)\""),
        ),
        (formula, "f\na * 150% - 1", "it[0].f[0]", Value::Float(1.75), Some("f\na * 175% - 1")),
        (formula, r#"[{"f": "a\t* 3"}]"#, "it[0].f[0]", Value::Int(4), Some(r#"[{"f": "a\t* 4"}]"#)),
        (
            "n: int from \"a.b\"",
            r#"[ {"a":{"b":  12 }} ]"#,
            "it[0].n",
            Value::Int(1200),
            Some(r#"[ {"a":{"b":  1200 }} ]"#),
        ),
        ("n: [float; ..2]", r#"[{"n": [1.5,2]}]"#, "it[0].n[1]", Value::Float(0.1), Some(r#"[{"n": [1.5,0.1]}]"#)),
        ("n: float", r#"[{"n": "1/8"}]"#, "it[0].n", Value::Float(0.5), Some(r#"[{"n": "1/2"}]"#)),
        (formula, r#"[{"f": "a \u002B 2"}]"#, "it[0].f[0]", Value::Int(4), Some(r#"[{"f": "a \u002B 4"}]"#)),
        (formula, "F %\n15", "it[0].f[0]", Value::Float(0.2), Some("F %\n20")),
        ("n: int = 0", r#"[{"n": null}]"#, "it[0].n", Value::Int(2), Some(r#"[{"n": 2}]"#)),
        ("n: int = 0", r#"[{}, {"n": 1}]"#, "it[0].n", Value::Int(2), None),
    ] {
        let (file, rules) = (file_for(sheet), rules(fields, file_for(sheet), ""));
        let pack: Pack = with_sheet(&rules, file, sheet).unwrap();
        let dial = pack.program().dials(tiltyard::tools::words::Term::Setting, name).unwrap().remove(0);
        let edits = pack.program().edits(&[(&dial, new.clone())]).unwrap();
        let written = String::from_utf8(tiltyard_lang::edited(file, sheet.as_bytes(), &edits).unwrap()).unwrap();
        assert_eq!((!edits[0].is_by_hand).then_some(&*written), wanted);
        if wanted.is_some() {
            let tuned = pack.with_dials(&[(&dial, new)]).unwrap();
            assert_eq!(value_of(&with_sheet(&rules, file, &written).unwrap(), "it"), value_of(&tuned, "it"));
        }
    }
}
