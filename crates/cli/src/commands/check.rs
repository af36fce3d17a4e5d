//! `tiltyard check`

use serde_json::json;
use tiltyard_lang::suggest::{counted, listed};

use super::Done;
use crate::arguments::Check;
use crate::failure::Failure;
use crate::show::table::Table;
use crate::show::{GOOD, faint, painted, printable};

pub fn run(check: &Check) -> Result<Done, Failure> {
    let pack = check.common.load(&check.pack)?;
    if check.common.json {
        let claims: Vec<_> =
            pack.claims().into_iter().map(|text| json!({"text": text, "verdict": "undecided"})).collect();
        return Ok(Done::json(&json!({"battles": pack.battles(), "claims": claims, "warnings": pack.warnings(false)})));
    }
    let mut table = Table::aligned("ll");
    for battle in pack.battles() {
        table.row([faint("battle"), format!("{}({})", battle.name, battle.arguments.join(", "))]);
    }
    for (name, rows) in pack.rows() {
        table.row([
            faint("table"),
            printable(&format!("{name}: {}", listed(rows.iter().map(String::as_str)).replace('`', ""))),
        ]);
    }
    if !pack.claims().is_empty() {
        table.row([faint("claims"), format!("{}, read but not run", counted(pack.claims().len(), "claim"))]);
    }
    Ok(Done::text(format!("{} is {}.\n{table}", check.pack.display(), painted(GOOD, "well formed"))))
}
