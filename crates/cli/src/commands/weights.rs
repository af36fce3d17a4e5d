//! `tiltyard weights`

use tiltyard::Outcome;
use tiltyard_lab::{Figure, Stats, Weights, digits};

use super::Done;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, colour_of, faint, painted, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Weights) -> Result<Done, Failure> {
    if let Some(table) = arguments.without.as_ref().or(arguments.adding.as_ref()) {
        return super::worths::run(arguments, table);
    }
    let how = &arguments.how;
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.stoppable_lab()?);
    let stats = Stats { names: arguments.stats.clone(), steps: arguments.steps.clone() };
    let weights = lab.weights(&pack, &arguments.seats.lineup(), &stats);
    let weights = weights.map_err(|error| Commands(&arguments.pack).failure(error))?;
    files::plot(arguments.plot.as_deref(), || lab.captioned(weights.all().flat_map(|it| it.charts(lab.seed()))))?;
    let text = || {
        let each = weights.all().map(|weights| {
            let heading = format!("{} {}", bold(&printable(&format!("{}:", weights.title))), weights.base);
            let about = faint(&printable(&format!("Each figure is the change in {}.", weights.change_in())));
            format!("{heading}\n\n{}\n{about}\n{}", table(weights), show::sureness(&weights.sureness, "figures", &lab))
        });
        show::paragraphs(each.chain([show::left_out(&weights.coverage.left_out)]))
    };
    if how.csv {
        show::note_left_out(&weights.coverage.left_out);
    }
    how.done(&lab, &weights, |csv| csv.weights(&weights), text)
}

fn table(weights: &Weights) -> Table {
    let has_next = weights.weights.iter().any(|weight| weight.next.is_some());
    let mut table = Table::aligned("lrrrrrll");
    let next = if has_next { "next change" } else { "" };
    table.row(["", "now", "step", "one down", "one up", "10% up", "", next].map(faint));
    let tenths = weights.weights.iter().filter_map(|weight| weight.tenth.as_ref()).filter(|it| it.side_of(0.0) != 0);
    let largest = tenths.map(|tenth| tenth.value.abs()).fold(0.0, f64::max);
    for weight in &weights.weights {
        let changes =
            [&weight.down, &weight.up, &weight.tenth].map(|it| it.as_ref().map_or("-".into(), Figure::signed));
        let bar = weight.tenth.as_ref().filter(|tenth| tenth.side_of(0.0) != 0).map(|tenth| {
            let colour = colour_of(if tenth.value > 0.0 { Outcome::Win } else { Outcome::Loss });
            painted(colour, &digits::bar(0.5 * tenth.value.abs() / largest))
        });
        let next = weight.next.as_ref().map(|next| format!("{} at +{}", next.change.signed(), next.rise));
        let own = [printable(&weight.label()), weight.value.to_string(), weight.step.to_string()];
        table.row(own.into_iter().chain(changes).chain([bar, next].map(Option::unwrap_or_default)));
    }
    table
}
