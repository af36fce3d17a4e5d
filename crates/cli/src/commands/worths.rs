//! `tiltyard weights --without` and `--adding`

use tiltyard::Outcome;
use tiltyard::tools::words::grouped;
use tiltyard_lab::{Figure, Mark, Rows, Worths, digits};

use super::Done;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, colour_of, faint, painted, printable};
use crate::{arguments, files};

/// Of a longer ranking, so many are shown at the top and so many at the bottom.
const SHOWN: (usize, usize) = (30, 10);

pub fn run(arguments: &arguments::Weights, table: &str) -> Result<Done, Failure> {
    let how = &arguments.how;
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.stoppable_lab()?);
    let rows = Rows { table: table.into(), adds: arguments.adding.is_some(), lists: arguments.lists.clone() };
    let worths = lab.worths(&pack, &arguments.seats.lineup(), &rows);
    let worths = worths.map_err(|error| Commands(&arguments.pack).failure(error))?;
    files::plot(arguments.plot.as_deref(), || lab.captioned([worths.chart(lab.seed())]))?;
    if how.csv {
        show::note_left_out(&worths.left_out);
    }
    let text = || {
        let heading = format!("{} {}\n", bold(&printable(&format!("{}:", worths.title))), worths.base);
        let about = faint(&printable(&format!("Its worth is {}.", worths.meaning())));
        let notes = format!("{about}\n{}", show::sureness(&worths.sureness, "figures", &lab));
        show::paragraphs([
            heading,
            ranking(&worths),
            show::players(&worths.verdicts()),
            notes,
            show::left_out(&worths.left_out),
        ])
    };
    how.done(&lab, &worths, |csv| csv.worths(&worths), text)
}

fn ranking(worths: &Worths) -> String {
    let (mut table, count) = (Table::aligned("llrrll"), worths.weights.len());
    table.row(
        if worths.adding { ["", "put in", "worth", "with it"] } else { ["", "taken out of", "worth", "without it"] }
            .map(faint),
    );
    let is_clear = |worth: &&Figure| worth.side_of(0.0) != 0;
    let largest =
        worths.weights.iter().flat_map(|it| &it.worth).filter(is_clear).map(|it| it.value.abs()).fold(0.0, f64::max);
    let hidden = SHOWN.0..count.saturating_sub(SHOWN.1);
    for (_, it) in worths.weights.iter().enumerate().filter(|(at, _)| !hidden.contains(at)) {
        let lists = match &it.lists[..] {
            [first, _, _, ..] => format!("{first} and {} more", it.lists.len() - 1),
            few => few.join(", "),
        };
        let bar = it.worth.as_ref().filter(is_clear).map(|worth| {
            let colour = colour_of(if worth.value > 0.0 { Outcome::Win } else { Outcome::Loss });
            painted(colour, &digits::bar(0.5 * worth.value.abs() / largest))
        });
        let figures = [it.worth.as_ref().map(Figure::signed), it.after.as_ref().map(Figure::with_interval)];
        let word =
            it.error.as_ref().map(|error| printable(&format!("error: {error}"))).or(it.mark.map(Mark::name).map(bold));
        let own =
            [printable(&it.name), printable(&lists)].into_iter().chain(figures.map(|it| it.unwrap_or("-".into())));
        table.row(own.chain([bar, word].map(Option::unwrap_or_default)));
    }
    let more = (!hidden.is_empty())
        .then(|| format!("{} in the middle are left out; --csv has them all.", grouped(hidden.len() as u64)));
    table.to_string() + &more.map(|more| format!("  {}\n", faint(&more))).unwrap_or_default()
}
