//! Every row against every column, and what follows from that: a ranking, the dominated units and the equilibrium.

use serde::Serialize;
use serde::ser::SerializeMap;
use tiltyard::Pack;

use crate::cluster::{Errand, Job};
use crate::family::Family;
use crate::lineup::Question;
use crate::seating::Seating;
use crate::{Bout, Chances, Error, Figure, Lab, LeftOut, Lineup, Result, Rivalry, Sureness, equilibrium};

#[derive(Clone, Debug)]
pub struct Matrix {
    /// Such as `duel(a, b)`.
    pub title: String,
    pub metric: Option<String>,
    /// What the battle calls the rows' argument, and the columns'.
    pub seats: (String, String),
    pub names: Vec<String>,
    pub columns: Vec<String>,
    /// Along each row in turn. Each has its chances.
    pub cells: Vec<Bout>,
    pub is_round_robin: bool,
    pub has_both_seats: bool,
    /// Whose win the figures are: "the row", "the column", an argument such as `Classic`, or "the first side".
    pub side: String,
    pub rivalry: Rivalry,
    pub sureness: Sureness,
    pub left_out: Vec<LeftOut>,
}

/// How a row does against the columns. In a round robin, its mirror match is left out.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub name: String,
    pub win: Figure,
    pub loss: Figure,
    /// The wins less the losses.
    pub edge: Figure,
    /// The mean of the metric, if there is one.
    pub metric: Option<Figure>,
    /// A row whose edge is surely as good against every column, and better against some.
    pub dominated_by: Option<String>,
}

/// What two players who pick at the same time would pick, if each wants the best edge that they can be sure of.
#[derive(Clone, Debug, Serialize)]
pub struct Equilibrium {
    /// The share of each row that is ever picked, largest first.
    #[serde(serialize_with = "crate::as_object")]
    pub rows: Vec<(String, f64)>,
    #[serde(serialize_with = "crate::as_object")]
    pub columns: Vec<(String, f64)>,
    /// The rows' edge.
    pub edge: f64,
    /// The most that either player could gain by picking otherwise, given the error in the odds.
    pub error: f64,
}

impl Equilibrium {
    /// Whether the odds are sure enough for it to mean anything.
    pub fn is_known(&self) -> bool {
        self.error <= 1.0
    }

    /// How far from the best it may be, if that is worth saying.
    pub fn doubt(&self) -> Option<String> {
        let margin = crate::digits::margin(self.error, crate::Unit::Points);
        (self.error > 1e-4)
            .then(|| format!("The odds are unsure, so the edge may be {margin} out, and another mix as much better."))
    }
}

impl Lab {
    /// With `has_both_seats`, a cell is the mean of the row going first and going second.
    pub fn matrix(&self, pack: &Pack, lineup: &Lineup, has_both_seats: bool) -> Result<Matrix> {
        let seating = lineup.seating(pack)?;
        if seating.seats.is_empty() {
            let advice = "write `_` for one or two of its arguments, or use `odds` for one battle";
            return Err(Error::plain(format!("`{}` has no rows to go through", seating.title()), advice));
        }
        self.shared_matrix(pack, seating, lineup.metric.as_deref(), has_both_seats, Some(lineup))
    }

    pub(crate) fn matrix_of(
        &self,
        pack: &Pack,
        seating: Seating,
        metric: Option<&str>,
        has_both_seats: bool,
    ) -> Result<Matrix> {
        self.shared_matrix(pack, seating, metric, has_both_seats, None)
    }

