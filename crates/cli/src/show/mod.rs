//! Results as people read them. Text is always written with its colours, and the stream drops them off a terminal.

pub mod chart;
pub mod claims;
pub mod distribution;
pub mod log;
pub mod table;

use std::io::Write;

use anstyle::{AnsiColor, Style};
use tiltyard::{Method, Outcome};
pub use tiltyard_lab::printable;
use tiltyard_lab::{Lab, LeftOut, Sureness, digits};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn painted(style: Style, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{text}{style:#}") }
}

pub fn bold(text: &str) -> String {
    painted(Style::new().bold(), text)
}

pub fn faint(text: &str) -> String {
    painted(Style::new().dimmed(), text)
}

/// Blue and yellow stay apart for colour-blind readers.
pub fn colour_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Win => AnsiColor::Blue.on_default(),
        Outcome::Loss => AnsiColor::Yellow.on_default(),
        _ => Style::new(),
    }
}

/// Writes to standard error. If that is closed, there is nobody left to tell.
pub fn message(text: &str) {
    _ = writeln!(anstream::stderr(), "{text}");
}

/// What a result of the lab's leaves out, a line for each.
pub fn left_out(all: &[LeftOut]) -> String {
    all.iter().map(|it| format!("{}\n", printable(&it.advised()))).collect()
}

/// The same on standard error, for a result that has no place for it.
pub fn note_left_out(all: &[LeftOut]) {
    all.iter().for_each(|it| message(&format!("{}: {}", bold("note"), printable(&it.advised()))));
}

/// The sentences that name a result's players.
pub fn players(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

/// The same on standard error, for a result that has no place for them.
pub fn note_players(lines: &[String]) {
    lines.iter().for_each(|line| message(&format!("{}: {}", bold("note"), printable(line))));
}

/// Parts of a result with a blank line between them. Empty ones are dropped.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Says how the lab's figures, one for each of some `things`, were found, and why.
pub fn sureness(sureness: &Sureness, things: &str, lab: &Lab) -> String {
    let lines = [Some(sureness.describe(things, lab.seed())), why_simulated(sureness, lab)];
    lines.iter().flatten().map(|line| format!("{}\n", faint(&printable(line)))).collect()
}

pub fn why_simulated(sureness: &Sureness, lab: &Lab) -> Option<String> {
    lab.reason_to_simulate().filter(|_| sureness.simulated > 0).map(|why| format!("Not solved exactly, because {why}."))
}

/// Says how a result was found, and why. `run` is the word for one of what was simulated.
pub fn method(method: &Method, run: &str, tried_hardest: bool) -> String {
    with_hint(digits::method(method, run), method, tried_hardest)
}

/// Such lines, and the way to try harder if that might help.
pub fn with_hint(mut lines: Vec<String>, method: &Method, tried_hardest: bool) -> String {
    if !tried_hardest && matches!(method, Method::Simulated { needs_more_effort: true, .. }) {
        lines.push("--exact has a far larger budget.".into());
    }
    lines.iter().map(|line| format!("{}\n", faint(&printable(line)))).collect()
}

/// The verdict on a stored battle that would go another way now.
pub fn mended() -> String {
    let why = "This is the battle as it went, but it hung on a fault in Tiltyard that has since been mended.";
    format!("{} {why}\nThe same rules and dice now go another way.", painted(GOOD, "Verified as recorded."))
}

pub fn warnings(pack: &tiltyard::Pack) {
    pack.warnings(true).iter().for_each(|warnings| message(&format!("{warnings}\n")));
}
