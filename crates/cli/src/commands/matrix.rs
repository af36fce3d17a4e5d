//! `tiltyard matrix`

use tiltyard_lab::{Equilibrium, Figure, Matrix, Standing, digits};

use super::Done;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Matrix) -> Result<Done, Failure> {
    let how = &arguments.how;
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.stoppable_lab()?);
    let matrix = lab.matrix(&pack, &arguments.seats.lineup(), arguments.both_seats);
    let matrix = matrix.map_err(|error| Commands(&arguments.pack).failure(error))?;
    files::plot(arguments.plot.as_deref(), || lab.captioned([matrix.chart(lab.seed())]))?;
    let text = || {
        let grid = format!("{}\n\n{}", bold(&printable(&matrix.heading())), show::chart::heat(&matrix.heat()));
        let sureness = show::sureness(&matrix.sureness, "matchups", &lab);
        let [ranking, equilibrium] = [ranking(&matrix), equilibrium(&matrix)].map(Option::unwrap_or_default);
        show::paragraphs([grid, ranking, equilibrium, show::left_out(&matrix.left_out), sureness])
    };
    how.done(&lab, &matrix, |csv| csv.matrix(&matrix, lab.seed()), text)
}

fn ranking(matrix: &Matrix) -> Option<String> {
    if let Some(why) = matrix.why_unranked() {
        return Some(faint(&printable(&why)) + "\n");
    }
    let mut table = Table::aligned("rlrrrrl");
    let metric = printable(matrix.metric.as_deref().unwrap_or_default());
    table.row(["", ""].into_iter().chain(Standing::HEADINGS).chain([metric.as_str()]).map(faint));
    for (place, standing) in (1..).zip(matrix.ranking()) {
        let dominated = standing.dominated_by.as_ref().map(|better| printable(&format!("dominated by {better}")));
        let metric = standing.metric.as_ref().map(Figure::with_interval).unwrap_or_default();
        let figures = standing.figures().into_iter().chain([metric]);
        table.row([format!("{place}"), printable(&standing.name)].into_iter().chain(figures).chain(dominated));
    }
    let about = faint(if matrix.is_round_robin { "against all the others" } else { "against all the columns" });
    (matrix.names.len() > 1).then(|| format!("{} {about}\n{table}", bold("Ranking")))
}

fn equilibrium(matrix: &Matrix) -> Option<String> {
    let equilibrium = matrix.equilibrium().filter(Equilibrium::is_known)?;
    let mix = |picks: &[(String, f64)]| {
        let picks = picks.iter().map(|(name, share)| format!("{} {}", printable(name), digits::pick(*share)));
        picks.collect::<Vec<_>>().join(", ")
    };
    let mut text = format!("{} {}\n", bold("Equilibrium"), faint("what rational players would pick"));
    text += &match matrix.is_symmetric() {
        true => format!("  {}\n", mix(&equilibrium.rows)),
        false => format!(
            "  rows     {}\n  columns  {}\n  The rows' edge is then {:+.1} points.\n",
            mix(&equilibrium.rows),
            mix(&equilibrium.columns),
            100.0 * equilibrium.edge
        ),
    };
    text.extend(equilibrium.doubt().map(|doubt| format!("  {}\n", faint(&doubt))));
    Some(text)
}
