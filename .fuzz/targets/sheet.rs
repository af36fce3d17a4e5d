//! Any bytes as a table and as a chart. A number that is written back into a sheet must read back.
#![no_main]

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Value, edited};

const TABLE: &str = "enum E { fire, water }
record Unit {
  name: text = \"\", hp: int, atk: float = 0, def: bool = false, element: E = fire, evasion: Dice = 0,
  matk: [float; ..2] = [], kin: [text; ..2] in units = []
}
table units: Unit from \"u.csv\"";
const CHART: &str = "enum E { fire, water }\nchart effect[E, E]: float from \"u.csv\"";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for rules in [TABLE, CHART] {
        let load = |bytes: &[u8]| Pack::from_files([("a.tilt", rules.as_bytes()), ("u.csv", bytes)]);
        let Ok(pack) = load(bytes).inspect_err(|error| assert!(error.to_string().contains("u.csv"))) else { continue };
        pack.warnings(false);
        let program = pack.program();
        for (at, dial) in program.all_dials().iter().enumerate().take(12) {
            let value = match dial.value {
                Value::Int(_) => Value::Int(-1200),
                Value::Float(_) => Value::Float(1.125),
                _ => continue,
            };
            let Ok(edits) = program.edits(&[(dial, value.clone())]) else { continue };
            // Other digits may make a file in a code page look like one in another, and the write is then refused.
            let Some(new) = edited("u.csv", bytes, &edits) else {
                assert!(str::from_utf8(bytes).is_err(), "{}", dial.name);
                continue;
            };
            // A change may leave another cell in doubt or make a row a total, for which the lab refuses it.
            let again = load(&new).map(|pack| pack.program().all_dials());
            let again = again.ok().filter(|dials| dials.len() == program.all_dials().len());
            assert!(again.is_none_or(|dials| dials[at].value == value), "{}", dial.name);
        }
    }
});
