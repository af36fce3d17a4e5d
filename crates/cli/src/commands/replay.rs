//! `tiltyard replay`

use serde_json::json;
use tiltyard::{Difference, Replay, Verdict};

use super::Done;
use crate::arguments;
use crate::failure::Failure;
use crate::show::table::Table;
use crate::show::{self, BAD, GOOD, painted, printable};

pub fn run(arguments: &arguments::Replay) -> Result<Done, Failure> {
    let replay = Replay::load(&arguments.file)?;
    let (played, difference) = match replay.verdict()? {
        Verdict::Verified(played) => (Some(played), None),
        Verdict::Mended(played, difference) => (Some(played), Some(difference)),
        Verdict::Altered(difference) => (None, Some(difference)),
    };
    let passed = played.is_some();
    if arguments.json {
        let (altered, mended) = if passed { (None, difference) } else { (difference, None) };
        let outcome = played.and_then(|played| played.outcome);
        let json = json!({"verified": passed, "outcome": outcome, "difference": altered, "mended": mended});
        return Ok(Done { passed, ..Done::json(&json) });
    }
    let log = played.map(|played| format!("{}\n", show::log::battle(&played, replay.arguments())));
    let verdict = match difference {
        None => format!("{} The recorded rules and dice give exactly this battle.\n", painted(GOOD, "Verified.")),
        Some(difference) if passed => format!("{} {}", show::mended(), first(&difference, "played now")),
        Some(difference) => format!("{} {}", painted(BAD, "Not verified."), first(&difference, "played")),
    };
    Ok(Done { passed, ..Done::text(log.unwrap_or_default() + &verdict) })
}

fn first(difference: &Difference, played: &str) -> String {
    let mut table = Table::aligned("ll");
    table.row(["recorded".into(), printable(&difference.recorded)]);
    table.row([played.into(), printable(&difference.played)]);
    format!("The first thing that differs is {}:\n\n{table}", difference.what)
}
