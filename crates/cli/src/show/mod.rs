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
use tiltyard_lab::{Lab, Sureness, digits};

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

/// Says how the lab's figures, one for each of some `things`, were found, and why.
pub fn sureness(sureness: &Sureness, things: &str, lab: &Lab) -> String {
    let reason = lab.reason_to_simulate().filter(|_| sureness.simulated > 0);
    let lines =
        [Some(sureness.describe(things, lab.seed())), reason.map(|why| format!("Not solved exactly, because {why}."))];
    lines.iter().flatten().map(|line| format!("{}\n", faint(&printable(line)))).collect()
}

/// Says how a result was found, and why. `run` is the word for one of what was simulated.
pub fn method(method: &Method, run: &str, tried_hardest: bool) -> String {
    let mut lines = digits::method(method, run);
    if !tried_hardest && matches!(method, Method::Simulated { reason: Some(why), .. } if !why.contains("`uniform`")) {
        lines.push("--exact has a far larger budget.".into());
    }
    lines.iter().map(|line| format!("{}\n", faint(line))).collect()
}

pub fn warnings(pack: &tiltyard::Pack) {
    pack.warnings(true).iter().for_each(|warnings| message(&format!("{warnings}\n")));
}
