//! Which chart shows each of the lab's results.

use super::{Bar, Bars, Chart, Heat, Lines, Patch, Plot, Scale, Series, Tone};
use crate::coverage::noted;
use crate::sweep::{Point, Sweep};
use crate::{Best, Bout, Chances, Figure, Matrix, Standing, Unit, Weights, Worths};

const EDGE: &str = "wins less losses, in points";
/// More could not be told apart.
const MOST_LINES: usize = 12;
const MOST_BARS: usize = 200;

impl Bar {
    /// Blue above 0 and orange below.
    fn of(name: &str, figure: &Figure, text: String) -> Bar {
        let interval = (!figure.is_exact() && !figure.is_missing()).then_some((figure.low, figure.high));
        let tone = if figure.value < 0.0 { Tone::Against } else { Tone::For };
        Bar { name: name.into(), value: figure.value, interval, text, tone }
    }
}

impl Heat {
    pub(crate) fn of_figures(
        down: (String, Vec<String>),
        across: (String, Vec<String>),
        figures: &[&Figure],
        key: String,
    ) -> Heat {
        let unit = figures.iter().find(|it| !it.is_missing()).map_or(Unit::Plain, |figure| figure.unit);
        let patches =
            figures.iter().map(|figure| Patch { text: figure.with_interval(), value: figure.value }).collect();
        Heat {
            down,
            across,
            patches,
            scale: Scale::of(figures.iter().map(|figure| figure.value), unit),
            key,
            links: Vec::new(),
        }
    }

    /// A chance to win is shaded by who is ahead, so that an even fight with many draws looks even.
    fn of_bouts(
        down: (String, Vec<String>),
        across: (String, Vec<String>),
        bouts: &[&Bout],
        metric: Option<&str>,
    ) -> Heat {
        let figures: Vec<&Figure> = bouts.iter().map(|bout| &bout.figure).collect();
        let mut heat = Heat::of_figures(down, across, &figures, metric.unwrap_or(EDGE).into());
        if metric.is_none() {
            heat.scale = Scale::around(0.0, 1.0, Unit::Points);
            for (patch, bout) in heat.patches.iter_mut().zip(bouts) {
                let Some(chances) = &bout.chances else { continue };
                patch.value = chances.edge().value;
                if chances.stalemate.low == 1.0 {
                    *patch = Patch { text: "endless".into(), value: f64::NAN };
                }
            }
        }
        heat
    }
}

impl Matrix {
    fn sides(&self) -> [(String, Vec<String>); 2] {
        [(self.seats.0.clone(), self.names.clone()), (self.seats.1.clone(), self.columns.clone())]
    }

    pub fn heat(&self) -> Heat {
        let [down, across] = self.sides();
        Heat::of_bouts(down, across, &self.cells.iter().collect::<Vec<_>>(), self.metric.as_deref())
    }

    pub fn heading(&self) -> String {
        match (&self.metric, self.has_both_seats) {
            (Some(metric), _) => format!("{metric} in {}", self.title),
            (None, true) => format!("How often {} wins {}, over both seats", self.side, self.title),
            (None, false) => format!("How often {} wins {}", self.side, self.title),
        }
    }

    pub fn chart(&self, seed: u64) -> Chart {
        let note = noted(self.sureness.describe("matchups", seed), &self.left_out);
        Chart { title: self.heading(), note, plot: Plot::Heat(self.heat()) }
    }

    /// `None` if the battle counts no rounds.
    pub(crate) fn lengths_chart(&self, seed: u64) -> Option<Chart> {
        let lengths: Vec<&Figure> =
            self.cells.iter().map(|cell| cell.chances.as_ref()?.length.as_ref()).collect::<Option<_>>()?;
        let ([down, across], note) =
            (self.sides(), crate::Sureness::of(lengths.iter().copied()).describe("matchups", seed));
        let heat = Heat::of_figures(down, across, &lengths, "mean rounds, of the fights that end".into());
        Some(Chart { title: format!("How many rounds {} lasts", self.title), note, plot: Plot::Heat(heat) })
    }