    /// With the `lineup` that gave the seating, other machines can help.
    fn shared_matrix(
        &self,
        pack: &Pack,
        seating: Seating,
        metric: Option<&str>,
        has_both_seats: bool,
        lineup: Option<&Lineup>,
    ) -> Result<Matrix> {
        let swapped = has_both_seats.then(|| seating.swapped()).transpose()?;
        let [(down, mut names), (across, mut columns)] = seating.headings();
        let left_out = LeftOut::by_sampling(&seating).into_iter().chain(LeftOut::other_tables(&seating)).collect();
        let (title, is_round_robin, width) = (seating.title(), seating.is_round_robin(), columns.len());
        let play = |seating: Seating, is_swapped: bool| {
            let (question, mut cells) = (Question { seating: Some(seating), metric }, Vec::new());
            let errand = lineup.map(|lineup| Errand::Matchups { lineup: lineup.clone(), is_swapped });
            let _among = self.among(Family::of_cells(pack, &question));
            let job = |cell| self.bout(pack, &question, cell, true).map(Job::of);
            let shared = self.share(self.numbered("Matchups", question.len(), errand), job, |job| {
                cells.extend(job.bout());
                Ok(true)
            });
            // Only a matrix that was asked for by itself can stand with a part of its cells.
            self.keep(lineup.is_some() && !has_both_seats && !cells.is_empty(), shared).map(|()| cells)
        };
        let mut cells = play(seating.clone(), false)?;
        if cells.len() < seating.len() {
            let (rows, width) = ((cells.len() / width).max(1), width.min(cells.len()));
            cells.truncate(rows * width);
            names.truncate(rows);
            columns.truncate(width);
        }
        let is_whole = cells.len() == seating.len();
        let edges: Vec<f64> = cells.iter().map(|cell| chances(cell).edge().value).collect();
        let (side, rivalry) =
            (seating.first_side(), if is_whole { Rivalry::of(&seating, &edges) } else { Rivalry::Unknown });
        if let Some(swapped) = swapped {
            let second = match is_round_robin {
                true => (0..cells.len()).map(|cell| cells[cell % width * width + cell / width].clone()).collect(),
                false => play(swapped, true)?,
            };
            for (cell, second) in cells.iter_mut().zip(second) {
                let both = Chances::mean(&[chances(cell), &chances(&second).turned_round()]);
                *cell = Bout { figure: both.win.clone(), chances: Some(both) };
            }
        }
        let (sureness, metric) = (Sureness::of(cells.iter().map(less_sure)), metric.map(|it| it.trim().into()));
        Ok(Matrix {
            title,
            metric,
            seats: (down, across),
            names,
            columns,
            cells,
            is_round_robin: is_round_robin && is_whole,
            has_both_seats,
            side,
            rivalry,
            sureness,
            left_out,
        })
    }
}

fn chances(cell: &Bout) -> &Chances {
    cell.chances.as_ref().expect("a matrix asks for every cell's chances")
}

/// A metric may be exact where the odds, which are ranked beside it, are not.
fn less_sure(cell: &Bout) -> &Figure {
    let (metric, win) = (&cell.figure, &chances(cell).win);
    if metric.is_exact() && (!win.is_exact() || win.error() > metric.error()) { win } else { metric }
}

impl Matrix {
    pub fn cell(&self, row: usize, column: usize) -> &Bout {
        &self.cells[row * self.columns.len() + column]
    }

    pub fn chances(&self, row: usize, column: usize) -> &Chances {
        chances(self.cell(row, column))
    }

    fn grid<T>(&self, part: impl Fn(&Bout) -> T) -> Vec<Vec<T>> {
        self.cells.chunks(self.columns.len()).map(|row| row.iter().map(&part).collect()).collect()
    }

    fn has_rivals(&self) -> bool {
        !matches!(self.rivalry, Rivalry::None | Rivalry::Unknown)
    }

    /// Why it has no ranking, if it has rows enough for one.
    pub fn why_unranked(&self) -> Option<String> {
        let (rows, columns) = &self.seats;
        let why = match columns.is_empty() {
            true => format!("`{rows}` has no rival in this battle"),
            false => format!("`{rows}` and `{columns}` are not seen to be rivals"),
        };
        (self.rivalry == Rivalry::None && self.names.len() > 1).then(|| format!("There is no ranking, because {why}."))
    }

    /// Best first. It is empty unless the rows fight the columns.
    pub fn ranking(&self) -> Vec<Standing> {
        if !self.has_rivals() {
            return Vec::new();
        }
        let edges = self.grid(|cell| chances(cell).edge());
        let standings = self.names.iter().enumerate().map(|(row, name)| {
            let is_mirror = |column: usize| self.is_round_robin && column == row && self.names.len() > 1;
            let fights: Vec<Bout> =
                (0..self.columns.len()).filter(|it| !is_mirror(*it)).map(|it| self.cell(row, it).clone()).collect();
            let mean = Bout::mean(&fights);
            let (Chances { win, loss, .. }, metric) =
                (chances(&mean).clone(), self.metric.as_ref().map(|_| mean.figure));
            (row, Standing { name: name.clone(), edge: win.minus(&loss), win, loss, metric, dominated_by: None })
        });
        let mut standings: Vec<_> = standings.collect();
        standings.sort_by(|(_, a), (_, b)| b.edge.simplest().total_cmp(&a.edge.simplest()));
        let order: Vec<usize> = standings.iter().map(|(row, _)| *row).collect();
        for (row, standing) in &mut standings {
            let better = order.iter().find(|other| *other != row && dominates(&edges[**other], &edges[*row]));
            standing.dominated_by = better.map(|other| self.names[*other].clone());
        }
        standings.into_iter().map(|(_, standing)| standing).collect()
    }

