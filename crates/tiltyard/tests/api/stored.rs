//! A stored pack holds its sheets' values, and opens as the pack that it was.

use serde_json::{Value as Json, json};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard::tools::stored::StoredPack;

const RULES: &str = r#"
enum Kind { fire, water }
record Gear { name: text, hit: Dice = 1d4 }
record Unit { name: text, level: int, kind: Kind = fire, held: Gear = Pin, tags: [text; ..2], luck: [float; ..2] = [1], flies: bool = false, hp: int = 10 * level }
table gear: Gear from "gear.csv" keep "Pin"
table units: Unit from "units.csv"
chart effect[Kind, Kind]: float from "effect.csv"
"#;

fn game() -> Pack {
    let units = "Our units\nName;Level;Kind;Held;Tags;Luck;Flies;HP;# notes\n\
                 Imp;3;WATER;old axe;a, b;12.5%;ja;;x\nZoë;1 200;;;;;;7;\n# Total;1203;;;;;;;\n";
    let gear = "name,hit\nPin,\nOld Axe,2d6-1\nRock,0d6+2\nCurse,-3\n";
    let effect = ",water,fire\nfire,50%,1\nwater,1,0.1\n";
    Pack::from_files([("a.tilt", RULES), ("units.csv", units), ("gear.csv", gear), ("effect.csv", effect)]).unwrap()
}

/// It has a row that is not known by its own `name`, a sheet with no column of use, and an int that a float cannot hold.
fn odd() -> Pack {
    let rules = "record Gear { name: text, edge: int }
        fn forged(name: text, edge: int) -> Gear { Gear(name: if edge > 5 { \"Axe\" } else { name }, edge: edge) }
        table gear: Gear = [forged(name: \"Axe\", edge: 1), forged(name: \"Big\", edge: 9)]
        record Unit { name: text, held: Gear, gold: int }
        table units: Unit from \"u.csv\"
        record Spare { hp: int = 3 }
        table spares: Spare from \"s.csv\"";
    let units = "name,held,gold\nImp,Big,9007199254740993\n";
    Pack::from_files([("a.tilt", rules), ("u.csv", units), ("s.csv", "id,# hp\nx,1\n")]).unwrap()
}

fn stored(pack: &Pack) -> Json {
    json!(StoredPack::of(pack).unwrap())
}

fn opened(stored: Json, settings: &[String]) -> Result<Pack, tiltyard::Error> {
    serde_json::from_value::<StoredPack>(stored).unwrap().open(settings)
}

fn values(pack: &Pack) -> Vec<String> {
    let program = pack.program();
    program.all_dials().iter().map(|dial| format!("{} = {}", dial.name, program.literal(&dial.value))).collect()
}

#[test]
fn it_holds_values_and_not_their_spellings() {
    let sheets = &stored(&game())["sheets"];
    let units = json!({
        "name": ["Imp", "Zoë"], "level": [3, 1200], "kind": ["water", null], "held": ["Old Axe", null],
        "tags": [["a", "b"], []], "luck": [[0.125], null], "flies": [true, null], "hp": [null, 7],
    });
    assert_eq!(sheets["units"], units);
    assert_eq!(
        stored(&odd())["sheets"]["units"],
        json!({"name": ["Imp"], "held": ["Big"], "gold": ["9007199254740993"]})
    );
    assert_eq!(sheets["effect"], json!({"": ["fire", "water"], "fire": [1.0, 0.1], "water": [0.5, 1.0]}));
}

#[test]
fn every_pack_opens_as_it_was_and_its_defaults_still_follow_a_setting() {
    let examples = ["autobattler", "loot", "monsters", "tabletop"];
    let examples = examples.map(|name| format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR")));
    let paths = ["duel", "bunicorn", "etheremon", "wild"].map(String::from).into_iter().chain(examples);
    let changed = game().with_settings(&["Imp.level=5", "Pin.hit=3"]).unwrap();
    for pack in paths.map(|path| Pack::load(path).unwrap()).chain([game(), changed, odd()]) {
        let again = opened(stored(&pack), pack.settings()).unwrap();
        assert_eq!((values(&again), stored(&again)), (values(&pack), stored(&pack)));
    }
}

#[test]
fn a_damaged_sheet_is_refused() {
    let damages = [
        ("level", json!([3])),
        ("level", json!([3, "many"])),
        ("level", json!([3, null])),
        ("held", json!(["Sword", null])),
        ("tags", json!([["a", "b", "c"], []])),
    ];
    for (column, cells) in damages {
        let mut pack = stored(&game());
        pack["sheets"]["units"][column] = cells;
        assert!(opened(pack, &[]).unwrap_err().title().contains("damaged"), "{column}");
    }
    for sheets in [json!({}), json!({"gear": {}, "units": {}, "effect": {}})] {
        assert!(
            opened(json!({"rules": {"a.tilt": RULES}, "sheets": sheets}), &[]).unwrap_err().title().contains("damaged")
        );
    }
}
