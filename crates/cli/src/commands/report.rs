//! `tiltyard report`

use super::Done;
use crate::arguments::Report;
use crate::failure::{Commands, Failure};
use crate::files::{self, Kind};

#[derive(serde::Serialize)]
struct Written<'r, R> {
    file: String,
    #[serde(flatten)]
    report: &'r R,
}

pub fn run(arguments: &Report) -> Result<Done, Failure> {
    let (pack, commands) = (arguments.common.load(&arguments.pack)?, Commands(&arguments.pack));
    // A path such as `.` has no name of its own.
    let whole = arguments.pack.canonicalize().unwrap_or(arguments.pack.clone());
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() }
        .map_or("pack".into(), |it| it.to_string_lossy());
    let path = arguments.out.clone().unwrap_or(format!("{name}-report.html").into());
    Kind::Report.admit(&path).map_err(|why| files::unwritten(&path, format!("{why} with --out")))?;

    let lab = arguments.analysis.lab()?;
    let report = lab.report(&pack, &arguments.seats.lineup());
    let mut report = report.map_err(|error| commands.failure(error))?;
    commands.fill_in(&mut report.claims, &mut report.findings);
    report.choices.iter_mut().for_each(|choices| commands.fill_in_mistakes(choices));
    files::save(&path, Kind::Report, &report.page(&name))?;
    Ok(match arguments.common.json {
        true => Done::json(&lab.naming_players(&Written { file: path.display().to_string(), report: &report })),
        false => Done::text(format!(
            "{}Wrote {}\n{}",
            crate::show::players(&lab.players().lines()),
            path.display(),
            crate::show::left_out(&report.left_out)
        )),
    })
}
