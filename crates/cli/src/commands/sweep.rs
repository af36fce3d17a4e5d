//! `tiltyard sweep`

use std::io::{self, BufWriter, Write};

use tiltyard_lab::export::Csv;
use tiltyard_lab::sweep::{Plan, Point, Sweep, is_kept};
use tiltyard_lab::{Figure, Unit, digits};
use tiltyard_lang::suggest::{counted, grouped};

use super::{Done, spool, unwritten};
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, colour_of, faint, painted, printable};
use crate::{arguments, files};

const MOST_LINES: usize = 41;
const MOST_COLUMNS: usize = 13;
const MOST_LANDMARKS: usize = 20;

pub fn run(arguments: &arguments::Sweep) -> Result<Done, Failure> {
    let (how, lineup, failure) =
        (&arguments.how, arguments.seats.lineup(), |error| Commands(&arguments.pack).failure(error));
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.lab()?);
    let plan = Plan::new(&pack, &lineup, &arguments.vary).map_err(failure)?;
    let sweep = |take: &mut dyn FnMut(&Point) -> io::Result<()>| {
        let sweep = lab.sweep(&plan, take).map_err(failure)?;
        files::plot(arguments.plot.as_deref(), || vec![sweep.chart(lab.seed())]).map(|()| sweep)
    };
    if how.csv {
        let mut csv = Csv::new(spool());
        csv.sweep_headings(&plan).map_err(unwritten)?;
        sweep(&mut |point| csv.point(point))?;
        return csv.finish().map(Done::data).map_err(unwritten);
    }
    if how.common.json {
        // The points are written as they come, one to a line, and the rest of the object after them.
        let (mut json, mut before) = (BufWriter::new(spool()), "{\n  \"points\": [");
        let sweep = sweep(&mut |point| {
            write!(json, "{}\n    ", std::mem::replace(&mut before, ","))?;
            Ok(serde_json::to_writer(&mut json, point)?)
        })?;
        let data = json.into_inner().map_err(|error| unwritten(error.into_error()))?;
        return Ok(Done { text: Done::json(&sweep).text.replacen('{', "\n  ],", 1), ..Done::data(data) });
    }
    let sweep = sweep(&mut |_| Ok(()))?;
    let heading = format!("{}\n", bold(&printable(&sweep.title)));
    let parts = [heading, points(&sweep), landmarks(&sweep), show::sureness(&sweep.sureness, "points", &lab)];
    Ok(Done::text(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")))
}

fn thinned<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    all.iter().enumerate().filter(move |(at, _)| is_kept(*at, all.len(), most)).map(|(_, one)| one)
}

fn points(sweep: &Sweep) -> String {
    let most = if sweep.names.len() == 1 { MOST_LINES } else { MOST_COLUMNS };
    let rows: Vec<Vec<&Point>> = thinned(&sweep.shown, MOST_LINES).map(|row| thinned(row, most).collect()).collect();
    let text =
        if sweep.names.len() == 1 { line(sweep, &rows[0]).to_string() } else { show::chart::heat(&sweep.heat(&rows)) };
    match rows.iter().map(Vec::len).sum::<usize>() {
        shown if shown == sweep.count => text,
        shown => format!(
            "{text}  {}\n",
            faint(&format!("{shown} of {}; --csv has them all.", counted(sweep.count, "point")))
        ),
    }
}

fn line(sweep: &Sweep, points: &[&Point]) -> Table {
    type Column = fn(&Point) -> Option<&Figure>;
    let columns: [(&str, Column); 4] = [
        ("loss", |point| Some(&point.bout.chances.as_ref()?.loss)),
        ("draw", |point| Some(&point.bout.chances.as_ref()?.draw)),
        ("stalemate", |point| Some(&point.bout.chances.as_ref()?.stalemate)),
        ("rounds", |point| point.bout.chances.as_ref()?.length.as_ref()),
    ];
    let is_used = |column: Column| points.iter().any(|point| column(point).is_some_and(|figure| figure.value > 0.0));
    let columns: Vec<_> = columns.into_iter().filter(|(_, column)| is_used(*column)).collect();
    let is_simulated = sweep.sureness.simulated > 0;

    let mut table = Table::aligned(&format!("rr{}l", "r".repeat(columns.len() + usize::from(is_simulated))));
    let headings = [sweep.names[0].as_str(), &sweep.metric].into_iter().chain(is_simulated.then_some("change"));
    table.row(headings.chain(columns.iter().map(|(name, _)| *name)).map(|name| faint(&printable(name))));
    let values = || points.iter().map(|point| point.bout.figure.value);
    let low = values().fold(0.0, f64::min);
    let high = if sweep.base.chances.is_some() { 1.0 } else { values().fold(low + f64::MIN_POSITIVE, f64::max) };
    for point in points {
        let figure = &point.bout.figure;
        let is_brief = figure.unit == Unit::Share && (sweep.base.chances.is_some() || is_simulated);
        let own =
            [printable(&point.settings[0].to_string()), if is_brief { figure.brief() } else { figure.to_string() }];
        let others = columns.iter().map(|(_, column)| column(point).map(Figure::brief).unwrap_or_default());
        let bar = painted(colour_of(tiltyard::Outcome::Win), &digits::bar((figure.value - low) / (high - low)));
        table.row(own.into_iter().chain(is_simulated.then(|| point.change.signed())).chain(others).chain([bar]));
    }
    table
}

fn landmarks(sweep: &Sweep) -> String {
    let found = &sweep.landmarks;
    let listed = |heading: String, lines: Vec<String>| {
        let more = (lines.len() > MOST_LANDMARKS)
            .then(|| faint(&format!("{} more in --json", grouped((lines.len() - MOST_LANDMARKS) as u64))));
        let shown: String = lines.iter().take(MOST_LANDMARKS).chain(&more).map(|line| format!("  {line}\n")).collect();
        (!lines.is_empty()).then(|| format!("{heading}\n{shown}"))
    };
    let break_even = listed(
        format!("{} {}", bold("Break-even"), faint(&format!("where {}", found.meaning))),
        sweep.break_even_lines(),
    );
    let none = (sweep.base.chances.is_some() && !found.meaning.is_empty())
        .then(|| "It does not break even in this range.\n".into());
    let is_idle =
        sweep.count > 1 && sweep.shown.iter().flatten().all(|it| it.change.is_exact() && it.change.side_of(0.0) == 0);
    let none = if is_idle { Some("It changes nothing here.\n".into()) } else { none };
    let breakpoints = listed(
        format!("{} {}", bold("Breakpoints"), faint("where one step changes the fight")),
        sweep.breakpoint_lines(),
    );
    [break_even.or(none), breakpoints].into_iter().flatten().collect::<Vec<_>>().join("\n")
}
