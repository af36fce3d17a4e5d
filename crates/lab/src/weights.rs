//! What one step of each stat is worth.

use serde::Serialize;
use tiltyard::Pack;

use crate::lineup::Question;
use crate::stats::{Stat, Stats};
use crate::vary::number;
use crate::{Bout, Figure, Lab, Lineup, Result, Setting, Sureness};

#[derive(Clone, Debug, Serialize)]
pub struct Weights {
    #[serde(skip)]
    pub title: String,
    #[serde(flatten)]
    pub sureness: Sureness,
    pub metric: String,
    /// The pack as it stands.
    pub base: Figure,
    pub weights: Vec<Weight>,
}

/// Each change is on the same seeds as the base. It is `None` where the rules do not allow the stat that value.
#[derive(Clone, Debug, Serialize)]
pub struct Weight {
    pub name: String,
    pub value: Setting,
    pub step: Setting,
    pub down: Option<Figure>,
    pub up: Option<Figure>,
    /// About a tenth more, which puts stats of different sizes on one scale.
    pub tenth: Option<Figure>,
    /// Where one step up changes nothing: the least rise that does, and its change.
    pub next: Option<Next>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Next {
    pub rise: Setting,
    pub change: Figure,
}

/// The search for the next change gives up at this many steps, or at twice the stat if that is more.
const FURTHEST_STEPS: f64 = 100.0;

/// Each rise has its own copy of the tables, so only so many rows are copied at a time.
const ROWS_AT_ONCE: usize = 300_000;

impl Lab {
    pub fn weights(&self, pack: &Pack, lineup: &Lineup, stats: &Stats) -> Result<Weights> {
        let question = lineup.question(pack)?;
        self.weigh(pack, &question, &stats.find(pack, &question)?)
    }

    pub(crate) fn weigh(&self, pack: &Pack, question: &Question, stats: &[Stat]) -> Result<Weights> {
        let base = self.answer_at_once("Matchups", pack, question)?.figure;
        let rises: Vec<_> = stats.iter().flat_map(|it| [(it, -it.step), (it, it.step), (it, it.tenth())]).collect();
        let rows: usize = tiltyard::internal::program(pack).tables().iter().map(|table| table.rows.len()).sum();
        let mut changes = Vec::new();
        for rises in rises.chunks(ROWS_AT_ONCE.div_ceil(rows.max(1))) {
            changes.extend(self.changes(pack, question, &base, rises)?);
        }
        let sureness = Sureness::of(changes.iter().flatten().chain([&base]));
        let mut weights = Vec::new();
        for (stat, changes) in stats.iter().zip(changes.chunks(3)) {
            let is_flat = changes[1].as_ref().is_some_and(|up| up.is_tight() && up.side_of(0.0) == 0);
            weights.push(Weight {
                name: stat.name.clone(),
                value: Setting::plain(number(stat.value, stat.is_whole)),
                step: Setting::plain(number(stat.step, stat.is_whole)),
                down: changes[0].clone(),
                up: changes[1].clone(),
                tenth: changes[2].clone(),
                next: if is_flat { self.next_change(pack, question, &base, stat)? } else { None },
            });
        }
        Ok(Weights {
            title: question.title(),
            sureness,
            metric: question.metric.unwrap_or("win").trim().into(),
            base,
            weights,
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
        let raised = rises.iter().map(|(stat, rise)| stat.raised(pack, question, *rise).filter(|_| *rise != 0.0));
        let (raised, cells) = (raised.collect::<Vec<_>>(), question.len());
        let bout = |number: usize| {
            // A value that the designer never gave may well meet an error in the rules, and that spoils only its own figure.
            Ok(raised[number / cells]
                .as_ref()
                .and_then(|(pack, question)| self.bout(pack, question, number % cells, false).ok()))
        };
        let (mut changes, mut bouts) = (Vec::new(), Vec::new());
        self.stream(Some("Stats"), raised.len() * cells, bout, |bout| {
            bouts.push(bout);
            if bouts.len() == cells {
                let all: Option<Vec<Bout>> = bouts.drain(..).collect();
                changes.push(all.map(|all| Bout::mean(&all).figure.minus(base)));
            }
            Ok(true)
        })?;
        Ok(changes)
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
                    let next = change.map(|change| Next { rise: Setting::plain(number(rise, stat.is_whole)), change });
                    (beyond, found) = (Some(steps), next.or(found));
                }
            }
        }
    }
}
