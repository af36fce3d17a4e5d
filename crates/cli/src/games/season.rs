//! What the games' reports share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;
use serde_json::{Value, json};
use tiltyard_lab::chart::{Bar, Bars, Chart, Lines, Plot, Series, Tone};
use tiltyard_lab::sweep::is_kept;
use tiltyard_lab::{Figure, Unit, digits, export};

use super::{Screen, Shown};
use crate::arguments::games::Season;
use crate::commands::Done;
use crate::files;
use crate::progress;
use crate::show::table::Table;
use crate::show::{bold, faint};

/// A season's results, however they are to be shown.
pub struct Report {
    pub heading: String,
    /// Each question that a designer would ask, with its answer in sentences.
    pub answers: Vec<(&'static str, Vec<String>)>,
    pub charts: Vec<(String, Plot)>,
    pub summary: Value,
}

const MOST_DAYS_SHOWN: usize = 7;
const MOST_BARS: i64 = 8;

/// Moves a progress bar on by one of so many days.
pub fn watcher(days: u64) -> impl Fn() + Sync {
    let (bar, done) = (progress::Bar::on_terminal(), AtomicU64::new(0));
    move || bar.iter().for_each(|bar| bar.show("Days played", done.fetch_add(1, Relaxed) + 1, days))
}

/// Up to three named lines.
pub fn lines(across: &str, up: &str, series: Vec<(&str, Vec<(f64, f64)>)>) -> Plot {
    let series =
        series.into_iter().zip([Tone::For, Tone::Against, Tone::Neither]).map(|((name, points), tone)| Series {
            name: name.into(),
            tone,
            points: points.into_iter().map(|(at, value)| (at, Figure::given(value))).collect(),
        });
    let (across, up) = (across.into(), up.into());
    Plot::Lines(Lines {
        across,
        across_unit: Unit::Plain,
        up,
        series: series.collect(),
        marks: Vec::new(),
        notches: Default::default(),
    })
}

/// Lines over the days, from day 1.
pub fn by_day(up: &str, series: Vec<(&str, Vec<f64>)>) -> Plot {
    lines(
        "day",
        up,
        series.into_iter().map(|(name, values)| (name, (1..).map(f64::from).zip(values).collect())).collect(),
    )
}

/// How many of some whole numbers fall in each of a few ranges.
pub fn histogram(names: &str, axis: &str, numbers: &[i64]) -> Plot {
    let (least, most) = (numbers.iter().copied().min().unwrap_or(0), numbers.iter().copied().max().unwrap_or(-1));
    let widths = (0..15).flat_map(|power| [1, 2, 5].map(|times| times * 10i64.pow(power)));
    let width = widths.into_iter().find(|width| most / width - least / width < MOST_BARS).unwrap_or(i64::MAX);
    let bars = (least / width..=most / width).map(|bin| {
        let count = numbers.iter().filter(|number| **number / width == bin).count();
        let name = if width == 1 { bin.to_string() } else { format!("{} to {}", bin * width, bin * width + width - 1) };
        Bar { name, value: count as f64, interval: None, text: count.to_string(), tone: Tone::For }
    });
    Plot::Bars(Bars { names: names.into(), axis: axis.into(), unit: Unit::Plain, bars: bars.collect() })
}

pub fn median(numbers: &[i64]) -> Option<i64> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.get(sorted.len() / 2).copied()
}

/// With its thousands marked, and with a decimal only if it is small.
pub fn amount(number: f64) -> String {
    let grouped = tiltyard::tools::words::grouped(number.abs().round() as u64);
    if number.abs() < 100.0 {
        format!("{number:.1}").trim_end_matches(".0").into()
    } else {
        format!("{}{grouped}", if number < 0.0 { "-" } else { "" })
    }
}

fn in_terminal(plot: &Plot) -> Table {
    let with_bars = |table: &mut Table, rows: Vec<(Vec<String>, f64)>| {
        let tallest = rows.iter().map(|(_, value)| *value).fold(f64::MIN_POSITIVE, f64::max);
        rows.into_iter().for_each(|(cells, value)| table.row(cells.into_iter().chain([digits::bar(value / tallest)])));
    };
    let (headings, rows): (Vec<&str>, _) = match plot {
        Plot::Bars(bars) => (
            vec![&bars.names, &bars.axis],
            bars.bars.iter().map(|it| (vec![it.name.clone(), it.text.clone()], it.value)).collect(),
        ),
        Plot::Lines(Lines { across, series, .. }) => {
            let count = series[0].points.len();
            let rows = (0..count).filter(|at| *at == 0 || is_kept(at + 1, count + 1, MOST_DAYS_SHOWN)).map(|at| {
                let values = series.iter().map(|series| amount(series.points[at].1.value));
                ([(at + 1).to_string()].into_iter().chain(values).collect(), series[0].points[at].1.value)
            });
            (
                [across.as_str()].into_iter().chain(series.iter().map(|series| series.name.as_str())).collect(),
                rows.collect(),
            )
        }
        Plot::Heat(_) | Plot::Regions(_) => (Vec::new(), Vec::new()),
    };
    let mut table = super::headed(&format!("{}l", "r".repeat(headings.len())), &headings);
    with_bars(&mut table, rows);
    table
}

impl Report {
    /// `season` has a list `days`, which is what the CSV holds. There is a chart for each answer.
    pub fn show(self, screen: Screen, arguments: &Season, season: &impl Serialize) -> Shown {
        let note =
            format!("Simulated: one season, with seed {}. The computer players' habits are ours.", arguments.seed);
        let parts = self.answers.iter().zip(&self.charts).map(|((question, answers), (_, plot))| {
            format!(
                "{}\n{}\n{}\n",
                bold(question),
                answers.iter().map(|answer| format!("  {answer}\n")).collect::<String>(),
                in_terminal(plot)
            )
        });
        let text = format!("{}\n\n{}{}\n", self.heading, parts.collect::<String>(), faint(&note));
        let charts = self.charts.into_iter().map(|(title, plot)| Chart { title, note: note.clone(), plot });
        files::plot(arguments.plot.as_deref(), || charts.collect())?;

        let mut json = json!({"seed": arguments.seed.to_string(), "summary": self.summary});
        json.as_object_mut()
            .into_iter()
            .zip(json!(season).as_object())
            .for_each(|(all, more)| all.extend(more.clone()));
        if !arguments.csv {
            return screen.show(&json, || text);
        }
        let days = || json["days"].as_array().into_iter().flatten().filter_map(Value::as_object);
        Done::csv(|csv| {
            days().take(1).try_for_each(|day| csv.row(day.keys()))?;
            days().try_for_each(|day| {
                csv.row(
                    day.values().map(|value| export::number((value.as_f64().unwrap_or(f64::NAN) * 1e6).round() / 1e6)),
                )
            })
        })
    }
}
