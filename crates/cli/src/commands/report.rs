//! `tiltyard report`

use serde_json::json;

use super::Done;
use crate::arguments::Report;
use crate::failure::{Commands, Failure};
use crate::files;

pub fn run(arguments: &Report) -> Result<Done, Failure> {
    let (pack, commands) = (arguments.common.load(&arguments.pack)?, Commands(&arguments.pack));
    let report = arguments.analysis.lab()?.report(&pack, &arguments.seats.lineup());
    let mut report = report.map_err(|error| commands.failure(error))?;
    commands.fill_in(&mut report.claims, &mut report.findings);

    // A path such as `.` has no name of its own.
    let whole = arguments.pack.canonicalize().unwrap_or(arguments.pack.clone());
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() }
        .map_or("pack".into(), |it| it.to_string_lossy());
    let path = arguments.out.clone().unwrap_or(format!("{name}-report.html").into());
    if std::fs::read(&path).is_ok_and(|old| !String::from_utf8_lossy(&old).contains(r#"content="Tiltyard""#)) {
        let advice = "a page that is not a report is there already; name another file with --out";
        return Err(Failure::new(format!("cannot write `{}`", path.display()), advice));
    }
    files::save(&path, &report.page(&name))?;
    Ok(match arguments.common.json {
        true => Done::json(
            &json!({"file": path.display().to_string(), "claims": report.claims, "findings": report.findings, "matrix": report.matrix}),
        ),
        false => Done::text(format!("Wrote {}\n", path.display())),
    })
}
