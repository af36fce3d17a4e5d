//! Any bytes as a table, as a chart and as JSON. A number that is written back into a sheet must read back.
#![no_main]

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Dial, Term, Value, edited};

const TABLE: &str = "enum E { fire, water }
record Unit {
  name: text = \"\", hp: int, atk: float = 0, def: bool = false, element: E?, evasion: Dice = 0,
  matk: [float; ..2] = [], kin: [text; ..2] in units = [], fly: int? from \"speed.fly\",
  power: fn(a: Unit, b: Unit) -> float = (a, b) => 0
}
table units: Unit from \"FILE\"";
const LETTERED: &str = "record Unit { name: text from \"A\", hp: float from \"C\" }\ntable units: Unit from \"FILE\"";
const CHART: &str = "enum E { fire, water }\nchart effect[E, E]: float from \"FILE\"";

/// The first few numbers, with those inside formulas.
fn numbers(pack: &Pack) -> Vec<Dial> {
    let program = pack.program();
    let number = |dial: Dial| match dial.value {
        Value::Formula(_) => program.dials(Term::Setting, &format!("{}[0]", dial.name)).ok()?.pop(),
        _ => Some(dial).filter(|dial| dial.ty.is_number()),
    };
    program.all_dials().into_iter().take(24).filter_map(number).take(6).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (rules, file) in [(TABLE, "u.csv"), (TABLE, "u.json"), (LETTERED, "u.csv"), (CHART, "u.csv")] {
        let rules = rules.replace("FILE", file);
        let load = |bytes: &[u8]| Pack::from_files([("a.tilt", rules.as_bytes()), (file, bytes)]);
        let Ok(pack) = load(bytes).inspect_err(|error| assert!(error.to_string().contains(file))) else { continue };
        pack.warnings(false);
        let program = pack.program();
        for dial in numbers(&pack) {
            let value = if let Value::Int(_) = dial.value { Value::Int(-1200) } else { Value::Float(1.125) };
            let edits = program.edits(&[(&dial, value.clone())]).ok().filter(|edits| !edits[0].is_by_hand);
            let Some(edits) = edits else { continue };
            // Other digits may make a file in a code page look like one in another, and the write is then refused.
            let Some(new) = edited(file, bytes, &edits) else {
                assert!(str::from_utf8(bytes).is_err(), "{}", dial.name);
                continue;
            };
            // A change may leave another cell in doubt or make a row a total, for which the lab refuses it.
            let again = load(&new).ok().filter(|again| again.program().all_dials().len() == program.all_dials().len());
            let again = again.and_then(|again| again.program().dials(Term::Setting, &dial.name).ok());
            assert!(again.is_none_or(|dials| dials[0].value.number() == value.number()), "{}", dial.name);
        }
    }
});
