//! The lab's charts, small enough for a terminal.

use anstyle::{AnsiColor, Color};
use tiltyard_lab::chart::{Heat, shortened};
use tiltyard_lab::choices::Picture;
use unicode_width::UnicodeWidthStr;

use super::table::Table;
use super::{faint, painted, printable};

/// A grid with more columns than this shows a mark in each cell, and not a figure.
const MOST_WRITTEN: usize = 16;
const LONGEST_COLUMN: usize = 12;
/// From the least value to the most, so that the grid can be read with no colour.
const MARKS: [char; 5] = ['·', '░', '▒', '▓', '█'];

fn shaded(heat: &Heat, value: f64, text: &str) -> String {
    let ([red, green, blue], is_dark) = heat.scale.shade(value);
    // Nearly every terminal has these 216 colours, and some have no more.
    let level = |part: u8| (u16::from(part).saturating_sub(35) / 40) as u8;
    let paper = Color::Ansi256((16 + 36 * level(red) + 6 * level(green) + level(blue)).into());
    let ink = Color::Ansi256(if is_dark { 231 } else { 16 }.into());
    painted(ink.on(paper), text)
}

pub fn heat(heat: &Heat) -> String {
    let (rows, columns) = (&heat.down.1, &heat.across.1);
    let named = rows.iter().map(|name| shortened(&printable(name), 30)).zip(heat.patches.chunks(columns.len()));
    let corner =
        faint(&printable(&[&heat.down.0[..], &heat.across.0].join(if heat.across.0.is_empty() { "" } else { " \\ " })));
    if columns.len() > MOST_WRITTEN {
        let mut table = Table::aligned("ll");
        let ends = [&columns[0], &columns[columns.len() - 1]].map(|name| printable(name));
        table.row([corner, format!("{} … {}", ends[0], ends[1])]);
        let mark = |value: f64| heat.scale.share(value).map_or('?', |share| MARKS[((share * 5.0) as usize).min(4)]);
        named.for_each(|(name, patches)| table.row([name, patches.iter().map(|patch| mark(patch.value)).collect()]));
        let (low, high) = heat.scale.ends();
        let key = format!(
            "{} runs from {low} to {high}: {}. --csv has the figures.",
            String::from_iter(MARKS),
            printable(&heat.key)
        );
        return format!("{table}  {}\n", faint(&key));
    }
    let headings: Vec<String> = columns.iter().map(|name| shortened(&printable(name), LONGEST_COLUMN)).collect();
    let width =
        heat.patches.iter().map(|patch| &patch.text).chain(&headings).map(|text| text.width()).max().unwrap_or(0);
    let padded = |text: &str| format!("{}{text} ", " ".repeat(width + 1 - text.width()));
    let mut table = Table::aligned("ll");
    table.row([corner, headings.iter().map(|name| padded(name)).collect::<String>().trim_end().into()]);
    for (name, patches) in named {
        let cells = patches.iter().enumerate().map(|(at, patch)| {
            let text = padded(&patch.text);
            shaded(heat, patch.value, if at + 1 == patches.len() { text.trim_end() } else { &text })
        });
        table.row([name, cells.collect()]);
    }
    table.to_string()
}

/// A letter for each cell. Of a large picture, only every so many columns and rows are shown.
pub fn regions(picture: &Picture) -> String {
    const ROOM: (usize, usize) = (80, 20);
    const COLOURS: [AnsiColor; 5] =
        [AnsiColor::Blue, AnsiColor::Yellow, AnsiColor::Green, AnsiColor::Magenta, AnsiColor::Cyan];
    let (Picture { across, up, .. }, letters) = (picture, picture.letters());
    let (width, height) = (across.count.div_ceil(ROOM.0), up.count.div_ceil(ROOM.1));
    let columns: Vec<usize> = (0..across.count).step_by(width).collect();
    // Where values are sparse, the first cell of a block may have no position though another has.
    let shown = |row: usize, at: usize| {
        let mut block =
            (row..up.count).take(height).flat_map(|row| (at..across.count).take(width).map(move |at| (row, at)));
        block.find_map(|(row, at)| Some((picture.best[row][at], picture.share[row][at]?)))
    };
    let paint =
        |option: usize, text: &str| COLOURS.get(option).map_or(text.into(), |it| painted(it.on_default(), text));
    let mark = |row: usize, at: usize| match shown(row, at) {
        Some((Some(option), share)) if Picture::is_sure(share) => paint(option, &letters[option].to_string()),
        Some((Some(option), _)) => paint(option, &letters[option].to_lowercase().to_string()),
        Some((None, _)) => "·".into(),
        None => " ".into(),
    };
    let mut table = Table::aligned("rl");
    table.row([faint(&printable(&up.name))]);
    for row in (0..up.count).step_by(height).rev() {
        table.row([up.value(row).to_string(), columns.iter().map(|&at| mark(row, at)).collect()]);
    }
    let apart = columns.iter().map(|&at| across.value(at).to_string().len() + 1).fold(10, usize::max);
    let ticks = columns.iter().step_by(apart).map(|&at| format!("{:<apart$}", across.value(at)));
    table
        .row([String::new(), format!("{}  {}", ticks.collect::<String>().trim_end(), faint(&printable(&across.name)))]);
    let key = picture.options.iter().enumerate().take(26);
    let key = key.map(|(at, name)| format!("{} {}", paint(at, &letters[at].to_string()), printable(name)));
    let has_ties = picture.share.iter().flatten().any(|share| *share == Some(0.0));
    let key: Vec<String> = key.chain(has_ties.then(|| "· any will do".into())).collect();
    let doubt = picture.doubt("A small letter").map(|text| format!("{}\n", faint(&printable(&text))));
    format!("{table}  {}\n{}", key.join("   "), doubt.unwrap_or_default())
}