    pub(crate) fn ranking_chart(&self, ranking: &[Standing], seed: u64) -> Chart {
        let bars = ranking.iter().map(|it| Bar::of(&it.name, &it.edge, it.edge.with_interval())).collect();
        let note = crate::Sureness::of(ranking.iter().map(|it| &it.edge)).describe("edges", seed);
        let bars = Bars { names: self.seats.0.clone(), axis: format!("edge: {EDGE}"), unit: Unit::Points, bars };
        Chart { title: "Each against the field".into(), note, plot: Plot::Bars(bars) }
    }
}

impl Sweep {
    /// Its second axis rises up the page, as in any graph. Lines are columns instead, which suits a long curve.
    pub fn heat(&self, rows: &[Vec<&Point>]) -> Heat {
        let second = (self.names[1].clone(), rows.iter().map(|row| row[0].settings[1].to_string()).collect::<Vec<_>>());
        let first = (self.names[0].clone(), rows[0].iter().map(|point| point.settings[0].to_string()).collect());
        // The last row is short if the sweep was stopped.
        let unknown = Bout { figure: Figure::given(f64::NAN), chances: None };
        let (width, bout) = (rows[0].len(), |row: usize, at: usize| rows[row].get(at).map_or(&unknown, |it| &it.bout));
        let metric = self.base.chances.is_none().then_some(self.metric.as_str());
        if self.has_lines {
            let bouts: Vec<&Bout> = (0..width).flat_map(|at| (0..rows.len()).map(move |row| bout(row, at))).collect();
            let mut heat = Heat::of_bouts(first, second, &bouts, metric);
            // Most of a long curve is all but certain, where an interval is long and says little.
            let simulated = heat.patches.iter_mut().zip(bouts).filter(|(_, bout)| !bout.figure.is_exact());
            simulated.for_each(|(patch, bout)| patch.text = bout.figure.brief());
            return heat;
        }
        let bouts: Vec<&Bout> = (0..rows.len()).rev().flat_map(|row| (0..width).map(move |at| bout(row, at))).collect();
        Heat::of_bouts((second.0, second.1.into_iter().rev().collect()), first, &bouts, metric)
    }

    pub fn chart(&self, seed: u64) -> Chart {
        let points = &self.shown[0];
        let is_curve = points.len() > 1 && points[0].settings[0].number().is_some();
        let plot = if self.has_lines && is_curve && self.shown.len() <= MOST_LINES {
            Plot::Lines(self.line_for_each())
        } else if self.names.len() > 1 {
            Plot::Heat(self.heat(&self.shown.iter().map(|row| row.iter().collect()).collect::<Vec<_>>()))
        } else if is_curve {
            Plot::Lines(self.lines())
        } else {
            let bar = |point: &Point| {
                Bar::of(&point.settings[0].to_string(), &point.bout.figure, point.bout.figure.to_string())
            };
            let (names, axis) = (self.names[0].clone(), self.metric.clone());
            Plot::Bars(Bars { names, axis, unit: self.base.figure.unit, bars: points.iter().map(bar).collect() })
        };
        let note = noted(self.sureness.describe("points", seed), &self.coverage.left_out);
        Chart { title: self.title.clone(), note, plot }
    }

    fn line_for_each(&self) -> Lines {
        let series = self.shown.iter().enumerate().map(|(count, row)| {
            let points = row.iter().filter_map(|it| Some((it.settings[0].number()?, it.bout.figure.clone())));
            Series { name: row[0].settings[1].to_string(), tone: Tone::Nth(count), points: points.collect() }
        });
        Lines { series: series.collect(), up: self.metric.clone(), marks: Vec::new(), ..self.lines() }
    }

