//! `tiltyard tune`

use tiltyard::tools::words::{grouped, listed};
use tiltyard_lab::{Lineup, Tuned, Tuning};

use super::Done;
use crate::arguments::Tune;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};

pub fn run(tune: &Tune) -> Result<Done, Failure> {
    let (how, commands) = (&tune.how, Commands(&tune.pack));
    let (pack, lab) = (how.common.load(&tune.pack)?, how.analysis.stoppable_lab()?);
    let tuning = Tuning {
        vary: &tune.vary,
        claims: &tune.claims,
        targets: &tune.targets,
        lineup: Lineup {
            battle: tune.battle.clone(),
            arguments: tune.arguments.iter().map(|text| text.as_str().into()).collect(),
            ..Lineup::default()
        },
        tries: tune.tries.map(|tries| usize::try_from(tries).unwrap_or(usize::MAX)),
        write_to: tune.write.then_some(&tune.pack),
    };
    let mut tuned = lab.tune(&pack, &tuning).map_err(|error| commands.failure(error))?;
    let writes = tune.write && !lab.has_stopped();
    if writes {
        crate::interrupt::uninterrupted(|| tuned.write(&tune.pack, &pack)).map_err(|error| commands.failure(error))?;
    }
    commands.fill_in(&mut tuned.claims, &mut []);
    let text = || text(&tuned, writes, lab.has_stopped());
    Ok(Done { passed: tuned.solved, ..how.done(&lab, &tuned, |csv| csv.tuned(&tuned), text)? })
}

fn text(tuned: &Tuned, writes: bool, was_stopped: bool) -> String {
    let is_unchanged = tuned.changes.is_empty();
    let mut table = Table::aligned("lrlrl");
    tuned.changes.iter().for_each(|it| {
        let place = faint(&printable(it.place.as_deref().unwrap_or_default()));
        table.row([printable(&it.name), it.from.to_string(), "→".into(), it.to.to_string(), place])
    });
    let reached = tuned.targets.iter().map(|it| printable(&format!("  {} is then {}", it.metric, it.figure)) + "\n");
    let claims: String = reached.chain(tuned.claims.iter().map(show::claims::claim)).collect();

    let spoiled = tuned
        .spoiled
        .iter()
        .map(|text| format!("  It breaks a claim that it was not tuned for: {}\n", printable(text)));
    let claims = claims + &spoiled.collect::<String>();

    let mut notes = Vec::new();
    if tuned.tries > 1 {
        let broken = (tuned.broken > 0)
            .then(|| format!(", of which {} met an error in the rules", grouped(tuned.broken as u64)));
        notes.push(format!("Tried {} settings{}.", grouped(tuned.tries as u64), broken.unwrap_or_default()));
    }
    if tuned.claims.iter().any(|claim| claim.sureness.simulated > 0) {
        notes.push(format!("The verdicts are from seed {}, which the search did not use.", tuned.seed));
    }
    notes.extend(tuned.noise_note().map(|note| printable(&note)));
    match (tuned.solved, tuned.proven) {
        // A search that was cut short says nothing of the ranges, and its best so far is not checked.
        _ if was_stopped => {}
        (true, _) if !writes && !is_unchanged => notes.push("--write puts it into the files.".into()),
        (false, true) => notes.push("Widen the ranges, or vary more.".into()),
        (false, false) => {
            notes.push("Widen the ranges, vary more, or search again with more --tries or another --seed.".into())
        }
        _ => {}
    }
    let notes = if notes.is_empty() { String::new() } else { format!("\n{}\n", faint(&notes.join(" "))) };
    let written = match &tuned.written[..] {
        [] if writes && !tuned.solved => "Nothing was written.\n".into(),
        [] if writes && !is_unchanged => {
            format!("Nothing was written, because {}. Make these changes yourself.\n", tiltyard_lab::BY_HAND)
        }
        [] => String::new(),
        files => printable(&format!("Wrote {}.", listed(files.iter().map(String::as_str)).replace('`', ""))) + "\n",
    };
    format!("{}\n{table}\n{claims}{notes}{written}", bold(&tuned.heading()))
}
