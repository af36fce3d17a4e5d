//! What one step of each stat is worth.

use serde::Serialize;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::suggest::listed;

use crate::family::Family;
use crate::lineup::{Breadth, Question};
use crate::stats::{Stat, Stats};
use crate::vary::number;
use crate::{Bout, Coverage, DialValue, Figure, Lab, LeftOut, Lineup, Omission, Result, Sureness};

#[derive(Clone, Debug, Serialize)]
pub struct Weights {
    #[serde(skip)]
    pub title: String,
    #[serde(flatten)]
    pub sureness: Sureness,
    /// Such as `duel(Warrior, b)`, unless the metric needs no battle.
    pub battle: Option<String>,
    pub metric: String,
    /// The pack as it stands.
    pub base: Figure,
    pub weights: Vec<Weight>,
    /// Of these and the others together. The others have none of their own.
    #[serde(flatten)]
    pub coverage: Coverage,
    /// For each further battle that the stats reach, and each further seat that they reach one by.
    pub others: Vec<Weights>,
}

/// Each change is on the same seeds as the base. It is `None` where the rules do not allow the stat that value.
#[derive(Clone, Debug, Serialize)]
pub struct Weight {
    pub name: String,
    /// If it lies in a row that the unit holds, that row's cell. Every copy of the row changes with it.
    pub cell: Option<String>,
    pub value: DialValue,
    pub step: DialValue,
    pub down: Option<Figure>,
    pub up: Option<Figure>,
    /// About a tenth more, which puts stats of different sizes on one scale.
    pub tenth: Option<Figure>,
    /// Where one step up changes nothing: the least rise that does, and its change.
    pub next: Option<Next>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Next {
    pub rise: DialValue,
    pub change: Figure,
}

/// The search for the next change gives up at this many steps, or at twice the stat if that is more.
const FURTHEST_STEPS: f64 = 100.0;

/// Each rise has its own copy of the tables, so only so many rows are copied at a time.
const ROWS_AT_ONCE: usize = 300_000;

impl Weight {
    /// Such as `hp`, or `cards[0].damage (Strike.damage)`.
    pub fn label(&self) -> String {
        self.cell.as_ref().map_or(self.name.clone(), |cell| format!("{} ({cell})", self.name))
    }
}

impl Weights {
    /// These, and then the others.
    pub fn all(&self) -> impl Iterator<Item = &Weights> {
        [self].into_iter().chain(&self.others)
    }
}

impl Lab {
    pub fn weights(&self, pack: &Pack, lineup: &Lineup, wanted: &Stats) -> Result<Weights> {
        let seating = match lineup.needs_no_battle(pack) {
            true => None,
            false => lineup.offers(pack, Breadth::Fitting)?.into_iter().find_map(|offer| offer.seating.ok()),
        };
        let first = match seating {
            Some(seating) => Question { seating: Some(seating), metric: lineup.metric.as_deref() },
            None => lineup.question(pack)?,
        };
        let (stats, unweighed) = wanted.find(pack, &first)?;
        let rises = stats.iter().flat_map(|stat| [stat.step, -stat.step, stat.tenth()].map(|rise| (stat, rise)));
        let changed = rises.filter_map(|(stat, rise)| stat.changed_pack(pack, rise));
        let (questions, mut coverage) =
            lineup.questions(pack, stats.iter().any(|stat| stat.part.is_of_the_unit()), changed)?;

        let mut all = Vec::new();
        for question in &questions {
            let battle = question.seating.as_ref().map_or("", |seating| &seating.battle);
            match wanted.find(pack, question) {
                _ if self.has_stopped() => break,
                Ok((stats, _)) => {
                    self.be_patient();
                    all.push(self.weigh(pack, question, &stats)?);
                    coverage.left_out.extend(for_both_sides(pack, question, &stats, battle));
                }
                Err(error) if all.is_empty() => return Err(error),
                Err(_) => {
                    coverage.played.retain(|played| Some(&played.battle) != question.battle().as_ref());
                    let text = format!("`{battle}` was not played, because its argument has other stats.");
                    coverage.left_out.push(LeftOut::new(Omission::NeedsArguments, battle, None, text));
                }
            }
        }
        coverage.left_out.extend(unweighed);
        let first = all.remove(0);
        Ok(Weights { coverage, others: all, ..first })
    }

