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
use tiltyard_lang::suggest::{counted, grouped};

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
    let lines = match method {
        Method::Exact { error, .. } => vec![format!("Exact, to within {}.", digits::bound(*error))],
        Method::Simulated { battles, seed, reason, stopped_early, .. } => {
            let mut lines = vec![format!(
                "Simulated: {} with seed {seed}. The intervals are 95%.",
                counted(*battles as usize, run)
            )];
            lines.extend(
                stopped_early
                    .iter()
                    .map(|why| format!("It stopped early, after {}, because {why}.", grouped(*battles))),
            );
            lines.extend(reason.iter().map(|why| format!("It was not solved exactly, because {why}.")));
            if !tried_hardest && reason.as_ref().is_some_and(|why| !why.contains("`uniform`")) {
                lines.push("--exact has a far larger budget.".into());
            }
            lines
        }
        _ => Vec::new(),
    };
    lines.iter().map(|line| format!("{}\n", faint(line))).collect()
}
