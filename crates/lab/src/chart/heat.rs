//! A grid of shaded cells, each with its figure written in it while there is room.

use maud::html;

use super::{Drawing, INK, PALE_INK, Ruler, label, px, shortened, tick_text, widest};
use crate::sweep::is_kept;
use crate::{Unit, printable};

pub struct Heat {
    /// What the rows are, and their names.
    pub down: (String, Vec<String>),
    pub across: (String, Vec<String>),
    /// Along each row in turn.
    pub patches: Vec<Patch>,
    pub scale: Scale,
    /// What the shade shows.
    pub key: String,
    /// In a page, where each patch leads. Otherwise empty.
    pub links: Vec<String>,
}

pub struct Patch {
    pub text: String,
    /// Not a number if it has no value.
    pub value: f64,
}

/// How values become shades.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    low: f64,
    high: f64,
    /// Whether the middle is neutral, with orange below it and blue above.
    is_two_sided: bool,
    unit: Unit,
}

type Colour = [u8; 3];
const TWO_SIDED: [Colour; 5] = [[179, 88, 6], [244, 181, 96], [247, 247, 247], [126, 184, 222], [0, 90, 150]];
const ONE_SIDED: [Colour; 5] = [[247, 244, 250], [208, 200, 228], [158, 143, 200], [112, 88, 166], [66, 34, 118]];
const NO_VALUE: Colour = [205, 209, 213];
/// A grid with more rows or columns than this has no room for figures.
const MOST_WRITTEN: usize = 18;
const LARGEST: f64 = 900.0;
const KEY_WIDTH: f64 = 240.0;
const KEY_STEPS: usize = 24;

impl Scale {
    pub fn around(middle: f64, reach: f64, unit: Unit) -> Scale {
        Scale { low: middle - reach, high: middle + reach, is_two_sided: true, unit }
    }

    /// One that suits these values: round 50% for probabilities, round 0 if they have both signs, and else from least
    /// to most.
    pub fn of(values: impl IntoIterator<Item = f64>, unit: Unit) -> Scale {
        let Ruler { low, high, .. } = Ruler::around(values, unit);
        match unit {
            Unit::Share if low >= 0.0 && high <= 1.0 && high > 0.5 => Scale::around(0.5, 0.5, unit),
            _ if unit == Unit::Points || (low < 0.0 && high > 0.0) => Scale::around(0.0, high.max(-low), unit),
            _ => Scale { low, high, is_two_sided: false, unit },
        }
    }

    /// One from the least of these values to the most, with no middle that means anything.
    pub fn rising(values: impl IntoIterator<Item = f64>, unit: Unit) -> Scale {
        let Ruler { low, high, .. } = Ruler::around(values, unit);
        Scale { low, high, is_two_sided: false, unit }
    }

    /// How far along it a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> Option<f64> {
        Some(((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)).filter(|share| !share.is_nan())
    }

    pub fn ends(&self) -> (String, String) {
        (tick_text(self.low, self.unit), tick_text(self.high, self.unit))
    }

    /// The shade of a value, and whether text on it should be white.
    pub fn shade(&self, value: f64) -> (Colour, bool) {
        let Some(along) = self.share(value).map(|share| 4.0 * share) else { return (NO_VALUE, false) };
        let stops = if self.is_two_sided { TWO_SIDED } else { ONE_SIDED };
        let (stop, share) = ((along as usize).min(3), along - (along as usize).min(3) as f64);
        let colour: Colour = std::array::from_fn(|part| {
            (f64::from(stops[stop][part]) * (1.0 - share) + f64::from(stops[stop + 1][part]) * share) as u8
        });
        let light: f64 = colour.iter().zip([0.299, 0.587, 0.114]).map(|(part, weight)| f64::from(*part) * weight).sum();
        (colour, light < 135.0)
    }

