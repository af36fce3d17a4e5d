//! Which options are never worth taking, and which are always? It goes by every position that any play can reach,
//! and so says nothing of an endless battle.
//!
//! An option is *good* at a position if none is better. One that is never the only good one is not needed. But two that do
//! the same thing would each be let go for the other's sake, so they are let go one at a time, the worst first.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::Serialize;
use tiltyard_engine::solve::best::{Decision, Label, Solver, Weighed};
use tiltyard_lang::suggest::listed;

use super::SIDES;
use crate::findings::finding;
use crate::{Finding, FindingKind};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    NeverWorthTaking,
    AlwaysBest,
}

#[derive(Default)]
pub struct Evidence {
    records: BTreeMap<Label, Record>,
    /// Some position needs one of each of these sets.
    needs: BTreeSet<Vec<Label>>,
    is_cut_off: bool,
}

/// Counts of the positions at which an option is offered.
#[derive(Clone, Copy, Default)]
struct Record {
    offered: u64,
    good: u64,
    /// Where it is surely worse than another, and where another is surely worse while it is good.
    worse: u64,
    better: u64,
}

pub struct Verdicts<'e> {
    evidence: &'e Evidence,
    needless: BTreeSet<&'e Label>,
}

/// Worths that differ by less than this share are equal, and likewise times.
const AS_GOOD: f64 = 1e-9;
const AS_SOON: f64 = 1e-4;

/// One side's options at a position, with what the position is worth and by how much that may be off.
pub struct Judged<'j> {
    options: &'j [Weighed],
    worth: f64,
    doubt: f64,
    /// An option that takes longer than this is not good.
    time: f64,
}

impl<'j> Judged<'j> {
    pub fn new(options: &'j [Weighed], may_wait: bool) -> Judged<'j> {
        let worth: f64 = options.iter().map(|it| it.share * it.least.midpoint(it.most)).sum();
        let doubt = options.iter().map(|it| it.most - it.least).fold(0.0, f64::max) + AS_GOOD * worth.abs().max(1.0);
        let time = options.iter().map(|it| it.share * it.time).sum::<f64>() * (1.0 + AS_SOON);
        // To wait loses nothing by itself, but a side that is ahead must get on with it.
        Judged { options, worth, doubt, time: if may_wait && worth > doubt { time } else { f64::INFINITY } }
    }

    fn is_worse(&self, option: &Weighed) -> bool {
        option.floor < self.worth - self.doubt
    }

    fn is_good(&self, option: &Weighed) -> bool {
        !self.is_worse(option) && option.time <= self.time
    }

    /// Whether the pick matters.
    pub fn is_at_stake(&self) -> bool {
        !self.options.iter().all(|option| self.is_good(option))
    }
}

impl Evidence {
    /// Shows each decision to `visit` too, and says whether it got through them all. If not, it has learnt nothing.
    pub fn gather(&mut self, solver: &mut Solver, sides: &[usize], visit: &mut dyn FnMut(&Decision)) -> bool {
        let (mut records, mut needs) = (vec![Record::default(); solver.labels().len()], FxHashSet::default());
        let (mut good, may_wait) = (Vec::new(), solver.may_wait());
        let gathered = solver.each_decision(&mut |decision| {
            visit(decision);
            for options in sides.iter().map(|&side| &decision.options[side]).filter(|options| options.len() > 1) {
                let judged = Judged::new(options, may_wait);
                let is_any_worse = options.iter().any(|option| judged.is_worse(option));
                good.clear();
                for option in options {
                    let (record, is_good) = (&mut records[option.label], judged.is_good(option));
                    record.offered += 1;
                    record.good += u64::from(is_good);
                    record.worse += u64::from(judged.is_worse(option));
                    record.better += u64::from(is_good && is_any_worse);
                    good.extend(is_good.then_some(option.label));
                }
                if good.is_empty() {
                    needs.extend(options.iter().filter(|it| it.share > 0.0).map(|it| vec![it.label]));
                } else if !needs.contains(&good) {
                    needs.insert(good.clone());
                }
            }
        });
        self.is_cut_off |= solver.is_cut_off();
        if gathered.is_ok() {
            let labels = solver.labels();
            self.needs.extend(needs.into_iter().map(|set| set.into_iter().map(|at| labels[at].clone()).collect()));
            labels.iter().zip(records).filter(|(_, it)| it.offered > 0).for_each(|(label, it)| self.add(label, it));
        }
        gathered.is_ok()
    }

