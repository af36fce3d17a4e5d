//! `tiltyard sweep`

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use tiltyard::tools::words::{counted, grouped};
use tiltyard_lab::export::Csv;
use tiltyard_lab::sweep::{Plan, Point, Sweep, is_kept};
use tiltyard_lab::{Figure, Lab, Unit, Vary, digits};

use super::{Done, mark, spool, unwritten};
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
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.stoppable_lab()?);
    let vary: Vec<Vary> = arguments.vary.iter().cloned().chain(arguments.by.as_deref().map(Vary::by)).collect();
    let plans = Plan::all(&pack, &lineup, &vary).map_err(failure)?;
    let (mut sweeps, mut data) = (Vec::new(), None);
    if how.common.json {
        let mut json = BufWriter::new(spool());
        sweeps = lab.sweeps_as_json(&plans, &mut json).map_err(failure)?;
        data = Some(Done::data(json.into_inner().map_err(|error| unwritten(error.into_error()))?));
    } else {
        let mut sheet = how.csv.then(|| Streamed::new(&plans));
        for plan in plans.iter().take_while(|_| !lab.has_stopped()) {
            let battle = plan.battle();
            let swept =
                lab.sweep(plan, &mut |point| sheet.iter_mut().try_for_each(|it| it.add(point, battle.as_deref())));
            // A reader such as `head` has had all that it wanted.
            if sheet.as_ref().is_some_and(|sheet| sheet.is_closed) {
                return Ok(Done::text(String::new()));
            }
            sweeps
                .extend(if sweeps.is_empty() { swept.map(Some) } else { lab.unless_stopped(swept) }.map_err(failure)?);
        }
        if how.csv {
            show::note_players(&lab.players().lines());
            show::note_left_out(&sweeps[0].coverage.left_out);
            data = Some(Done::text(String::new()));
        }
    }
    files::plot(arguments.plot.as_deref(), || lab.captioned(sweeps.iter().map(|sweep| sweep.chart(lab.seed()))))?;
    Ok(data
        .unwrap_or_else(|| Done::text(show::paragraphs([show::players(&lab.players().lines()), text(&sweeps, &lab)]))))
}

/// CSV that is printed a row at a time, as the points come.
struct Streamed<'s> {
    csv: Csv<Stdout>,
    /// Until the first point has come, so that an early error prints nothing.
    unheaded: Option<&'s [Plan<'s>]>,
    is_closed: bool,
}

impl<'s> Streamed<'s> {
    fn new(plans: &'s [Plan<'s>]) -> Self {
        Streamed { csv: Csv::new(io::stdout()), unheaded: Some(plans), is_closed: false }
    }

    fn add(&mut self, point: &Point, battle: Option<&str>) -> io::Result<()> {
        let headings = self.unheaded.take().map_or(Ok(()), |plans| {
            io::stdout().write_all(mark(plans.iter().all(Plan::is_ascii)).as_bytes())?;
            self.csv.sweep_headings(&plans[0])
        });
        let written = headings.and_then(|()| self.csv.point(point, battle)).and_then(|()| self.csv.flush());
        written.inspect_err(|error| self.is_closed = error.kind() == ErrorKind::BrokenPipe)
    }
}

fn text(sweeps: &[Sweep], lab: &Lab) -> String {
    let each = sweeps.iter().flat_map(|sweep| {
        let heading = format!("{}\n", bold(&printable(&sweep.title)));
        [heading, points(sweep), landmarks(sweep), show::sureness(&sweep.sureness, "points", lab)]
    });
    show::paragraphs(each.chain([show::left_out(&sweeps[0].coverage.left_out)]))
}

fn thinned<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    all.iter().enumerate().filter(move |(at, _)| is_kept(*at, all.len(), most)).map(|(_, one)| one)
}

fn points(sweep: &Sweep) -> String {
    let most = if sweep.names.len() == 1 || sweep.has_lines { MOST_LINES } else { MOST_COLUMNS };
    let rows: Vec<Vec<&Point>> = thinned(&sweep.shown, if sweep.has_lines { MOST_COLUMNS } else { MOST_LINES })
        .map(|row| thinned(row, most).collect())
        .collect();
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
        let own = [
            printable(&point.settings[0].to_string()),
            if is_brief { figure.with_interval() } else { figure.to_string() },
        ];
        let others = columns.iter().map(|(_, column)| column(point).map(Figure::with_interval).unwrap_or_default());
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
    let none = sweep.without_break_even().map(|words| words + "\n");
    let breakpoints = listed(
        format!("{} {}", bold("Breakpoints"), faint("where one step changes the fight")),
        sweep.breakpoint_lines(),
    );
    [break_even.or(none), breakpoints].into_iter().flatten().collect::<Vec<_>>().join("\n")
}
