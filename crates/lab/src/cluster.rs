//! Has a long job's parts worked out on other machines, with the very result that one would give.
//!
//! A part depends only on its number and on the lab's tempo, which changes only between blocks. So several blocks are
//! sent at once at the present tempo, and if one of them changes it, those after it are sent again. The tuner often has
//! just one trial under way, so there the parts may be its batches of battles.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tiltyard::{Effort, OddsOptions, Pack};
use tiltyard_engine::Inputs;
use tiltyard_engine::simulate::Tally;

use crate::best::{Field, Quest};
use crate::family::{Family, Member, RoutineName};
use crate::figure::Basis;
use crate::lab::{Manner, Sampling, blocks, locked};
use crate::lineup::Question;
use crate::notes::{Notes, Tempo};
use crate::seating::Picks;
use crate::sweep::{Plan, Quickest};
use crate::trials::Batch;
use crate::tune::{Aims, Gauge, Goal};
use crate::worth::{Rows, Variants};
use crate::{Bout, Chances, Figure, Lab, Lineup, Result, Unit, Vary};

/// Some numbered jobs, for another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    errand: Errand,
    numbers: Range<usize>,
    /// One for each job, if the errand does not number them itself.
    points: Vec<Vec<usize>>,
    sampling: Sampling,
    tempo: Tempo,
    /// If there is one, it is the only job, and the errand just names its family.
    batch: Option<(RoutineName, Inputs, Batch)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Errand {
    Matchups { lineup: Lineup, is_swapped: bool },
    Points { lineup: Lineup, vary: Vec<Vary>, chosen: Option<(String, Picks)>, wants_quickest: bool },
    Candidates(Quest),
    Variants(Lineup, Rows),
    Gauges(Aims),
}

/// The jobs that are to be shared out.
pub(crate) struct Share<'s> {
    pub task: &'s str,
    pub total: usize,
    /// With none, no other machine can help.
    pub errand: Option<Errand>,
    pub points: &'s [Vec<usize>],
    pub sampling: Sampling,
}

/// The answer to an [`Order`].
#[derive(Serialize, Deserialize)]
pub struct Delivery {
    jobs: Vec<Job>,
    notes: Notes,
}

/// What one job comes to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Job {
    Measured(#[serde(with = "packed")] Box<Bout>, Option<Quickest>),
    Gauged(Vec<Gauge>),
    Played(Tally),
    /// It met an error in the rules, which spoils no other job.
    Broken,
}

/// What a machine keeps from one order to the next: the last errand's family, whose routines are compiled.
#[derive(Default)]
pub struct Workshop(Mutex<Option<(String, Arc<Family>)>>);

/// While the tempo may change, the jobs that are sent at once are at most this many times those done.
const AHEAD: usize = 8;
const MOST_JOBS_AT_ONCE: usize = 1 << 16;
const ORDERS_AT_ONCE: usize = 256;

impl Job {
    pub fn of(bout: Bout) -> Job {
        Job::Measured(Box::new(bout), None)
    }

    pub fn bout(self) -> Option<Bout> {
        if let Job::Measured(bout, _) = self { Some(*bout) } else { None }
    }
}

impl Workshop {
    /// `None` if one of the jobs meets an error. The lab that sent it then meets that for itself.
    pub fn fill(&self, order: &Order, pack: &Pack, options: &OddsOptions) -> Option<Delivery> {
        let (lab, key) = (Lab::new(options).ok()?, serde_json::to_string(&order.errand).ok()?);
        lab.set_tempo(order.tempo);
        let work = |family: Arc<Family>, job: &(dyn Fn(usize) -> Result<Job> + Sync)| {
            let kept = {
                let mut kept = locked(&self.0);
                kept.take_if(|(last, _)| *last != key);
                kept.get_or_insert((key.clone(), family)).1.clone()
            };
            if let Some((name, inputs, batch)) = &order.batch {
                let shared = lab.run(|| kept.routine(&lab, *name))?;
                let tally = lab.run(|| batch.play(&lab, &shared.simulator(inputs, lab.simulating(order.sampling))));
                return lab.go_on().ok().and(tally.ok()).map(|tally| vec![Job::Played(tally)]);
            }
            let _among = lab.among(kept);
            lab.block(order.numbers.clone(), job).into_iter().map(Result::ok).collect::<Option<_>>()
        };
        let point = |number: usize| &order.points[number - order.numbers.start][..];
        let jobs = match &order.errand {
            Errand::Matchups { lineup, is_swapped } => {
                let seating = lineup.seating(pack).and_then(|it| if *is_swapped { it.swapped() } else { Ok(it) });
                let question = Question { seating: Some(seating.ok()?), metric: lineup.metric.as_deref() };
                work(Family::of_cells(pack, &question), &|cell| lab.bout(pack, &question, cell, true).map(Job::of))
            }
            Errand::Points { lineup, vary, chosen, wants_quickest } => {
                let plan = Plan::again(pack, lineup, vary, chosen.as_ref()).ok()?;
                work(plan.family(), &|number| plan.job(&lab, number, *wants_quickest))
            }
            Errand::Candidates(quest) => {
                let field = Field::new(pack, quest).ok()?;
                work(field.family(), &|number| field.job(&lab, point(number), order.sampling))
            }
            Errand::Variants(lineup, rows) => {
                let variants = Variants::new(pack, lineup, rows).ok()?;
                work(variants.family(), &|number| variants.job(&lab, number))
            }
            Errand::Gauges(aims) => {
                let goal = Goal::new(pack, aims).ok()?;
                work(goal.family(), &|number| goal.job(&lab, point(number), order.sampling))
            }
        };
        // Its family's sample may have been cut short, and the next order must have the whole.
        locked(&self.0).take_if(|_| lab.go_on().is_err());
        Some(Delivery { jobs: jobs?, notes: lab.notes().clone() })
    }
}

