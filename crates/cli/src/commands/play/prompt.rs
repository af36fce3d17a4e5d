//! What a person who plays in the terminal is shown, and what their entries mean.

use tiltyard::{Advice, Outcome, Played, Value, Waiting};
use tiltyard_lab::digits;

use crate::show::table::Table;
use crate::show::{bold, faint, printable};

pub enum Entry {
    Option(usize),
    Undo,
    Hint,
    Quit,
    /// With what to do instead.
    Wrong(String),
}

const WIDTH: usize = 100;
/// Of more options than this, those in the middle are not listed.
const MOST_LISTED: usize = 120;

/// The pieces in lines of at most [`WIDTH`] letters, but for a piece that is longer by itself.
fn wrapped(pieces: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut().filter(|line| line.chars().count() + piece.chars().count() + 3 <= WIDTH) {
            Some(line) => *line += &format!("   {piece}"),
            None => lines.push(format!("  {piece}")),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(3 * WIDTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// An option as it stands after its number. One that is another number would be taken for the one to type.
fn named(waiting: &Waiting, option: &Value) -> String {
    let misleads = (1..).zip(&waiting.options).any(|(number, it)| it.number().is_some() && *it != Value::Int(number));
    printable(&shortened(&if misleads { format!("{} {option}", waiting.name) } else { option.to_string() }))
}

pub fn question(state: &[(String, String)], waiting: &Waiting, people: [bool; 2]) -> String {
    let state = wrapped(state.iter().map(|(name, value)| printable(&shortened(&format!("{name} {value}")))));
    let who = if people == [true; 2] { format!("The {} side's", waiting.side.name()) } else { "Your".into() };
    let at_once = if waiting.other_options.len() > 1 { ", while the other side chooses too" } else { "" };
    let count = waiting.options.len();
    let options = (1..).zip(&waiting.options).filter_map(|(number, option)| match number {
        _ if number <= MOST_LISTED / 2 || number + MOST_LISTED / 2 > count => {
            Some(format!("{number}) {}", named(waiting, option)))
        }
        _ => (number == MOST_LISTED / 2 + 1).then(|| "...".into()),
    });
    let heading = bold(&printable(&format!("{who} choice: {}{at_once}", waiting.name)));
    let keys = faint("(or undo, hint, quit)");
    let state: String = state.lines().map(|line| format!("{}\n", faint(line))).collect();
    format!("\n{state}{heading} {keys}\n{}", wrapped(options))
}

pub fn entry(line: &str, waiting: &Waiting) -> Entry {
    let count = waiting.options.len();
    if let Some(number) = line.parse().ok().filter(|number| (1..=count).contains(number)) {
        return Entry::Option(number - 1);
    }
    let position = |name: &str| tiltyard::tools::live::position_by_name(&waiting.options, &name.trim().into());
    match (position(line), line.strip_prefix(&waiting.name).and_then(position)) {
        (Some(position), _) if line.parse::<f64>().is_ok() => {
            return Entry::Wrong(format!("For {} {line}, type that, or {}.", waiting.name, position + 1));
        }
        (Some(position), _) | (_, Some(position)) => return Entry::Option(position),
        _ => {}
    }
    match line.to_lowercase().as_str() {
        "u" | "undo" => Entry::Undo,
        "h" | "hint" | "?" => Entry::Hint,
        "q" | "quit" | "exit" => Entry::Quit,
        _ => {
            let what =
                if line.is_empty() { String::new() } else { format!("`{}` is not an option. ", shortened(line)) };
            Entry::Wrong(format!("{what}Type a number from 1 to {count}, an option's name, undo, hint or quit."))
        }
    }
}

pub fn hint(advice: &Advice, waiting: &Waiting) -> String {
    let most = advice.options.iter().filter_map(|it| it.worth).fold(f64::NEG_INFINITY, f64::max);
    let are_alike = advice.options.iter().all(|it| it.worth.is_none_or(|worth| worth == most));
    let mut table = Table::aligned("rllll");
    for (number, worth) in (1..).zip(&advice.options).filter(|(_, it)| it.worth.is_some()) {
        let mark = match worth.share {
            Some(1.0) => "best".into(),
            Some(share) if share > 0.0 => format!("best {} of the time", digits::pick(share)),
            None if worth.worth == Some(most) && !are_alike => "looks best".into(),
            _ => String::new(),
        };
        let [figure, win] = digits::worth(worth, advice);
        table.row([format!("{number})"), named(waiting, &worth.option), figure, win, bold(&mark)]);
    }
    format!("{table}{}\n", faint(&printable(&digits::advice(advice))))
}

/// How it went for the one person who played.
pub fn verdict(played: &Played, people: [bool; 2]) -> String {
    match (played.outcome, people) {
        (Some(Outcome::Win), [true, false]) | (Some(Outcome::Loss), [false, true]) => format!("{}\n", bold("You win.")),
        (Some(Outcome::Loss), [true, false]) | (Some(Outcome::Win), [false, true]) => {
            format!("{}\n", bold("You lose."))
        }
        _ => String::new(),
    }
}
