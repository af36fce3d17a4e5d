//! A battle's log, round by round.

use tiltyard::tools::words::counted;
use tiltyard::{Event, Outcome, Played, Value};

use super::table::Table;
use super::{bold, colour_of, faint, painted, printable};

/// Of a battle that never ends, or that ends in an error, this many events are enough.
const EXCERPT: usize = 30;

/// With `is_ending`, only the last few events are shown.
pub fn events(events: &[Event], left_out: u64, is_ending: bool) -> String {
    let skipped = if is_ending { events.len().saturating_sub(EXCERPT) } else { 0 };
    let gap = |count: usize, which: &str| {
        if count == 0 { String::new() } else { format!("{}\n", faint(&format!("... {}", counted(count, which)))) }
    };
    let mut text = gap(skipped, "earlier event");
    text += &after_round(&events[skipped..], &mut None);
    text + &gap(left_out as usize, "more event")
}

/// The events, with a heading wherever the round is not that of the last heading.
pub fn after_round<'e>(events: impl IntoIterator<Item = &'e Event>, headed: &mut Option<i64>) -> String {
    let mut text = String::new();
    for event in events {
        text += &heading(event.round, headed);
        text += &format!("  {}\n", printable(&event.text));
    }
    text
}

fn heading(round: Option<i64>, headed: &mut Option<i64>) -> String {
    let is_new = std::mem::replace(headed, round) != round;
    round.filter(|_| is_new).map(|number| format!("{}\n", bold(&format!("Round {number}")))).unwrap_or_default()
}

pub fn battle(played: &Played, arguments: &[String]) -> String {
    let shown = if played.outcome == Some(Outcome::Unfinished) {
        played.events.len().min(EXCERPT)
    } else {
        played.events.len()
    };
    let mut text =
        events(&played.events[..shown], played.events_left_out + (played.events.len() - shown) as u64, false);
    if !text.is_empty() {
        text += "\n";
    }
    text + &ending(played, arguments)
}

/// Its outcome and its tracks.
pub fn ending(played: &Played, arguments: &[String]) -> String {
    let Some(outcome) = played.outcome else {
        return format!("{}: it was left at a choice.\n", bold("stopped"));
    };
    let mut text = painted(colour_of(outcome).bold(), outcome.name());
    match (outcome, arguments) {
        (Outcome::Unfinished, _) => {
            text += ": it met the step limit (--max-steps). `odds` may prove that it never ends."
        }
        (Outcome::Win | Outcome::Loss, [first, _]) if first.starts_with(char::is_uppercase) => {
            text += &format!(" for {}", printable(first))
        }
        _ => {}
    }
    let mut tracks = Table::aligned("lr");
    for (name, value) in &played.tracks {
        match value {
            Value::Record(keys) => keys
                .iter()
                .for_each(|(key, value)| tracks.row([format!("{name}[{}]", printable(key)), value.to_string()])),
            _ => tracks.row([name.clone(), value.to_string()]),
        }
    }
    format!("{text}\n{tracks}")
}
