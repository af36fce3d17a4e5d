//! `tiltyard diff`

use tiltyard::Pack;
use tiltyard_lab::{Changed, Diff, Shift, Unit};
use tiltyard_lang::suggest::{counted, grouped};

use super::Done;
use crate::arguments;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};

const MOST_NUMBERS: usize = 60;
const MOST_MATCHUPS: usize = 15;

pub fn run(arguments: &arguments::Diff) -> Result<Done, Failure> {
    let (how, lineup) = (&arguments.how, arguments.seats.lineup());
    let versions = [(&arguments.old, Pack::load(&arguments.old)?), (&arguments.new, how.common.load(&arguments.new)?)];
    versions.iter().try_for_each(|(path, pack)| lineup.admit(pack).map_err(|error| Commands(path).failure(error)))?;
    let lab = how.analysis.lab()?;
    let survey = |(path, pack): &(&std::path::PathBuf, Pack)| {
        lab.survey(pack, &lineup).map_err(|error| Commands(path).failure(error))
    };
    let diff = Diff::between(&survey(&versions[0])?, &survey(&versions[1])?);
    let text = || {
        let sureness = (diff.compared > 0).then(|| show::sureness(&diff.sureness, "changes", &lab));
        let parts = [Some(numbers(&diff)), rules(&diff), Some(matchups(&diff)), Some(claims(&diff)), sureness];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    };
    how.done(&diff, |csv| csv.diff(&diff), text)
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
    let Some(first) = diff.matchups.first() else {
        return match diff.compared {
            0 => "There are no matchups to compare. Name a battle's arguments, or give a --metric.\n".into(),
            count => format!("Nothing was seen to move in {}.\n", counted(count, "matchup")),
        };
    };
    let mut table = Table::aligned("lrlrrrlrr");
    let change = if first.metric.from.unit == Unit::Plain { "change" } else { "points" };
    let headings = [diff.metric.as_str()].into_iter().chain(first.loss.as_ref().map(|_| "loss"));
    let headings = headings.flat_map(|name| [faint(&printable(name)), String::new(), String::new(), faint(change)]);
    table.row([String::new()].into_iter().chain(headings));
    for moved in diff.matchups.iter().take(MOST_MATCHUPS) {
        let name =
            if moved.column.is_empty() { moved.row.clone() } else { format!("{} against {}", moved.row, moved.column) };
        let cells = |shift: &Shift| [shift.from.brief(), "→".into(), shift.to.brief(), shift.change.signed()];
        table.row([printable(&name)].into_iter().chain([&moved.metric].into_iter().chain(&moved.loss).flat_map(cells)));
    }
    let count = faint(&format!("{} of {} moved", grouped(diff.matchups.len() as u64), grouped(diff.compared as u64)));
    format!("{} {count}\n{table}{}", bold("Matchups"), more(diff.matchups.len(), MOST_MATCHUPS))
}

fn claims(diff: &Diff) -> String {
    let mut table = Table::aligned("rlll");
    for claim in &diff.claims {
        table.row(ends(claim, |verdict| show::claims::verdict(*verdict)).into_iter().chain([printable(&claim.name)]));
    }
    if diff.claims.is_empty() { "No claim flipped.\n".into() } else { format!("{}\n{table}", bold("Claims")) }
}
