//! Charts, drawn as SVG that stands alone or sits in a page.
//!
//! The colours are Okabe and Ito's, which colour-blind readers can tell apart. Blue is always for the first side and
//! orange against it, and no chart relies on colour alone.

mod bars;
mod heat;
mod lines;
mod odds;
mod regions;
mod results;

use maud::{Markup, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::vary::{number, round_step};
use crate::{Unit, printable};
pub use bars::{Bar, Bars};
pub use heat::{Heat, Patch, Scale};
pub use lines::{Lines, Series};
pub use odds::{of_course, of_distribution, of_odds};
pub use regions::Regions;

pub struct Chart {
    pub title: String,
    /// How sure its figures are.
    pub note: String,
    pub plot: Plot,
}

pub enum Plot {
    Bars(Bars),
    Heat(Heat),
    Lines(Lines),
    Regions(Regions),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    For,
    Against,
    Neither,
    Other,
    /// One of several that are on no side.
    Nth(usize),
}

/// A plot's shapes, and the room that they take.
struct Drawing {
    width: f64,
    height: f64,
    shapes: Markup,
}

const INK: &str = "#1f2933";
const PALE_INK: &str = "#616e7c";
const RULE: &str = "#e1e5ea";
/// About the width of a letter, at the size of all but the title.
const LETTER: f64 = 7.0;
const MARGIN: f64 = 16.0;
const LONGEST_LABEL: usize = 28;

impl Tone {
    fn colour(self) -> &'static str {
        match self {
            Tone::For => "#0072b2",
            Tone::Against => "#e69f00",
            Tone::Neither => "#8a949e",
            Tone::Other => "#cc79a7",
            Tone::Nth(count) => ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", INK][count % 7],
        }
    }
}

/// One picture, with the charts one under another.
pub fn svg(charts: &[Chart]) -> Markup {
    let drawings: Vec<Drawing> = charts.iter().map(Chart::draw).collect();
    let width = drawings.iter().map(|drawing| drawing.width).fold(0.0, f64::max).ceil();
    let tops: Vec<f64> = drawings.iter().scan(0.0, |top, it| Some(std::mem::replace(top, *top + it.height))).collect();
    let height = drawings.iter().map(|drawing| drawing.height).sum::<f64>().ceil();
    // A screen reader does not look for links inside a picture.
    let has_links = charts.iter().any(|chart| matches!(&chart.plot, Plot::Heat(heat) if !heat.links.is_empty()));
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role=(if has_links { "group" } else { "img" }) width=(width) height=(height) viewBox={"0 0 " (width) " " (height)}
            font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="12" fill=(INK) {
            title { (charts.first().map(|chart| printable(&chart.title)).unwrap_or_default()) }
            rect width="100%" height="100%" fill="#ffffff" {}
            @for (drawing, top) in drawings.iter().zip(tops) {
                g transform={"translate(0 " (px(top)) ")"} { (drawing.shapes) }
            }
        }
    }
}

impl Chart {
    fn draw(&self) -> Drawing {
        let plot = match &self.plot {
            Plot::Bars(bars) => bars.draw(),
            Plot::Heat(heat) => heat.draw(),
            Plot::Lines(lines) => lines.draw(),
            Plot::Regions(regions) => regions.draw(),
        };
        let width = plot.width.max(480.0);
        let (title, note) = (wrapped(&self.title, width / 9.0), wrapped(&self.note, width / 6.2));
        let top = MARGIN + 20.0 * title.len() as f64 + 15.0 * note.len() as f64 + 10.0;
        let shapes = html! {
            @for (count, line) in title.iter().enumerate() {
                text x=(MARGIN) y=(MARGIN + 14.0 + 20.0 * count as f64) font-size="15" font-weight="600" { (line) }
            }
            @for (count, line) in note.iter().enumerate() {
                text x=(MARGIN) y=(MARGIN + 20.0 * title.len() as f64 + 11.0 + 15.0 * count as f64) font-size="11" fill=(PALE_INK) { (line) }
            }
            g transform={"translate(" (MARGIN) " " (top) ")"} { (plot.shapes) }
        };
        Drawing { width: width + 2.0 * MARGIN, height: top + plot.height + MARGIN, shapes }
    }
}

fn wrapped(text: &str, letters: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace().map(|word| shortened(word, letters as usize)) {
        match lines.last_mut().filter(|line| ((line.width() + word.width()) as f64) < letters) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word),
        }
    }
    lines
}

/// A text of at most so many letters' width.
pub fn shortened(text: &str, most: usize) -> String {
    let mut room = most.saturating_sub(1);
    let fits = |letter: &char| room.checked_sub(letter.width().unwrap_or(0)).map(|left| room = left).is_some();
    if text.width() <= most { text.into() } else { text.chars().take_while(fits).chain(['…']).collect() }
}

fn label(text: &str) -> String {
    shortened(&printable(text), LONGEST_LABEL)
}

fn widest<'t>(texts: impl IntoIterator<Item = &'t String>) -> f64 {
    LETTER * texts.into_iter().map(|text| label(text).width()).max().unwrap_or(0) as f64
}

fn px(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// Round numbers along an axis.
struct Ruler {
    low: f64,
    high: f64,
    step: f64,
    unit: Unit,
}

impl Ruler {
    /// One whose ends are round, and which holds all these numbers.
    fn around(numbers: impl IntoIterator<Item = f64>, unit: Unit) -> Ruler {
        let Ruler { low, high, step, .. } = Ruler::tight(numbers, unit);
        Ruler { low: (low / step + 1e-9).floor() * step, high: (high / step - 1e-9).ceil() * step, step, unit }
    }

    /// One that ends where the numbers do.
    fn tight(numbers: impl IntoIterator<Item = f64>, unit: Unit) -> Ruler {
        let finite = numbers.into_iter().filter(|number| number.abs() < 1e300);
        let (low, high) =
            finite.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
        let (low, high) = match low {
            f64::INFINITY => (0.0, 1.0),
            _ if high - low > 1e-9 * high.abs().max(1e-6) => (low, high),
            _ => (low, low + (low.abs() / 10.0).max(if unit == Unit::Plain { 1.0 } else { 0.01 })),
        };
        Ruler { low, high, step: round_step((high - low) / 6.0), unit }
    }

    /// How far along a number lies, from 0 to 1.
    fn share(&self, number: f64) -> f64 {
        ((number - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        let (first, last) = ((self.low / self.step - 1e-6).ceil(), (self.high / self.step + 1e-6).floor());
        let ticks = (0..=(last - first) as i32).map(|count| (first + f64::from(count)) * self.step);
        ticks.map(|tick| (self.share(tick), tick_text(tick, self.unit))).collect()
    }
}

fn tick_text(tick: f64, unit: Unit) -> String {
    let text = number(if unit == Unit::Plain { tick } else { 100.0 * tick }, false).to_string();
    if unit == Unit::Share { text + "%" } else { text }
}

impl Chart {
    /// With these sentences before its note.
    pub(crate) fn noting(self, lines: &[String]) -> Chart {
        let note = lines.iter().map(|line| line.replace('`', "")).chain([self.note]).collect::<Vec<_>>().join(" ");
        Chart { note, ..self }
    }
}
