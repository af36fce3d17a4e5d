//! `tiltyard wild`

mod report;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use serde_json::{Value, json};
use tiltyard::tools::words;
use tiltyard_games::wild::{Cue, Input, Report, World};

use super::Shown;
use crate::arguments::wild::{Command, Run, Wild};
use crate::commands::Done;
use crate::failure::Failure;
use crate::show::printable;
use crate::{files, progress};

/// A run is stepped in this many parts, to keep the progress bar moving.
const PARTS: u64 = 100;

pub fn run(Wild { command: Command::Run(run) }: &Wild) -> Shown {
    let (pack, cues) = (run.rules.load("wild")?, run.inputs.as_deref().map(cues).transpose()?.unwrap_or_default());
    let mut first = run.resume.as_deref().map_or_else(|| World::new(&pack, run.seed), World::resume)?;
    run.player.iter().try_for_each(|species| first.join(species))?;
    run.save.iter().try_for_each(|path| first.can_save(path))?;
    if run.inputs.is_some() && first.player().is_none() {
        return Err(Failure::new("there is no player to take these inputs", "name a species with --player"));
    }

    let (steps, bar, done) =
        ((run.days * first.steps_a_day() as f64).round() as u64, progress::Bar::on_terminal(), AtomicU64::new(0));
    let play = |world: &mut World| {
        for part in 0..PARTS {
            world.run(steps * (part + 1) / PARTS - steps * part / PARTS, &cues)?;
            let done = (done.fetch_add(1, Relaxed) + 1) / u64::from(run.seeds);
            bar.iter().for_each(|bar| bar.show("Running", done, PARTS));
        }
        tiltyard_games::Result::Ok(world.census())
    };
    let others =
        (1..run.seeds).into_par_iter().map(|more| play(&mut World::new(&pack, run.seed.wrapping_add(more.into()))?));
    let (own, others) = rayon::join(|| play(&mut first), || others.collect::<Vec<_>>());
    let runs = [own].into_iter().chain(others).collect::<tiltyard_games::Result<Vec<_>>>()?;
    drop(bar);

    let report = Report::of(&first, &runs);
    run.save.iter().try_for_each(|path| crate::interrupt::uninterrupted(|| first.save(path)))?;
    files::plot(run.plot.as_deref(), || report::charts(&report, &note(run, &first)))?;
    if run.csv {
        return Done::csv(|csv| report::rows(&report, &first).into_iter().try_for_each(|row| csv.row(row)));
    }
    if run.json {
        let mut json = json!(report);
        (json["seed"], json["player"]) = (first.seed().to_string().into(), json!(first.player()));
        return Ok(Done::json(&json));
    }
    Ok(Done::text(report::text(&report, &first, &note(run, &first))))
}

fn note(run: &Run, first: &World) -> String {
    match (first.seed(), run.seeds) {
        (seed, 1) => format!("Simulated, with seed {seed}."),
        (seed, count) => format!(
            "Simulated, with seeds {seed} to {}. Populations are their means, and other counts their totals.",
            seed.wrapping_add(u64::from(count) - 1)
        ),
    }
}

/// The inputs in a file, which must be in order.
fn cues(path: &Path) -> Result<Vec<Cue>, Failure> {
    let shown = path.display();
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        return Err(Failure::new(format!("cannot read `{shown}`"), "this is not an ordinary file"));
    }
    let text = std::fs::read_to_string(path).map_err(|error| Failure::new(format!("cannot read `{shown}`"), error))?;
    let (known, mut cues) = (json!(Cue { second: 0.0, input: Input::default() }), Vec::<Cue>::new());
    let names = || known.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n').flat_map(|line| line.trim_end().split('\r'));
    for (number, line) in (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty()) {
        let refuse =
            |advice: String| Failure::new(format!("line {number} of `{shown}` is not an input"), printable(&advice));
        let example = |why| {
            refuse(format!(r#"{why}; write one such as {{"second": 2, "move": [1, 0], "run": true}} on each line"#))
        };
        let fields: serde_json::Map<String, Value> = serde_json::from_str(line).map_err(example)?;
        if let Some(unknown) = fields.keys().find(|name| known.get(name).is_none()) {
            return Err(refuse(format!("there is no input `{unknown}`; {}", words::hint(unknown, names()))));
        }
        let cue: Cue = serde_json::from_value(fields.into()).map_err(example)?;
        if cue.second < cues.last().map_or(0.0, |last| last.second) {
            return Err(refuse("the seconds must start from 0 or later, and never go back".into()));
        }
        cues.push(cue);
    }
    Ok(cues)
}