    pub(crate) fn weigh(&self, pack: &Pack, question: &Question, stats: &[Stat]) -> Result<Weights> {
        let base = self.answer_at_once("Matchups", pack, question)?.figure;
        let rises: Vec<_> = stats.iter().flat_map(|it| [(it, -it.step), (it, it.step), (it, it.tenth())]).collect();
        let rows: usize = pack.program().tables().iter().map(|table| table.rows.len()).sum();
        let mut changes = Vec::new();
        for rises in rises.chunks(ROWS_AT_ONCE.div_ceil(rows.max(1))) {
            let weighed = self.add_changes(&mut changes, (pack, question), &base, rises);
            self.keep(changes.len() >= 3, weighed)?;
            if self.has_stopped() {
                break;
            }
        }
        let sureness = Sureness::of(changes.iter().flatten().chain([&base]));
        let mut weights = Vec::new();
        for (stat, changes) in stats.iter().zip(changes.chunks_exact(3)) {
            let is_flat = changes[1].as_ref().is_some_and(|up| up.is_tight() && up.side_of(0.0) == 0);
            weights.push(Weight {
                name: stat.name.clone(),
                cell: stat.part.cell(),
                value: DialValue::plain(number(stat.value, stat.is_whole)),
                step: DialValue::plain(number(stat.step, stat.is_whole)),
                down: changes[0].clone(),
                up: changes[1].clone(),
                tenth: changes[2].clone(),
                next: if is_flat && !self.has_stopped() {
                    self.next_change(pack, question, &base, stat)?
                } else {
                    None
                },
            });
        }
        Ok(Weights {
            title: question.title(),
            battle: question.battle(),
            sureness,
            metric: question.metric.unwrap_or("win").trim().into(),
            base,
            weights,
            coverage: Coverage::default(),
            others: Vec::new(),
        })
    }

    /// The change from `base` for each rise of a stat.
    pub(crate) fn changes(
        &self,
        pack: &Pack,
        question: &Question,
        base: &Figure,
        rises: &[(&Stat, f64)],
    ) -> Result<Vec<Option<Figure>>> {
        let mut changes = Vec::new();
        self.add_changes(&mut changes, (pack, question), base, rises).map(|()| changes)
    }

    fn add_changes(
        &self,
        changes: &mut Vec<Option<Figure>>,
        (pack, question): (&Pack, &Question),
        base: &Figure,
        rises: &[(&Stat, f64)],
    ) -> Result<()> {
        let raised = rises.iter().map(|(stat, rise)| stat.raised(pack, question, *rise).filter(|_| *rise != 0.0));
        let (raised, cells) = (raised.collect::<Vec<_>>(), question.len());
        let cases: Vec<_> = raised.iter().flatten().map(|it| (it.pack.clone(), it.question.seating.clone())).collect();
        let _among =
            self.among(Family::of_cases((pack, question), vec![cases.len()], move |at| cases.get(at[0]).cloned()));
        let bout = |number: usize| {
            // A value that the designer never gave may well meet an error in the rules, and that spoils only its own figure.
            Ok(raised[number / cells]
                .as_ref()
                .and_then(|raised| self.bout(&raised.pack, &raised.question, number % cells, false).ok()))
        };
        let mut bouts = Vec::new();
        self.stream(Some("Stats"), raised.len() * cells, bout, |bout| {
            bouts.push(bout);
            if bouts.len() == cells {
                let all: Option<Vec<Bout>> = bouts.drain(..).collect();
                changes.push(all.map(|all| Bout::mean(&all).figure.minus(base)));
            }
            Ok(true)
        })
    }

    /// Doubles the number of steps until something changes, and then halves the gap.
    fn next_change(&self, pack: &Pack, question: &Question, base: &Figure, stat: &Stat) -> Result<Option<Next>> {
        let furthest = (stat.value.abs() / stat.step).ceil().max(FURTHEST_STEPS);
        let (mut flat, mut beyond, mut found) = (1f64, None::<f64>, None);
        loop {
            let steps = beyond.map_or((2.0 * flat).min(furthest), |beyond| flat.midpoint(beyond).floor());
            if steps <= flat {
                return Ok(found);
            }
            let rise = steps * stat.step;
            match self.changes(pack, question, base, &[(stat, rise)])?.remove(0).filter(Figure::is_tight) {
                Some(change) if change.side_of(0.0) == 0 => flat = steps,
                change => {
                    let next =
                        change.map(|change| Next { rise: DialValue::plain(number(rise, stat.is_whole)), change });
                    (beyond, found) = (Some(steps), next.or(found));
                }
            }
        }
    }
}

/// Names the stats that change for an opponent too.
fn for_both_sides(pack: &Pack, question: &Question, stats: &[Stat], battle: &str) -> Option<LeftOut> {
    let shared = stats.iter().filter(|stat| stat.is_shared(pack, question));
    let mut rows: Vec<&str> = shared.filter_map(|stat| stat.part.row()).collect();
    rows.sort_unstable();
    rows.dedup();
    let text = format!(
        "The stats of {} change for the other side of `{battle}` too, where it has the same row, since the rules compare rows or draw them.",
        listed(rows.iter().copied())
    );
    (!rows.is_empty()).then(|| LeftOut::new(Omission::BothSides, battle, None, text))
}