    /// `None` unless both sides are players, and both have a choice.
    pub fn equilibrium(&self) -> Option<Equilibrium> {
        if self.rivalry != Rivalry::Players || self.names.len() < 2 || self.columns.len() < 2 {
            return None;
        }
        // A dominated choice can be part of an equilibrium, but there is always one without it.
        let edges = self.grid(|cell| chances(cell).edge());
        let zero = Figure::given(0.0);
        let turned: Vec<Vec<Figure>> =
            (0..self.columns.len()).map(|at| edges.iter().map(|row| zero.minus(&row[at])).collect()).collect();
        let [rows, columns] = [&edges, &turned].map(|side| {
            let is_sound = |at: &usize| !side.iter().any(|other| dominates(other, &side[*at]));
            (0..side.len()).filter(is_sound).collect::<Vec<_>>()
        });
        let payoffs: Vec<Vec<f64>> =
            rows.iter().map(|row| columns.iter().map(|at| edges[*row][*at].value).collect()).collect();
        let solved = equilibrium::solve(&payoffs)?;
        let named = |names: &[String], sound: &[usize], shares: &[f64]| {
            let mut picked: Vec<_> = sound
                .iter()
                .map(|at| names[*at].clone())
                .zip(shares.iter().copied())
                .filter(|(_, it)| *it > 0.0)
                .collect();
            picked.sort_by(|a, b| b.1.total_cmp(&a.1));
            picked
        };
        let doubt = self.cells.iter().map(|cell| chances(cell).edge().error()).fold(0.0, f64::max);
        let (rows, columns) =
            (named(&self.names, &rows, &solved.rows), named(&self.columns, &columns, &solved.columns));
        Some(Equilibrium { rows, columns, edge: solved.value, error: solved.gap + 2.0 * doubt })
    }

    /// Whether it is a round robin in which the seat makes no difference that can be seen.
    pub fn is_symmetric(&self) -> bool {
        let pairs = || (0..self.names.len()).flat_map(|row| (0..=row).map(move |column| (row, column)));
        self.is_round_robin
            && pairs().all(|(a, b)| self.chances(a, b).edge().plus(&self.chances(b, a).edge()).side_of(0.0) == 0)
    }
}

/// Simulated edges that are too near to tell apart prove nothing.
fn dominates(better: &[Figure], worse: &[Figure]) -> bool {
    let pairs = || better.iter().zip(worse);
    let is_no_worse = |(a, b): (&Figure, &Figure)| match a.is_exact() && b.is_exact() {
        true => a.value >= b.value || (a.is_tight() && b.is_tight() && a.high >= b.low),
        false => a.value >= b.value && a.minus(b).low >= 0.0,
    };
    pairs().all(is_no_worse) && pairs().any(|(a, b)| a.minus(b).side_of(0.0) > 0)
}

impl Serialize for Matrix {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.sureness.serialize_into(&mut map)?;
        map.serialize_entry("names", &self.names)?;
        map.serialize_entry("columns", &self.columns)?;
        map.serialize_entry("win", &self.grid(|cell| chances(cell).win.value))?;
        map.serialize_entry("loss", &self.grid(|cell| chances(cell).loss.value))?;
        map.serialize_entry("draw", &self.grid(|cell| chances(cell).draw.value))?;
        map.serialize_entry("stalemate", &self.grid(|cell| chances(cell).stalemate.value))?;
        map.serialize_entry("length", &self.grid(|cell| chances(cell).length.as_ref().map(|length| length.value)))?;
        if self.metric.is_some() {
            map.serialize_entry("metric", &self.grid(|cell| cell.figure.value))?;
        }
        if self.sureness.simulated > 0 {
            map.serialize_entry("low", &self.grid(|cell| cell.figure.low))?;
            map.serialize_entry("high", &self.grid(|cell| cell.figure.high))?;
            map.serialize_entry("battles", &self.grid(|cell| cell.figure.battles()))?;
            map.serialize_entry("intervals", &self.grid(|cell| chances(cell).intervals()))?;
        }
        map.serialize_entry("side", &self.side)?;
        map.serialize_entry("rivals", &self.has_rivals())?;
        map.serialize_entry("left_out", &self.left_out)?;
        map.serialize_entry("ranking", &self.ranking())?;
        map.serialize_entry("equilibrium", &self.equilibrium())?;
        map.end()
    }
}
