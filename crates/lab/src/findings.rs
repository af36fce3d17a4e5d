//! What the solver can see in a roster without being asked. It never simulates, and gives up on what is dear.

use std::sync::Arc;

use serde::Serialize;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::suggest::{counted, listed};

use crate::lineup::{Question, tables_of};
use crate::parts::Changed;
use crate::seating::{Seat, Seating};
use crate::stats::Stat;
use crate::{Chances, Error, Figure, Lab, LeftOut, Lineup, Result, Showing};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub text: String,
    #[serde(skip)]
    pub showing: Option<Showing>,
    /// The command that shows it, for the caller to fill in.
    pub command: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Error,
    NeverEnds,
    NeverWins,
    IdleStat,
    FirstMove,
    NeverWorthTaking,
    /// An option is the best whenever it is offered, but others are needed when it is not.
    AlwaysBest,
    OneRightAnswer,
    /// All of a choice's options are always as good as each other.
    IdleChoice,
    /// Not about the roster: some of it was not looked at.
    NotExamined,
}

/// All the solving that is spent on a roster, in the solver's units: a few seconds.
pub(crate) const WORK: u64 = 3_000_000_000;
/// A stat is tried on this many units, each against as many opponents.
const SAMPLE: usize = 8;
const MOST_NAMED: usize = 4;
/// A smaller advantage is not worth a designer's time.
const LEAST_ADVANTAGE: f64 = 1e-4;

struct Roster<'r> {
    lab: &'r Lab,
    pack: &'r Pack,
    seating: Seating,
    /// As far as the budget went.
    cells: Vec<Option<Chances>>,
}

pub(crate) fn finding(kind: FindingKind, text: String, showing: Option<Showing>) -> Finding {
    Finding { kind, text, showing, command: None }
}

/// Says what the first battle lacks, if it takes a table's rows and something else as well.
pub(crate) fn unplayable(pack: &Pack) -> Option<LeftOut> {
    let program = pack.program();
    let (battle, parameters) = program.parameters(None).ok()?;
    let (tabled, others): (Vec<_>, Vec<_>) =
        parameters.iter().partition(|it| tables_of(program, &it.ty).next().is_some());
    let others: Vec<String> = others.iter().map(|it| format!("{}: {}", it.name, it.ty)).collect();
    let others = listed(others.iter().map(String::as_str));
    let text = format!("The matchups of `{battle}` were not played, because it needs a value for {others}.");
    (!tabled.is_empty()).then(|| LeftOut::new(crate::Omission::NeedsArguments, &battle, None, text))
}

impl Lab {
    pub fn findings(&self, pack: &Pack) -> Result<Vec<Finding>> {
        let (in_roster, mut in_choices) = (self.findings_in_roster(pack)?, self.findings_in_choices(pack)?);
        // Both have looked at the first battle.
        let is_error = |finding: &Finding| finding.kind == FindingKind::Error;
        if in_roster.iter().any(is_error) && pack.battles().len() == 1 {
            in_choices.retain(|finding| !is_error(finding));
        }
        Ok([in_roster, in_choices].concat())
    }

    /// Looks at the first battle over the tables whose rows it takes, if there are any.
    fn findings_in_roster(&self, pack: &Pack) -> Result<Vec<Finding>> {
        let seating = match Lineup::default().grid(pack) {
            Ok(seating) if seating.seats.is_empty() => return Ok(Vec::new()),
            Ok(seating) => seating.within_limit(),
            Err(_) => {
                return Ok(unplayable(pack)
                    .map(|it| finding(FindingKind::NotExamined, it.text, None))
                    .into_iter()
                    .collect());
            }
        };
        let (mut cells, mut errors, mut work) = (Vec::new(), Vec::new(), 0);
        let solve = |cell| Ok(self.solved_chances(pack, &seating, cell));
        self.stream(Some("Looking over the roster"), seating.len(), solve, |solved| {
            let (chances, cost) = solved.unwrap_or_else(|error| {
                errors.push((cells.len(), error));
                (None, 0)
            });
            cells.push(chances);
            work += cost;
            // A roster whose first battles are too large is not worth going on with.
            Ok(work < WORK
                && errors.len() < 100
                && (cells.len() < 4 || !errors.is_empty() || cells.iter().any(Option::is_some)))
        })?;
        cells.resize(seating.len(), None);
        let roster = Roster { lab: self, pack, seating, cells };
        let mut findings: Vec<Finding> = roster.errors(&errors).into_iter().chain(roster.endless()).collect();
        findings.extend(roster.hopeless().into_iter().chain(roster.idle_stats()?).chain(roster.first_move()));
        let left_out = LeftOut::by_sampling(&roster.seating).into_iter().chain(LeftOut::other_tables(&roster.seating));
        findings.extend(left_out.map(|it| finding(FindingKind::NotExamined, it.text, None)));
        let left = roster.cells.iter().filter(|cell| cell.is_none()).count() - errors.len();
        if left > 0 {
            let all = counted(roster.cells.len(), "matchup");
            let which = if left == roster.cells.len() { format!("The {all}") } else { format!("{left} of the {all}") };
            let text = format!(
                "{which} of `{}` cost too much to look over unasked; `matrix` has their odds.",
                roster.seating.battle
            );
            findings.push(finding(FindingKind::NotExamined, text, None));
        }
        Ok(findings)
    }