    fn fill(&self, value: f64) -> String {
        let ([red, green, blue], _) = self.shade(value);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Heat {
    pub(super) fn draw(&self) -> Drawing {
        let (rows, columns) = (&self.down.1, &self.across.1);
        let is_written = columns.len() <= MOST_WRITTEN && rows.len() <= 4 * MOST_WRITTEN;
        let (width, height) = match is_written {
            true => {
                let roomy = (0.8 * LARGEST / columns.len() as f64).floor().min(110.0);
                ((widest(self.patches.iter().map(|patch| &patch.text)) + 8.0).max(roomy), 30.0)
            }
            false => (
                (LARGEST / columns.len() as f64).floor().clamp(2.0, 24.0),
                (LARGEST / rows.len() as f64).floor().clamp(2.0, 24.0),
            ),
        };
        let is_named = |at: usize, count: usize, pitch: f64| {
            let most = ((count as f64 * pitch / 12.0) as usize).max(2);
            count <= most || (is_kept(at, count, most) && at + 1 < count)
        };
        let is_upright = widest(columns) > width - 4.0;
        let (left, top) = (widest(rows) + 34.0, if is_upright { widest(columns) + 30.0 } else { 38.0 });
        let (right, bottom) = (left + width * columns.len() as f64, top + height * rows.len() as f64);
        let Scale { low, high, unit, .. } = self.scale;
        let shapes = html! {
            text x=(left.midpoint(right)) y="10" text-anchor="middle" fill=(PALE_INK) { (label(&self.across.0)) }
            text transform={"translate(10 " (top.midpoint(bottom)) ") rotate(-90)"} text-anchor="middle" fill=(PALE_INK) {
                (label(&self.down.0))
            }
            @for (at, name) in columns.iter().enumerate().filter(|(at, _)| is_named(*at, columns.len(), width)) {
                @let x = left + width * (at as f64 + 0.5);
                @if is_upright {
                    text transform={"translate(" (x + 4.0) " " (top - 6.0) ") rotate(-90)"} { (label(name)) }
                } @else {
                    text x=(x) y=(top - 8.0) text-anchor="middle" { (label(name)) }
                }
            }
            @for (at, name) in rows.iter().enumerate().filter(|(at, _)| is_named(*at, rows.len(), height)) {
                text x=(left - 8.0) y=(top + height * (at as f64 + 0.5) + 4.0) text-anchor="end" { (label(name)) }
            }
            @for (at, patch) in self.patches.iter().enumerate() {
                @let (row, column) = (at / columns.len(), at % columns.len());
                @let (x, y, gap) = (left + width * column as f64, top + height * row as f64, if is_written { 2.0 } else { 0.0 });
                @let shapes = html! {
                    rect x=(x) y=(y) width=(width - gap) height=(height - gap) fill=(self.scale.fill(patch.value)) {
                        @if !is_written && self.patches.len() <= 10_000 {
                            title { (label(&rows[row])) ", " (label(&columns[column])) ": " (patch.text) }
                        }
                    }
                    @if is_written {
                        @let ink = if self.scale.shade(patch.value).1 { "#ffffff" } else { INK };
                        text x=(x + width / 2.0 - 1.0) y=(y + 18.0) text-anchor="middle" fill=(ink) { (patch.text) }
                    }
                };
                @if let Some(link) = self.links.get(at) {
                    a href=(link) aria-label={(label(&rows[row])) ", " (label(&columns[column])) ": " (patch.text)} { (shapes) }
                } @else {
                    (shapes)
                }
            }
            @for step in 0..KEY_STEPS {
                @let (share, each) = ((step as f64 + 0.5) / KEY_STEPS as f64, KEY_WIDTH / KEY_STEPS as f64);
                rect x=(px(left + each * step as f64)) y=(bottom + 32.0) width=(each + 0.5) height="10"
                    fill=(self.scale.fill(low + (high - low) * share)) {}
            }
            @for share in [0.0, 0.5, 1.0] {
                text x=(left + KEY_WIDTH * share) y=(bottom + 56.0) text-anchor="middle" font-size="11" fill=(PALE_INK) {
                    (tick_text(low * (1.0 - share) + high * share, unit))
                }
            }
            text x=(left) y=(bottom + 24.0) font-size="11" fill=(PALE_INK) { "Shade: " (shortened(&printable(&self.key), 60)) }
        };
        Drawing { width: right.max(left + KEY_WIDTH + 160.0), height: bottom + 58.0, shapes }
    }
}
