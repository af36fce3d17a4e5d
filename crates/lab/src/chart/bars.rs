//! Bars that lie on their sides, so that long names stay readable.

use maud::html;

use super::{Drawing, INK, PALE_INK, RULE, Ruler, Tone, label, px, widest};
use crate::{Unit, printable};

pub struct Bars {
    /// What the bars' names are, and what their lengths measure.
    pub names: String,
    pub axis: String,
    pub unit: Unit,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub name: String,
    pub value: f64,
    /// Drawn as a whisker, if it was simulated.
    pub interval: Option<(f64, f64)>,
    pub text: String,
    pub tone: Tone,
}

const LENGTH: f64 = 520.0;
const PITCH: f64 = 22.0;

impl Bars {
    pub(super) fn draw(&self) -> Drawing {
        let ends = self.bars.iter().flat_map(|bar| bar.interval.map_or([bar.value; 2], <[f64; 2]>::from));
        let ruler = Ruler::around(ends.chain([0.0]), self.unit);
        let left = widest(self.bars.iter().map(|bar| &bar.name).chain([&self.names])) + 12.0;
        let x = |number: f64| px(left + LENGTH * ruler.share(if number.is_nan() { 0.0 } else { number }));
        let (top, bottom) = (18.0, 18.0 + PITCH * self.bars.len() as f64);
        let shapes = html! {
            text x=(left - 8.0) y="10" text-anchor="end" fill=(PALE_INK) { (label(&self.names)) }
            @for (share, text) in ruler.ticks() {
                @let x = px(left + LENGTH * share);
                line x1=(x) x2=(x) y1=(top) y2=(bottom) stroke=(RULE) {}
                text x=(x) y=(bottom + 16.0) text-anchor="middle" fill=(PALE_INK) { (text) }
            }
            @for (count, bar) in self.bars.iter().enumerate() {
                @let middle = top + PITCH * (count as f64 + 0.5);
                @let (from, to) = (x(0.0).min(x(bar.value)), x(0.0).max(x(bar.value)));
                text x=(left - 8.0) y=(middle + 4.0) text-anchor="end" { (label(&bar.name)) }
                rect x=(from) y=(middle - 7.5) width=(px(to - from)) height="15" fill=(bar.tone.colour()) {}
                @if let Some((low, high)) = bar.interval {
                    path d=(format!("M{} {}v8m0 -4H{}m0 -4v8", x(low), middle - 4.0, x(high))) stroke=(INK) fill="none" {}
                }
                text x=(left + LENGTH + 14.0) y=(middle + 4.0) { (label(&bar.text)) }
            }
            line x1=(x(0.0)) x2=(x(0.0)) y1=(top) y2=(bottom) stroke=(PALE_INK) {}
            text x=(left + LENGTH / 2.0) y=(bottom + 36.0) text-anchor="middle" { (printable(&self.axis)) }
        };
        Drawing {
            width: left + LENGTH + 18.0 + widest(self.bars.iter().map(|bar| &bar.text)),
            height: bottom + 40.0,
            shapes,
        }
    }
}
