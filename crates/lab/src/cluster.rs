//! Has a matrix's cells or a sweep's points worked out on other machines, with the very result that one would give.
//!
//! A job depends only on its number and on the lab's pace, which changes only between blocks. So several blocks are
//! sent at once at the present pace, and if one of them changes it, those after it are sent again.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tiltyard::{OddsOptions, Pack};

use crate::figure::Basis;
use crate::lab::{Notes, blocks};
use crate::lineup::Question;
use crate::seating::Picks;
use crate::sweep::{Plan, Quickest};
use crate::{Bout, Chances, Figure, Lab, Lineup, Result, Unit, Vary};

/// Some numbered jobs, for another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    errand: Errand,
    numbers: Range<usize>,
    is_hurried: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Errand {
    Matchups { lineup: Lineup, is_swapped: bool },
    Points { lineup: Lineup, vary: Vec<Vary>, chosen: Option<(String, Picks)>, wants_quickest: bool },
}

/// The answer to an [`Order`].
#[derive(Serialize, Deserialize)]
pub struct Delivery {
    jobs: Vec<(Packed, Option<Quickest>)>,
    notes: Notes,
}

/// What one job comes to.
pub(crate) type Job = (Bout, Option<Quickest>);

/// A [`Bout`] with every bit of its figures, which their JSON does not have.
#[derive(Serialize, Deserialize)]
struct Packed {
    figure: Whole,
    chances: Option<([Whole; 4], Option<Whole>)>,
}

#[derive(Serialize, Deserialize)]
struct Whole([f64; 3], Unit, Basis);

/// While the pace may change, the jobs that are sent at once are at most this many times those done.
const AHEAD: usize = 8;
const MOST_JOBS_AT_ONCE: usize = 1 << 16;
const ORDERS_AT_ONCE: usize = 256;

impl Order {
    /// `None` if one of the jobs meets an error. The lab that sent it then meets that for itself.
    pub fn fill(&self, pack: &Pack, options: &OddsOptions) -> Option<Delivery> {
        let lab = Lab::new(options).ok()?;
        lab.set_pace(self.is_hurried);
        let jobs = match &self.errand {
            Errand::Matchups { lineup, is_swapped } => {
                let seating = lineup.seating(pack).and_then(|it| if *is_swapped { it.swapped() } else { Ok(it) });
                let question = Question { seating: Some(seating.ok()?), metric: lineup.metric.as_deref() };
                lab.block(self.numbers.clone(), |cell| Ok((lab.bout(pack, &question, cell, true)?, None)))
            }
            Errand::Points { lineup, vary, chosen, wants_quickest } => {
                let plan = Plan::again(pack, lineup, vary, chosen.as_ref()).ok()?;
                lab.block(self.numbers.clone(), |point| plan.job(&lab, point, *wants_quickest))
            }
        };
        let jobs = jobs.into_iter().map(|job| job.ok().map(|(bout, quickest)| (bout.into(), quickest)));
        Some(Delivery { jobs: jobs.collect::<Option<_>>()?, notes: lab.notes().clone() })
    }
}

impl Lab {
    /// As [`Lab::stream`], on the cluster if there is one.
    pub(crate) fn share(
        &self,
        task: &str,
        total: usize,
        errand: Option<Errand>,
        job: impl Fn(usize) -> Result<Job> + Sync,
        mut take: impl FnMut(Job) -> Result<()>,
    ) -> Result<()> {
        let Some((cluster, errand)) = self.cluster.as_ref().zip(errand) else {
            return self.stream(Some(task), total, job, |job| take(job).map(|()| true));
        };
        let mut done = 0;
        while done < total {
            let is_hurried = self.is_hurried();
            let reach = if self.may_change_pace() { (AHEAD * done).max(1) } else { usize::MAX };
            let end = total.min(reach).min(done + MOST_JOBS_AT_ONCE);
            let size = (end - done).div_ceil(ORDERS_AT_ONCE);
            let parts = |block: Range<usize>| block.clone().step_by(size).map(move |at| at..block.end.min(at + size));
            let blocks: Vec<_> = blocks(done..total).take_while(|block| block.start < end).collect();
            let orders = blocks.iter().cloned().flat_map(parts);
            let mut deliveries =
                cluster.send(orders.map(|numbers| Order { errand: errand.clone(), numbers, is_hurried }).collect());
            for block in blocks {
                for numbers in parts(block) {
                    done = numbers.end;
                    let jobs = match deliveries.next().flatten().filter(|it| it.jobs.len() == numbers.len()) {
                        Some(Delivery { jobs, notes }) => {
                            self.notes().merge(notes);
                            jobs.into_iter().map(|(bout, quickest)| Ok((bout.into(), quickest))).collect()
                        }
                        None => self.block(numbers, &job),
                    };
                    self.go_on()?;
                    jobs.into_iter().try_for_each(|job| take(job?))?;
                    self.tell(task, done, total);
                }
                let could_change = self.may_change_pace();
                self.review_pace();
                if could_change && self.is_hurried() {
                    break;
                }
            }
        }
        Ok(())
    }
}

impl From<Figure> for Whole {
    fn from(Figure { value, low, high, unit, basis }: Figure) -> Whole {
        Whole([value, low, high], unit, basis)
    }
}

impl From<Whole> for Figure {
    fn from(Whole([value, low, high], unit, basis): Whole) -> Figure {
        Figure { value, low, high, unit, basis }
    }
}

impl From<Bout> for Packed {
    fn from(Bout { figure, chances }: Bout) -> Packed {
        let chances = chances.map(|Chances { win, loss, draw, stalemate, length }| {
            ([win, loss, draw, stalemate].map(Whole::from), length.map(Whole::from))
        });
        Packed { figure: figure.into(), chances }
    }
}

impl From<Packed> for Bout {
    fn from(Packed { figure, chances }: Packed) -> Bout {
        let chances = chances.map(|(outcomes, length)| {
            let [win, loss, draw, stalemate] = outcomes.map(Figure::from);
            Chances { win, loss, draw, stalemate, length: length.map(Figure::from) }
        });
        Bout { figure: figure.into(), chances }
    }
}