    fn add(&mut self, label: &Label, more: Record) {
        let own = self.records.entry(label.clone()).or_default();
        (own.offered, own.good) = (own.offered + more.offered, own.good + more.good);
        (own.worse, own.better) = (own.worse + more.worse, own.better + more.better);
    }

    /// Whether some positions were not followed.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    pub fn merge(&mut self, other: Evidence) {
        other.records.iter().for_each(|(label, record)| self.add(label, *record));
        self.needs.extend(other.needs);
        self.is_cut_off |= other.is_cut_off;
    }
}

impl<'e> Verdicts<'e> {
    pub fn of(evidence: &'e Evidence) -> Verdicts<'e> {
        let mut suspects: Vec<_> = evidence.records.iter().filter(|(_, record)| record.worse > 0).collect();
        suspects.sort_by_key(|(_, record)| (record.better, std::cmp::Reverse(record.worse)));
        let mut needless = BTreeSet::new();
        for (label, _) in suspects {
            let has_another = |set: &Vec<Label>| set.iter().any(|other| other != label && !needless.contains(other));
            if evidence.needs.iter().all(has_another) {
                needless.insert(label);
            }
        }
        Verdicts { evidence, needless }
    }

    pub fn of_option(&self, label: &Label) -> Option<Judgement> {
        let record = self.evidence.records.get(label).filter(|_| !self.evidence.is_cut_off)?;
        match self.needless.contains(label) {
            true => Some(Judgement::NeverWorthTaking),
            false => (record.good == record.offered && record.better > 0).then_some(Judgement::AlwaysBest),
        }
    }

    /// `scope` follows the name of a choice, as in " of `fight`".
    pub fn findings(&self, has_two_sides: bool, scope: &str) -> Vec<Finding> {
        let labels: Vec<&Label> = self.evidence.records.keys().collect();
        let mut found = Vec::new();
        for options in labels.chunk_by(|a, b| (&a.choice, a.side) == (&b.choice, b.side)) {
            found.extend(self.of_choice(options, scope).into_iter().map(|it| (it, options[0].side)));
        }
        let worded = found.iter().filter_map(|(own @ (kind, text), side)| {
            let is_shared = found.contains(&(own.clone(), 1 - side));
            let whose = format!(
                "For the {} side, {}",
                SIDES[*side].name(),
                text.strip_prefix("The ").map_or(text.clone(), |rest| format!("the {rest}"))
            );
            let text = if is_shared || !has_two_sides { text.clone() } else { whose };
            (!is_shared || *side == 0).then(|| finding(*kind, text, None))
        });
        worded.collect()
    }

    fn of_choice(&self, options: &[&Label], scope: &str) -> Vec<(FindingKind, String)> {
        let those = |wanted| {
            let those = options.iter().filter(|label| self.of_option(label) == Some(wanted));
            let mut names: Vec<&str> = those.map(|label| label.option.as_str()).collect();
            names.sort_by_key(|name| name.parse::<i64>().ok());
            names
        };
        let (never, always) = (those(Judgement::NeverWorthTaking), those(Judgement::AlwaysBest));
        let choice = format!("choice `{}`{scope}", options[0].choice);
        let mut found = Vec::new();
        if !self.evidence.is_cut_off
            && options.iter().all(|label| self.evidence.records[*label].good == self.evidence.records[*label].offered)
        {
            let text = format!("The {choice} makes no difference: its options are always as good as each other.");
            found.push((FindingKind::IdleChoice, text));
        }
        match always[..] {
            [] => {}
            [only] if never.len() + 1 == options.len() => {
                found.push((FindingKind::OneRightAnswer, format!("The {choice} has only one right answer: `{only}`.")));
            }
            _ => {
                let verbs =
                    if always.len() == 1 { "is the best whenever it is" } else { "are the best whenever they are" };
                found.push((FindingKind::AlwaysBest, format!("{} {verbs} offered in the {choice}.", listed(always))));
            }
        }
        if !never.is_empty() {
            let (verb, why) = (if never.len() == 1 { "is" } else { "are" }, "the others always do at least as well");
            let text = format!("{} {verb} never worth taking in the {choice}: {why}.", listed(never));
            found.push((FindingKind::NeverWorthTaking, text));
        }
        found
    }
}
