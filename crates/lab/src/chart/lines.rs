//! Lines over the values of one dial.

use maud::html;

use super::{Drawing, INK, LETTER, PALE_INK, RULE, Ruler, Tone, label, px, shortened, widest};
use crate::{Figure, Unit, printable};

pub struct Lines {
    pub across: String,
    pub across_unit: Unit,
    pub up: String,
    pub series: Vec<Series>,
    /// Places along the bottom that get a named upright line.
    pub marks: Vec<(f64, String)>,
    /// Places that get a small triangle, and what those mean.
    pub notches: (Vec<f64>, String),
}

pub struct Series {
    pub name: String,
    pub tone: Tone,
    pub points: Vec<(f64, Figure)>,
}

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 300.0;
const MOST_DOTS: usize = 64;

impl Tone {
    /// So that the lines can be told apart with no colour at all.
    fn dashes(self) -> &'static str {
        match self {
            Tone::For => "none",
            Tone::Against => "7 3",
            Tone::Neither => "2 3",
            Tone::Other => "9 3 2 3",
            Tone::Nth(count) => ["none", "7 3", "2 3", "9 3 2 3", "13 4"][count % 5],
        }
    }
}

impl Lines {
    pub(super) fn draw(&self) -> Drawing {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let unit = points().map(|(_, figure)| figure.unit).next().unwrap_or(Unit::Plain);
        let across = Ruler::tight(points().map(|(at, _)| *at), self.across_unit);
        let ends = points().flat_map(|(_, it)| if it.is_exact() { [it.value; 2] } else { [it.low, it.high] });
        let up = Ruler::around(ends.chain((unit != Unit::Plain).then_some(0.0)), unit);
        let left = widest(up.ticks().iter().map(|(_, text)| text)) + 32.0;
        // Where each series' key starts. They go on in another line when one is full.
        let keys = self.series.iter().scan((0.0, 8.0), |(next, line), series| {
            let width = 48.0 + LETTER * label(&series.name).len() as f64;
            if *next + width > WIDTH {
                (*next, *line) = (0.0, *line + 16.0);
            }
            Some((left + std::mem::replace(next, *next + width), *line))
        });
        let keys: Vec<(f64, f64)> = keys.collect();
        let top = 36.0 + keys.last().map_or(8.0, |(_, line)| *line);
        let (x, y) = (|at: f64| px(left + WIDTH * across.share(at)), |at: f64| px(top + HEIGHT * (1.0 - up.share(at))));
        let corners = |points: &mut dyn Iterator<Item = (f64, f64)>| {
            points.map(|(across, up)| format!("{},{}", x(across), y(up))).collect::<Vec<_>>().join(" ")
        };
        let bottom = top + HEIGHT;
        let shapes = html! {
            @for (share, text) in up.ticks() {
                @let y = px(top + HEIGHT * (1.0 - share));
                line x1=(left) x2=(left + WIDTH) y1=(y) y2=(y) stroke=(RULE) {}
                text x=(left - 8.0) y=(y + 4.0) text-anchor="end" fill=(PALE_INK) { (text) }
            }
            @for (share, text) in across.ticks() {
                @let x = px(left + WIDTH * share);
                line x1=(x) x2=(x) y1=(bottom) y2=(bottom + 4.0) stroke=(PALE_INK) {}
                text x=(x) y=(bottom + 18.0) text-anchor="middle" fill=(PALE_INK) { (text) }
            }
            line x1=(left) x2=(left + WIDTH) y1=(bottom) y2=(bottom) stroke=(PALE_INK) {}
            @for (at, text) in &self.marks {
                line x1=(x(*at)) x2=(x(*at)) y1=(top - 4.0) y2=(bottom) stroke=(INK) stroke-dasharray="3 3" {}
                text x=(x(*at)) y=(top - 9.0) text-anchor=(if across.share(*at) > 0.85 { "end" } else { "middle" }) { (label(text)) }
            }
            @for at in &self.notches.0 {
                path d=(format!("M{} {}l4 8h-8z", x(*at), bottom - 8.0)) fill=(INK) {}
            }
            @for (series, (key, line)) in self.series.iter().zip(keys) {
                @let (colour, dashes) = (series.tone.colour(), series.tone.dashes());
                // A line breaks where there is no value.
                @for run in series.points.split(|(_, figure)| figure.is_missing()) {
                    @if run.iter().any(|(_, figure)| !figure.is_exact()) {
                        @let band = run.iter().map(|(at, it)| (*at, it.high)).chain(run.iter().rev().map(|(at, it)| (*at, it.low)));
                        polygon points=(corners(&mut { band })) fill=(colour) fill-opacity="0.2" {}
                    }
                    polyline points=(corners(&mut run.iter().map(|(at, it)| (*at, it.value))))
                        fill="none" stroke=(colour) stroke-width="2" stroke-dasharray=(dashes) stroke-linejoin="round" {}
                    @for (at, figure) in run.iter().filter(|_| series.points.len() <= MOST_DOTS) {
                        circle cx=(x(*at)) cy=(y(figure.value)) r="2.5" fill=(colour) { title { (figure) } }
                    }
                }
                @if self.series.len() > 1 {
                    line x1=(key) x2=(key + 26.0) y1=(line) y2=(line) stroke=(colour) stroke-width="2" stroke-dasharray=(dashes) {}
                    text x=(key + 32.0) y=(line + 4.0) { (label(&series.name)) }
                }
            }
            @if !self.notches.0.is_empty() {
                text x=(left + WIDTH) y="12" text-anchor="end" { "▲ " (self.notches.1) }
            }
            text x=(left + WIDTH / 2.0) y=(bottom + 38.0) text-anchor="middle" { (printable(&self.across)) }
            text transform={"translate(10 " (top + HEIGHT / 2.0) ") rotate(-90)"} text-anchor="middle" {
                (shortened(&printable(&self.up), 44))
            }
        };
        Drawing { width: left + WIDTH + 20.0, height: bottom + 42.0, shapes }
    }
}
