//! `tiltyard best`

use tiltyard_lab::{Best, Figure, Quest};

use super::Done;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Best) -> Result<Done, Failure> {
    let (how, count) = (&arguments.how, |count: u64| usize::try_from(count).unwrap_or(usize::MAX));
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.stoppable_lab()?);
    let quest = Quest {
        lineup: arguments.seats.lineup(),
        vary: arguments.vary.clone(),
        conditions: arguments.conditions.clone(),
        top: count(arguments.top),
        is_lowest: arguments.lowest,
        tries: arguments.tries.map(count),
    };
    let best = lab.best(&pack, &quest).map_err(|error| Commands(&arguments.pack).failure(error))?;
    files::plot(arguments.plot.as_deref(), || lab.captioned([best.chart()]))?;
    if how.csv {
        show::note_players(&best.notes());
        show::note_left_out(&best.left_out);
    }
    let text = || {
        let notes = best.notes().into_iter().chain(show::why_simulated(&best.sureness, &lab));
        let notes = notes.map(|note| faint(&printable(&note)) + "\n").collect();
        show::paragraphs([
            bold(&printable(&best.heading())) + "\n",
            table(&best),
            notes,
            show::left_out(&best.left_out),
        ])
    };
    how.done(&lab, &best, |csv| csv.best(&best), text)
}

fn table(best: &Best) -> String {
    let mut table = Table::aligned(&format!("rrr{}", "l".repeat(best.names.len())));
    let headings = ["", &best.metric, if best.base.is_some() { "change" } else { "" }].map(String::from);
    table.row(headings.iter().chain(&best.names).map(|name| faint(&printable(name))));
    for it in &best.top {
        let figures = [it.place(), it.figure.to_string(), it.change.as_ref().map(Figure::signed).unwrap_or_default()];
        table.row(figures.into_iter().chain(it.at.iter().map(|value| printable(&value.to_string()))));
    }
    best.base.iter().for_each(|base| table.row([faint("now"), base.to_string()]));
    table.to_string()
}
