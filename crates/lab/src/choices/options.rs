//! For each option: how often it is offered, how often it is taken, and what it costs to ban it.

use std::collections::BTreeMap;

use serde::Serialize;
use tiltyard::Side;
use tiltyard::tools::measure::{Z, unseen_share};
use tiltyard_engine::game::BestPlay;
use tiltyard_engine::solve::Budget;
use tiltyard_engine::solve::best::Label;
use tiltyard_lang::suggest::listed;

use super::{Choices, Estimate, Judgement, SIDES, Study, Verdicts};
use crate::{Figure, Result, Unit};

#[derive(Clone, Debug, Serialize)]
pub struct Used {
    pub side: Side,
    pub choice: String,
    pub option: String,
    /// How many times in a battle.
    pub offered: Estimate,
    pub taken: Estimate,
    /// The edge that the side loses if it may take this only where there is nothing else.
    pub ban_cost: Option<Figure>,
    pub verdict: Option<Judgement>,
    #[serde(skip)]
    pub(super) label: Label,
}

/// Each ban is another solve, and all together get about this much work, within these counts.
const WORK_OF_BANS: u64 = 8 * Budget::USUAL.work;
const BANS: (u64, u64) = (8, 200);

impl Estimate {
    fn of_sample(counts: impl Iterator<Item = u32> + Clone) -> Estimate {
        let (battles, counts) = (counts.clone().count() as f64, counts.map(f64::from));
        let mean = counts.clone().sum::<f64>() / battles;
        let variance = counts.map(|count| (count - mean).powi(2)).sum::<f64>() / (battles - 1.0);
        Estimate { mean, error: Some(Z * (variance / battles).sqrt() + unseen_share(battles, Z)) }
    }
}

impl Used {
    fn new(label: Label, [offered, taken]: [Estimate; 2]) -> Used {
        let (side, choice, option) = (SIDES[label.side], label.choice.to_string(), label.option.clone());
        Used { side, choice, option, offered, taken, ban_cost: None, verdict: None, label }
    }
}

impl Study<'_> {
    pub(super) fn add_options(&self, choices: &mut Choices, sides: &[usize], verdicts: &Verdicts) -> Result<()> {
        let mut options = match self.solution().and_then(|best| self.solved_usage(best)) {
            Some(options) => options,
            None => self.sampled_usage()?,
        };
        options.retain(|used| sides.contains(&used.label.side));
        options.iter_mut().for_each(|used| used.verdict = verdicts.of_option(&used.label));
        options.sort_by(|a, b| b.taken.mean.total_cmp(&a.taken.mean));
        if let Some(best) = self.solution() {
            let count = options.len().min((WORK_OF_BANS / best.work.max(1)).clamp(BANS.0, BANS.1) as usize);
            let costs = self.lab.all("Bans", count, |at| self.ban_cost(best, &options[at].label))?;
            options.iter_mut().zip(costs).for_each(|(used, cost)| used.ban_cost = cost);
            let missing = options.iter().filter(|used| used.ban_cost.is_none()).map(|used| used.option.as_str());
            let (missing, why) = (listed(missing), "it would cost too much to work out, or has no limit");
            choices.left_out.extend((!missing.is_empty()).then(|| format!("A ban on {missing} has no figure: {why}.")));
        }
        options.sort_by_key(|used| (used.label.side, used.choice.clone()));
        choices.options.extend(options);
        Ok(())
    }

    fn ban_cost(&self, best: &BestPlay, label: &Label) -> Result<Option<Figure>> {
        let (with, without) = (best.edge, self.subject.edge_without(label, &self.lab.options)?);
        Ok(without.map(|without| {
            let [more, less] = if label.side == 0 { [with, without] } else { [without, with] };
            let (least, most) = (more.0 - less.1, more.1 - less.0);
            let unit = if self.contest().players.goal.is_some() { Unit::Plain } else { Unit::Points };
            Figure::exact(least.midpoint(most).max(0.0), (most - least) / 2.0, unit)
        }))
    }

    fn solved_usage(&self, best: &BestPlay) -> Option<Vec<Used>> {
        let mut solver = best.solver(self.lab.options.cancel.clone());
        let usage = solver.usage().ok()?.into_iter().zip(solver.labels());
        let counts = |offered, taken| [offered, taken].map(|mean| Estimate { mean, error: None });
        Some(usage.map(|(it, label)| Used::new(label.clone(), counts(it.offered, it.taken))).collect())
    }

    fn sampled_usage(&self) -> Result<Vec<Used>> {
        let battles = self.sample("Battles", |number| {
            let mut counts = BTreeMap::<Label, [u32; 2]>::new();
            let (_, work) = self.play(number, &mut |computer, table, _| {
                let (labels, pick) = (self.labels(table), computer.pick(table));
                for (_, label) in labels.iter().enumerate().filter(|(at, label)| !labels[..*at].contains(label)) {
                    let own = counts.entry(label.clone()).or_default();
                    *own = [own[0] + 1, own[1] + u32::from(*label == labels[pick])];
                }
                pick
            });
            (counts, work)
        })?;
        let labels: std::collections::BTreeSet<&Label> = battles.iter().flat_map(BTreeMap::keys).collect();
        let count =
            |label, at: usize| Estimate::of_sample(battles.iter().map(move |it| it.get(label).map_or(0, |it| it[at])));
        Ok(labels.into_iter().map(|label| Used::new(label.clone(), [0, 1].map(|at| count(label, at)))).collect())
    }
}