    fn lines(&self) -> Lines {
        let series = |name: &str, tone, part: &dyn Fn(&Bout) -> Option<&Figure>| {
            let points =
                self.shown[0].iter().filter_map(|it| Some((it.settings[0].number()?, part(&it.bout)?.clone())));
            let mut points: Vec<_> = points.collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Series { name: name.into(), tone, points }
        };
        type Part = fn(&Chances) -> &Figure;
        let outcomes: [(&str, Tone, Part); 3] = [
            ("loss", Tone::Against, |chances| &chances.loss),
            ("draw", Tone::Neither, |chances| &chances.draw),
            ("stalemate", Tone::Other, |chances| &chances.stalemate),
        ];
        let others =
            outcomes.into_iter().map(|(name, tone, part)| series(name, tone, &|bout| bout.chances.as_ref().map(part)));
        let others = others.filter(|series| series.points.iter().any(|(_, figure)| figure.value > 0.0));
        let middle = |from: &crate::DialValue, to: &crate::DialValue| Some(from.number()?.midpoint(to.number()?));
        let marks = self.landmarks.break_even.iter().take(3).filter_map(|it| {
            Some((it.at.as_ref().map_or(middle(&it.from, &it.to), crate::DialValue::number)?, "break-even".into()))
        });
        Lines {
            across: self.names[0].clone(),
            across_unit: if self.shown[0][0].settings[0].is_percent { Unit::Share } else { Unit::Plain },
            up: if self.base.chances.is_some() { "probability".into() } else { self.metric.clone() },
            series: [series(&self.metric, Tone::For, &|bout| Some(&bout.figure))].into_iter().chain(others).collect(),
            marks: marks.collect(),
            notches: (self.landmarks.breakpoints.iter().filter_map(|it| it.to.number()).collect(), "breakpoint".into()),
        }
    }
}

impl Weights {
    /// Such as "win, in points".
    pub fn change_in(&self) -> String {
        format!("{}{}", self.metric, if self.base.unit == Unit::Plain { "" } else { ", in points" })
    }

    /// One for a step of each stat, and one for a tenth of each.
    pub fn charts(&self, seed: u64) -> [Chart; 2] {
        let steps = self.weights.iter().map(|it| (format!("{} +{}", it.label(), it.step), &it.up)).collect();
        let tenths = self.weights.iter().map(|it| (format!("{} +10%", it.label()), &it.tenth)).collect();
        [("One step", steps), ("A tenth more", tenths)].map(
            |(what, changes): (&str, Vec<(String, &Option<Figure>)>)| {
                let bars = changes
                    .iter()
                    .filter_map(|(name, change)| change.as_ref().map(|it| Bar::of(name, it, it.signed())));
                let unit = if self.base.unit == Unit::Plain { Unit::Plain } else { Unit::Points };
                let bars = Bars {
                    names: "stat".into(),
                    axis: format!("change in {}", self.change_in()),
                    unit,
                    bars: bars.collect(),
                };
                let (title, note) =
                    (format!("{what} of each stat: {}", self.title), self.sureness.describe("figures", seed));
                Chart { title, note: noted(note, &self.coverage.left_out), plot: Plot::Bars(bars) }
            },
        )
    }
}

impl Worths {
    pub fn chart(&self, seed: u64) -> Chart {
        let bars = self
            .weights
            .iter()
            .filter_map(|it| Some(Bar::of(&self.label(it), it.worth.as_ref()?, it.worth.as_ref()?.signed())));
        let unit = if self.base.unit == Unit::Plain { Unit::Plain } else { Unit::Points };
        let bars = Bars { names: self.table.clone(), axis: self.meaning(), unit, bars: bars.take(MOST_BARS).collect() };
        let note = noted(self.sureness.describe("figures", seed), &self.left_out);
        Chart { title: format!("What each is worth: {}", self.title), note, plot: Plot::Bars(bars) }
    }
}

impl Best {
    pub fn chart(&self) -> Chart {
        let bar = |(place, it): (usize, &crate::Candidate)| {
            let values: Vec<String> = it.at.iter().map(ToString::to_string).collect();
            Bar::of(&format!("{place}. {}", values.join(", ")), &it.figure, it.figure.with_interval())
        };
        let (bars, unit) = ((1..).zip(&self.top).map(bar).take(MOST_BARS).collect(), self.top[0].figure.unit);
        let bars = Bars { names: self.names.join(", "), axis: self.metric.clone(), unit, bars };
        Chart { title: self.heading(), note: noted(self.notes().join(" "), &self.left_out), plot: Plot::Bars(bars) }
    }
}
