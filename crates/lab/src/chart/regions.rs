//! A map of which option is best where. Each has a colour, and its letter here and there.

use maud::html;

use super::{Drawing, INK, LETTER, PALE_INK, RULE, Ruler, label, px, widest};
use crate::Unit;
use crate::choices::{Axis, Picture};

pub struct Regions(pub Picture);

const COLOURS: [&str; 7] = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#8a949e"];
const ANY: &str = "#c9cfd6";
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 400.0;
const LARGEST_CELL: f64 = 40.0;
/// Letters stand about this far apart.
const APART: f64 = 40.0;
const KEY_PITCH: f64 = 20.0;
const MOST_IN_KEY: usize = 16;

/// How far along each round value lies, in cells.
fn ticks(axis: &Axis) -> Vec<(f64, String)> {
    let ruler = Ruler::tight([0, axis.count - 1].map(|cell| axis.value(cell) as f64), Unit::Plain);
    let whole = ruler.ticks().into_iter().filter_map(|(_, text)| Some((text.parse::<i64>().ok()?, text)));
    let within = whole.filter(|(value, _)| *value <= axis.value(axis.count - 1));
    within.map(|(value, text)| ((value - axis.from) as f64 / axis.step as f64 + 0.5, text)).collect()
}

impl Regions {
    pub(super) fn draw(&self) -> Drawing {
        let Picture { across, up, options, best, share, .. } = &self.0;
        let [width, height] =
            [WIDTH / across.count as f64, HEIGHT / up.count as f64].map(|it| it.floor().min(LARGEST_CELL));
        let (left, letters) = (widest(ticks(up).iter().map(|(_, text)| text)) + 32.0, self.0.letters());
        let (right, bottom) = (left + width * across.count as f64, height * up.count as f64);
        let colour = |option: Option<usize>| option.map_or(ANY, |at| COLOURS[at.min(COLOURS.len() - 1)]);
        let look =
            |row: usize, at: usize| Some((best[row][at], share[row][at].map(|it| it == 0.0 || Picture::is_sure(it))?));
        let is_lettered = |at: usize, size: f64| at % (APART / size).ceil() as usize == (APART / size / 2.0) as usize;
        let has_ties = share.iter().flatten().any(|it| *it == Some(0.0));
        let key = options.iter().enumerate().take(MOST_IN_KEY).map(|(at, name)| (Some(at), label(name)));
        let key: Vec<_> = key.chain(has_ties.then(|| (None, "any will do".into()))).collect();
        let columns: Vec<usize> = (0..across.count).collect();
        let shapes = html! {
            rect x=(left) width=(right - left) height=(bottom) fill="none" stroke=(RULE) {}
            @for row in 0..up.count {
                @let y = bottom - height * (row + 1) as f64;
                @for run in columns.chunk_by(|a, b| look(row, *a) == look(row, *b)) {
                    @if let Some((option, is_sure)) = look(row, run[0]) {
                        rect x=(left + width * run[0] as f64) y=(y) width=(width * run.len() as f64) height=(height)
                            fill=(colour(option)) fill-opacity=[(!is_sure).then_some("0.5")] shape-rendering="crispEdges" {}
                    }
                }
            }
            @for row in (0..up.count).filter(|&row| is_lettered(row, height)) {
                @for (at, option) in best[row].iter().enumerate().filter(|(at, _)| is_lettered(*at, width)) {
                    @if let Some(option) = option {
                        text x=(left + width * (at as f64 + 0.5)) y=(bottom - height * (row as f64 + 0.5) + 4.0) text-anchor="middle" font-size="10" fill=(INK) {
                            (letters[*option])
                        }
                    }
                }
            }
            @for (along, text) in ticks(across) {
                text x=(px(left + width * along)) y=(bottom + 16.0) text-anchor="middle" fill=(PALE_INK) { (text) }
            }
            @for (along, text) in ticks(up) {
                text x=(left - 8.0) y=(px(bottom - height * along + 4.0)) text-anchor="end" fill=(PALE_INK) { (text) }
            }
            text x=(left.midpoint(right)) y=(bottom + 36.0) text-anchor="middle" { (label(&across.name)) }
            text transform={"translate(10 " (bottom / 2.0) ") rotate(-90)"} text-anchor="middle" { (label(&up.name)) }
            @for (count, (option, name)) in key.iter().enumerate() {
                @let y = KEY_PITCH * count as f64;
                rect x=(right + 16.0) y=(y) width="16" height="16" fill=(colour(*option)) {}
                text x=(right + 24.0) y=(y + 12.0) text-anchor="middle" font-size="10" fill=(INK) { (option.map_or(' ', |at| letters[at])) }
                text x=(right + 38.0) y=(y + 12.0) { (name) }
            }
        };
        let width = right + 38.0 + widest(key.iter().map(|(_, name)| name)) + LETTER;
        Drawing { width, height: (bottom + 40.0).max(KEY_PITCH * key.len() as f64), shapes }
    }
}