impl Lab {
    /// Numbered jobs, which are simulated as usual.
    pub(crate) fn numbered<'s>(&self, task: &'s str, total: usize, errand: Option<Errand>) -> Share<'s> {
        Share { task, total, errand, points: &[], sampling: self.sampling() }
    }

    /// A tally for each batch, or for as many of the first as other machines have played without an error.
    pub(crate) fn played_elsewhere(&self, member: &Member, sampling: Sampling, batches: &[Batch]) -> Vec<Tally> {
        let family = locked(&self.family).clone();
        let Some((cluster, errand)) = self.cluster.as_ref().zip(family.as_ref().and_then(|it| it.errand.as_ref()))
        else {
            return Vec::new();
        };
        let order = |batch: &Batch| {
            let batch = Some((member.name, Inputs::clone(&member.inputs), batch.clone()));
            Order { errand: errand.clone(), numbers: 0..1, points: Vec::new(), sampling, tempo: self.tempo(), batch }
        };
        let tally = |delivery: Option<Delivery>| match delivery?.jobs.pop()? {
            Job::Played(tally) => Some(tally),
            _ => None,
        };
        cluster.send(batches.iter().map(order).collect()).take(batches.len()).map_while(tally).collect()
    }

    /// As [`Lab::stream`], on the cluster if there is one.
    pub(crate) fn share(
        &self,
        Share { task, total, errand, points, sampling }: Share,
        job: impl Fn(usize) -> Result<Job> + Sync,
        mut take: impl FnMut(Job) -> Result<bool>,
    ) -> Result<()> {
        let Some((cluster, errand)) = self.cluster.as_ref().zip(errand) else {
            return self.stream(Some(task), total, job, take);
        };
        let may_change = self.options.effort == Effort::Usual && !matches!(sampling.manner, Manner::Rough { .. });
        let (mut done, mut is_wanted) = (0, true);
        while done < total && is_wanted {
            let tempo = self.tempo();
            let reach = if may_change { (AHEAD * done).max(1) } else { usize::MAX };
            let end = total.min(reach).min(done + MOST_JOBS_AT_ONCE);
            let size = (end - done).div_ceil(ORDERS_AT_ONCE);
            let parts = |block: Range<usize>| block.clone().step_by(size).map(move |at| at..block.end.min(at + size));
            let blocks: Vec<_> = blocks(done..total).take_while(|block| block.start < end).collect();
            let order = |numbers: Range<usize>| {
                let points = points.get(numbers.clone()).unwrap_or_default().to_vec();
                Order { errand: errand.clone(), numbers, points, sampling, tempo, batch: None }
            };
            let mut deliveries = cluster.send(blocks.iter().cloned().flat_map(parts).map(order).collect());
            for block in blocks {
                for numbers in parts(block) {
                    done = numbers.end;
                    let jobs = match deliveries.next().flatten().filter(|it| it.jobs.len() == numbers.len()) {
                        Some(Delivery { jobs, notes }) => {
                            self.notes().merge(notes);
                            jobs.into_iter().map(Ok).collect()
                        }
                        None => self.block(numbers, &job),
                    };
                    self.go_on()?;
                    for job in jobs {
                        is_wanted = is_wanted && take(job?)?;
                    }
                    self.tell(task, done, total);
                }
                self.review_tempo();
                if !is_wanted || may_change && self.tempo() != tempo {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// A [`Bout`] with every bit of its figures, which their JSON does not have.
mod packed {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Basis, Bout, Chances, Figure, Unit};

    type Whole = ([f64; 3], Unit, Basis);

    pub fn serialize<S: Serializer>(Bout { figure, chances }: &Bout, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = |it: &Figure| -> Whole { ([it.value, it.low, it.high], it.unit, it.basis.clone()) };
        let chances = chances.as_ref().map(|Chances { win, loss, draw, stalemate, length }| {
            ([win, loss, draw, stalemate].map(whole), length.as_ref().map(whole))
        });
        (whole(figure), chances).serialize(serializer)
    }

    pub fn deserialize<'d, D: Deserializer<'d>>(deserializer: D) -> Result<Box<Bout>, D::Error> {
        let (own, chances) = <(Whole, Option<([Whole; 4], Option<Whole>)>)>::deserialize(deserializer)?;
        let figure = |([value, low, high], unit, basis): Whole| Figure { value, low, high, unit, basis };
        let chances = chances.map(|(outcomes, length)| {
            let [win, loss, draw, stalemate] = outcomes.map(figure);
            Chances { win, loss, draw, stalemate, length: length.map(figure) }
        });
        Ok(Box::new(Bout { figure: figure(own), chances }))
    }
}
