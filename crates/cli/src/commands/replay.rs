//! `tiltyard replay`

use serde_json::json;
use tiltyard::Replay;

use super::Done;
use crate::arguments;
use crate::failure::Failure;
use crate::show::table::Table;
use crate::show::{self, BAD, GOOD, painted, printable};

pub fn run(arguments: &arguments::Replay) -> Result<Done, Failure> {
    let replay = Replay::load(&arguments.file)?;
    let verdict = replay.verify()?;
    let done = match &verdict {
        Ok(played) if arguments.json => {
            Done::json(&json!({"verified": true, "outcome": played.outcome, "difference": null}))
        }
        Err(difference) if arguments.json => {
            Done::json(&json!({"verified": false, "outcome": null, "difference": difference}))
        }
        Ok(played) => {
            let log = show::log::battle(played, replay.arguments());
            Done::text(format!(
                "{log}\n{} The recorded rules and dice give exactly this battle.\n",
                painted(GOOD, "Verified.")
            ))
        }
        Err(difference) => {
            let mut table = Table::aligned("ll");
            table.row(["recorded".into(), printable(&difference.recorded)]);
            table.row(["played".into(), printable(&difference.played)]);
            Done::text(format!(
                "{} The first thing that differs is {}:\n\n{table}",
                painted(BAD, "Not verified."),
                difference.what
            ))
        }
    };
    Ok(Done { passed: verdict.is_ok(), ..done })
}
