//! `tiltyard diff`

use tiltyard::tools::words::{counted, grouped};
use tiltyard_lab::{Changed, Diff, DiffError, Moved, Shift, Unit};

use super::Done;
use crate::arguments;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};

const MOST_NUMBERS: usize = 60;
const MOST_MATCHUPS: usize = 15;

pub fn run(arguments: &arguments::Diff) -> Result<Done, Failure> {
    let (how, lineup) = (&arguments.how, arguments.seats.lineup());
    let (old, new) = (crate::vocabulary::load(&arguments.old)?, how.common.load(&arguments.new)?);
    let lab = how.analysis.lab()?;
    let diff = lab.diff(&old, &new, &lineup).map_err(|DiffError { is_of_the_old, error }| {
        Commands(if is_of_the_old { &arguments.old } else { &arguments.new }).failure(error)
    })?;
    let text = || {
        let sureness = (!diff.coverage.played.is_empty()).then(|| show::sureness(&diff.sureness, "changes", &lab));
        let (rules, sureness) = (rules(&diff).unwrap_or_default(), sureness.unwrap_or_default());
        show::paragraphs([numbers(&diff), rules, matchups(&diff), coverage(&diff), claims(&diff), sureness])
    };
    how.done(&lab, &diff, |csv| csv.diff(&diff), text)
}

fn more(count: usize, most: usize) -> String {
    if count > most {
        format!("  {}\n", faint(&format!("{} more in --csv", grouped((count - most) as u64))))
    } else {
        String::new()
    }
}

fn ends<T>(changed: &Changed<T>, shown: impl Fn(&T) -> String) -> [String; 3] {
    let end = |end: &Option<T>, word| end.as_ref().map_or(faint(word), &shown);
    [end(&changed.from, "new"), "→".into(), end(&changed.to, "gone")]
}

fn numbers(diff: &Diff) -> String {
    if diff.numbers.is_empty() {
        return "No number changed.\n".into();
    }
    let mut table = Table::aligned("lrll");
    for changed in diff.numbers.iter().take(MOST_NUMBERS) {
        table.row([printable(&changed.name)].into_iter().chain(ends(changed, |value| printable(&value.to_string()))));
    }
    format!("{}\n{table}{}", bold("Numbers"), more(diff.numbers.len(), MOST_NUMBERS))
}

fn rules(diff: &Diff) -> Option<String> {
    let lines = diff.rules.iter().map(|rule| match (&rule.from, &rule.to) {
        (None, _) => format!("  {} is new\n", rule.name),
        (_, None) => format!("  {} is gone\n", rule.name),
        _ => format!("  {} has changed\n", rule.name),
    });
    (!diff.rules.is_empty()).then(|| format!("{}\n{}", bold("Rules"), lines.collect::<String>()))
}

fn matchups(diff: &Diff) -> String {
    let played: usize = diff.coverage.played.iter().map(|played| played.matchups).sum();
    let unclear = match diff.unclear {
        0 => String::new(),
        count => format!(
            "{} may have moved, by no more than chance would explain. A larger --simulate would tell.\n",
            counted(count, "matchup")
        ),
    };
    if diff.matchups.is_empty() {
        let what = if diff.metric == "win" { "the odds or the length".into() } else { printable(&diff.metric) };
        return match played {
            0 if diff.coverage.left_out.is_empty() => "There is no battle to compare. A --metric needs none.\n".into(),
            0 => "No matchup was played.\n".into(),
            _ => format!("No change was seen in {what} of the {} played.\n{unclear}", counted(played, "matchup")),
        };
    }
    // Each battle has a table of its own, the one that moved furthest first.
    let mut battles: Vec<Vec<&Moved>> = Vec::new();
    for moved in &diff.matchups {
        match battles.iter_mut().find(|same| same[0].battle == moved.battle) {
            Some(same) => same.push(moved),
            None => battles.push(vec![moved]),
        }
    }
    let has_several = diff.coverage.played.len() > 1;
    let tables = battles.iter().map(|moved| {
        let name = moved[0].battle.as_deref().filter(|_| has_several).unwrap_or_default();
        format!(
            "{}{}",
            table(name, &diff.metric, &moved[..moved.len().min(MOST_MATCHUPS)]),
            more(moved.len(), MOST_MATCHUPS)
        )
    });
    let count = faint(&format!("{} of {} moved", grouped(diff.matchups.len() as u64), grouped(diff.compared as u64)));
    format!("{} {count}\n{}{unclear}", bold("Matchups"), show::paragraphs(tables))
}

/// It has a figure's columns only if that has moved somewhere, and tells more than the others do.
fn table(corner: &str, metric: &str, all: &[&Moved]) -> Table {
    type Column = fn(&Moved) -> Option<&Shift>;
    fn has_moved(shift: Option<&Shift>) -> bool {
        shift.is_some_and(|shift| shift.moved)
    }
    let only_draws = |it: &&Moved| has_moved(it.draw.as_ref()) && !it.metric.moved && !has_moved(it.loss.as_ref());
    let columns: [(&str, Column, bool); 4] = [
        (metric, |it| Some(&it.metric), true),
        ("loss", |it| it.loss.as_ref(), all.iter().any(|it| has_moved(it.loss.as_ref()))),
        ("draw", |it| it.draw.as_ref(), all.iter().any(only_draws)),
        ("rounds", |it| it.length.as_ref(), all.iter().any(|it| has_moved(it.length.as_ref()))),
    ];
    let columns = || columns.iter().filter(|(.., is_shown)| *is_shown);
    let mut table = Table::aligned(&format!("l{}", "rlrr".repeat(columns().count())));
    let headings = columns().flat_map(|(name, column, _)| {
        let is_plain = all.iter().filter_map(|it| column(it)).all(|shift| shift.from.unit == Unit::Plain);
        [faint(&printable(name)), String::new(), String::new(), faint(if is_plain { "change" } else { "points" })]
    });
    table.row([faint(&printable(corner))].into_iter().chain(headings));
    for moved in all {
        let cells =
            |shift: &Shift| [shift.from.with_interval(), "→".into(), shift.to.with_interval(), shift.change.signed()];
        let cells = columns().flat_map(|(_, column, _)| column(moved).map(cells).unwrap_or_default());
        table.row([printable(&moved.name())].into_iter().chain(cells));
    }
    table
}

fn coverage(diff: &Diff) -> String {
    let battles = diff.coverage.played.iter().filter(|_| diff.matchups.first().is_none_or(|it| it.battle.is_some()));
    let played: Vec<String> =
        battles.map(|it| format!("{} of {}", counted(it.matchups, "matchup"), it.battle)).collect();
    let played = (!played.is_empty()).then(|| printable(&format!("Played {}.", played.join(", and "))) + "\n");
    played.unwrap_or_default() + &show::left_out(&diff.coverage.left_out)
}

fn claims(diff: &Diff) -> String {
    let mut table = Table::aligned("rlll");
    for claim in &diff.claims {
        table.row(ends(claim, |verdict| show::claims::verdict(*verdict)).into_iter().chain([printable(&claim.name)]));
    }
    if diff.claims.is_empty() { "No claim flipped.\n".into() } else { format!("{}\n{table}", bold("Claims")) }
}