    /// With the work that it took.
    fn solved_chances(&self, pack: &Pack, seating: &Seating, cell: usize) -> Result<(Option<Chances>, u64)> {
        let trial = pack.program().battle(Some(&seating.battle), &seating.arguments_of(cell))?;
        let (reading, work) = self.read_if_cheap(pack, &Arc::new(trial))?;
        Ok((reading.map(|reading| reading.chances()), work))
    }
}

impl Roster<'_> {
    /// Names the battle, where a finding could otherwise be taken for one about the whole pack.
    fn scope(&self) -> String {
        let is_all = self.pack.battles().len() == 1 && !self.seating.is_chosen();
        if is_all { String::new() } else { format!(" in {}", self.seating.title()) }
    }

    fn name(&self, cell: usize) -> String {
        let ((rows, columns), (_, width)) = (self.seating.sides(), self.seating.shape());
        let seats = rows.zip(Some(cell / width)).into_iter().chain(columns.zip(Some(cell % width)));
        seats.map(|(seat, number)| seat.names[number].as_str()).collect::<Vec<_>>().join(" against ")
    }

    fn named(&self, cells: &[usize]) -> String {
        let names: Vec<String> = cells.iter().take(MOST_NAMED).map(|cell| self.name(*cell)).collect();
        let more =
            if cells.len() > MOST_NAMED { format!(", and {} more", cells.len() - MOST_NAMED) } else { String::new() };
        names.join(", ") + &more
    }

    fn showing(&self, cell: usize, until: &'static str) -> Option<Showing> {
        let trial = self.pack.program().battle(Some(&self.seating.battle), &self.seating.arguments_of(cell));
        Some(Showing { until: Some(until), ..self.lab.showing(self.pack, &trial.ok()?)? })
    }

    fn solved(&self) -> impl Iterator<Item = (usize, &Chances)> {
        self.cells.iter().enumerate().filter_map(|(cell, chances)| Some((cell, chances.as_ref()?)))
    }

    fn errors(&self, errors: &[(usize, Error)]) -> Option<Finding> {
        let (cells, (_, first)) = (errors.iter().map(|(cell, _)| *cell).collect::<Vec<_>>(), errors.first()?);
        let title = first.cause.title();
        let text = format!("The rules can meet an error in {}: {title}.", self.named(&cells));
        let dice = first.cause.reproduction().cloned();
        Some(finding(FindingKind::Error, text, first.showing.clone().map(|showing| Showing { dice, ..*showing })))
    }

    fn endless(&self) -> impl Iterator<Item = Finding> {
        [(true, "never ends", "never end"), (false, "can go on for ever", "can go on for ever")].into_iter().filter_map(
            |(is_sure, one, many)| {
                let is_so =
                    |chances: &Chances| chances.stalemate.low > 0.0 && (chances.stalemate.low == 1.0) == is_sure;
                let endless: Vec<_> = self.solved().filter(|(_, chances)| is_so(chances)).collect();
                let (first, chances) = endless.first()?;
                let cells: Vec<usize> = endless.iter().map(|(cell, _)| *cell).collect();
                let verb = if cells.len() == 1 { one } else { many };
                let text = format!("{} {verb}: {}.", counted(cells.len(), "matchup"), self.named(&cells));
                let showing = self.showing(*first, "stalemate").filter(|_| chances.stalemate.value > 1e-3);
                Some(finding(FindingKind::NeverEnds, text, showing))
            },
        )
    }

    fn hopeless(&self) -> Option<Finding> {
        let (rows, (_, width)) = (self.seating.sides().0?, self.seating.shape());
        let is_hopeless = |row: &usize| {
            let never = |cell: usize, side: fn(&Chances) -> &Figure| {
                self.cells[cell].as_ref().is_some_and(|it| side(it).high == 0.0)
            };
            match self.seating.is_round_robin() {
                true => (0..width)
                    .filter(|other| other != row || width == 1)
                    .all(|other| never(row * width + other, |it| &it.win) && never(other * width + row, |it| &it.loss)),
                false => (0..width).all(|column| never(row * width + column, |it| &it.win)),
            }
        };
        let names: Vec<&str> = (0..rows.names.len()).filter(is_hopeless).map(|row| rows.names[row].as_str()).collect();
        let is_part = self.seating.sampled_from.is_some() || LeftOut::other_tables(&self.seating).is_some();
        let against = match self.seating.is_round_robin() {
            _ if is_part && self.seating.seats.len() > 1 => " against any of those that were tried",
            true => " against any other",
            false => "",
        };
        let text =
            format!("{} can never win{against}{}.", listed(names.iter().copied()).replace('`', ""), self.scope());
        (!names.is_empty()).then(|| finding(FindingKind::NeverWins, text, None))
    }

    /// The stats that change no odds and no fight's length, however they are moved.
    fn idle_stats(&self) -> Result<Option<Finding>> {
        let Some(rows) = self.seating.sides().0.filter(|rows| rows.position == 0) else { return Ok(None) };
        if self.cells.iter().any(Option::is_none) {
            return Ok(None);
        }
        let spread = |count: usize| (0..count.min(SAMPLE)).map(move |at| at * count / count.min(SAMPLE));
        let (_, width) = self.seating.shape();
        let units = spread(rows.entrants.len()).map(|row| {
            let question = Question { seating: Some(self.seating.of_row(row)), metric: None };
            let mut stats = Stat::of_unit(self.pack, &question);
            stats.retain(|stat| !stat.name.contains(['.', '[']));
            (row, stats, question)
        });
        let units: Vec<_> = units.collect();
        let is_idle = |field: usize| {
            let mut tries = units.iter().flat_map(|(row, stats, question)| {
                let stat = stats.get(field);
                let rises = stat.into_iter().flat_map(|it| [it.value, -it.value / 2.0, 1.0, 10.0 * it.value.max(10.0)]);
                rises.filter_map(move |rise| Some((*row, stat?.raised(self.pack, question, rise)?)))
            });
            let mut is_tried = false;
            let is_idle = tries.all(|(row, Changed { pack, question, .. })| {
                is_tried = true;
                question
                    .seating
                    .iter()
                    .all(|seating| spread(width).all(|column| self.is_unchanged(&pack, seating, row, column)))
            });
            Ok(is_idle && is_tried)
        };
        let stats = &units[0].1;
        let idle = self.lab.all("Trying each stat", stats.len(), is_idle)?;
        let names: Vec<&str> =
            stats.iter().zip(idle).filter(|(_, is_idle)| *is_idle).map(|(stat, _)| stat.name.as_str()).collect();
        let text = format!(
            "Halving, doubling or raising {} changes neither the odds nor the length of any of the {} tried{}.",
            listed(names.iter().copied()).replace(" and `", " or `"),
            counted(units.len() * spread(width).count(), "matchup"),
            self.scope()
        );
        Ok((!names.is_empty()).then(|| finding(FindingKind::IdleStat, text, None)))
    }

    /// Whether a changed unit does just what the one in this row did, in either seat.
    fn is_unchanged(&self, pack: &Pack, changed: &Seating, row: usize, column: usize) -> bool {
        let (_, width) = self.seating.shape();
        let is_same = |seating: &Seating, cell: usize| {
            let new = self.lab.solved_chances(pack, seating, column).ok().and_then(|(chances, _)| chances);
            new.zip(self.cells[cell].as_ref()).is_some_and(|(new, old)| new.is_like(old))
        };
        let second = self.seating.is_round_robin().then(|| {
            let (mut second, own) = (changed.clone(), changed.seats[0].position);
            second.arguments.swap(0, own);
            second.seats = vec![Seat { position: 0, ..changed.seats[0].clone() }];
            second
        });
        is_same(changed, row * width + column) && second.is_none_or(|second| is_same(&second, column * width + row))
    }

    fn first_move(&self) -> Option<Finding> {
        let (_, width) = self.seating.shape();
        let gains = self.solved().filter(|_| self.seating.is_round_robin()).filter_map(|(cell, first)| {
            let second = self.cells[cell % width * width + cell / width].as_ref()?;
            Some((cell, first.win.minus(&second.loss), first, second))
        });
        let gains: Vec<_> = gains.collect();
        let (cell, most, first, second) = gains.iter().max_by(|a, b| a.1.value.abs().total_cmp(&b.1.value.abs()))?;
        let mean = Figure::mean(gains.iter().map(|(_, gain, ..)| gain));
        let text = format!(
            "The first seat changes the chance to win by {} points on average over {}. The most is for {}: {} from the first seat, and {} from the second.",
            mean.signed(),
            counted(gains.len(), "matchup"),
            self.name(*cell),
            first.win.brief(),
            second.loss.brief()
        );
        (most.value.abs() > LEAST_ADVANTAGE).then(|| finding(FindingKind::FirstMove, text, None))
    }
}
