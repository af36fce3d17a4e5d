//! `tiltyard matrix`

use tiltyard_lab::{Matrix, Unit, digits};

use super::Done;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Matrix) -> Result<Done, Failure> {
    let how = &arguments.how;
    let (pack, lab) = (how.common.load(&arguments.pack)?, how.analysis.lab()?);
    let matrix = lab.matrix(&pack, &arguments.seats.lineup(), arguments.both_seats);
    let matrix = matrix.map_err(|error| Commands(&arguments.pack).failure(error))?;
    files::plot(arguments.plot.as_deref(), || vec![matrix.chart(lab.seed())])?;
    let text = || {
        let grid = format!("{}\n\n{}", bold(&printable(&matrix.heading())), show::chart::heat(&matrix.heat()));
        let parts = [
            Some(grid),
            ranking(&matrix),
            equilibrium(&matrix),
            Some(show::sureness(&matrix.sureness, "matchups", &lab)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    };
    how.done(&matrix, |csv| csv.matrix(&matrix, lab.seed()), text)
}

fn ranking(matrix: &Matrix) -> Option<String> {
    let mut table = Table::aligned("rlrrrrl");
    table.row(["", "", "wins", "loses", "edge", &printable(matrix.metric.as_deref().unwrap_or_default())].map(faint));
    for (place, standing) in (1..).zip(matrix.ranking()) {
        let dominated = standing.dominated_by.map(|better| printable(&format!("dominated by {better}")));
        let figures = [Some(standing.win), Some(standing.loss), Some(standing.edge), standing.metric];
        let figures = figures.map(|figure| figure.map(|figure| figure.brief()).unwrap_or_default());
        table.row([format!("{place}"), printable(&standing.name)].into_iter().chain(figures).chain(dominated));
    }
    let about = faint(if matrix.is_round_robin { "against all the others" } else { "against all the columns" });
    (matrix.names.len() > 1).then(|| format!("{} {about}\n{table}", bold("Ranking")))
}

fn equilibrium(matrix: &Matrix) -> Option<String> {
    let equilibrium = matrix.equilibrium()?;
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
    if equilibrium.error > 1.0 {
        return None;
    }
    if equilibrium.error > 1e-4 {
        let margin = digits::margin(equilibrium.error, Unit::Points);
        text +=
            &format!("  {}\n", faint(&format!("The odds are unsure, so another mix may be up to {margin} better.")));
    }
    Some(text)
}
