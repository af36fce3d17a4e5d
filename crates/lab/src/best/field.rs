//! The candidates: every point of the axes that meets the conditions.

use std::sync::Arc;

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::Term;

use super::Quest;
use crate::cluster::Job;
use crate::family::Family;
use crate::lab::Sampling;
use crate::lineup::Question;
use crate::notes::Cost;
use crate::vary::{Axes, Varied};
use crate::{Bout, Error, Lab, Result};

pub(crate) struct Field<'q> {
    pub quest: &'q Quest,
    pub axes: Axes,
    pub question: Question<'q>,
}

const MOST_COMPARED: usize = 10_000;

impl<'q> Field<'q> {
    pub fn new(pack: &Pack, quest: &'q Quest) -> Result<Field<'q>> {
        if quest.vary.is_empty() {
            let example = pack.program().vocabulary().giving(Term::Vary, "Knight.weapon=gear");
            return Err(Error::plain("there is nothing to choose among", format!("vary something, as with {example}")));
        }
        let axes = Axes::new(pack, &quest.lineup, &quest.vary)?;
        let question = match &axes.seating {
            Some(seating) => Question { seating: Some(seating.clone()), metric: quest.lineup.metric.as_deref() },
            None => quest.lineup.question(pack)?,
        };
        Ok(Field { quest, axes, question })
    }

    /// How many points there are, whether or not they meet the conditions.
    pub fn size(&self) -> f64 {
        self.axes.sizes().into_iter().map(|size| size as f64).product()
    }

    pub fn family(&self) -> Arc<Family> {
        self.axes.family(&self.question)
    }

    fn case(&self, lab: &Lab, point: &[usize]) -> Result<(Pack, Question<'q>)> {
        let (pack, question) = self.axes.case(&self.question, &self.axes.values(point))?;
        lab.notes().cost.add(Cost::of_checking(pack.program()));
        Ok((pack, question))
    }

    /// Whether it meets every condition, in every matchup.
    pub fn admits(&self, lab: &Lab, point: &[usize]) -> Result<bool> {
        let (pack, question) = self.case(lab, point)?;
        for (condition, cell) in
            self.quest.conditions.iter().flat_map(|it| (0..question.len()).map(move |cell| (it, cell)))
        {
            let battle = question.seating.as_ref().map(|seating| (seating.battle.as_str(), seating.arguments_of(cell)));
            if !pack.program().holds(battle.as_ref().map(|(name, arguments)| (*name, &arguments[..])), condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Its error in the pack as it stands.
    pub fn try_condition(&self, condition: &str) -> Result<()> {
        let battle = self.question.seating.as_ref().map(|seating| (seating.battle.as_str(), seating.arguments_of(0)));
        self.axes.pack.program().holds(battle.as_ref().map(|(name, arguments)| (*name, &arguments[..])), condition)?;
        Ok(())
    }

    /// The pack as it stands, if that is one of the points.
    pub fn home(&self) -> Option<Vec<usize>> {
        let index = |vary: &Varied| {
            let is_as_now = |at: &usize| vary.turned(&vary.values.get(*at)).all(|(dial, new)| dial.value == new);
            (0..vary.values.len().min(MOST_COMPARED)).find(is_as_now)
        };
        self.axes.all.iter().map(index).collect()
    }

    pub fn measure(&self, lab: &Lab, point: &[usize], sampling: Sampling) -> Result<Bout> {
        let (pack, question) = self.case(lab, point)?;
        Ok(Bout { chances: None, ..lab.answer_with(&pack, &question, sampling)? })
    }

    /// Settings that the designer never tried may well meet an error in the rules, and that spoils no other.
    pub fn job(&self, lab: &Lab, point: &[usize], sampling: Sampling) -> Result<Job> {
        self.measure(lab, point, sampling).map(Job::of).or_else(|_| lab.go_on().map(|()| Job::Broken))
    }

    /// Such as `Knight.weapon=Axe, level=8`.
    pub fn words(&self, point: &[usize]) -> String {
        let each = self.axes.names().into_iter().zip(self.axes.settings(point));
        each.map(|(name, value)| format!("{}={value}", name.trim_end_matches('='))).collect::<Vec<_>>().join(", ")
    }

    /// Its settings, and the place and the value of each of its arguments.
    pub fn in_tilt(&self, point: &[usize]) -> (Vec<String>, Vec<(usize, String)>) {
        let (values, pack) = (self.axes.values(point), &self.axes.pack);
        let settings = self.axes.pack_at(&values).map(|own| own.settings()[pack.settings().len()..].to_vec());
        let arguments = self.axes.all.iter().zip(&values).filter_map(|(vary, value)| Some((vary.argument?, value)));
        (
            settings.unwrap_or_default(),
            arguments.map(|(at, it)| (at, pack.program().following_argument(it).to_string())).collect(),
        )
    }

    /// The names of the axes that the question cannot depend on, as far as some points show.
    pub fn idle_axes(&self, point: &[usize]) -> Vec<String> {
        let trials = |point: &[usize]| {
            let (pack, question) = self.axes.case(&self.question, &self.axes.values(point)).ok()?;
            let each = (0..question.len()).map(|cell| {
                let arguments = question.seating.as_ref().map(|seating| seating.arguments_of(cell));
                let battle = question.seating.as_ref().map(|it| it.battle.as_str()).zip(arguments.as_deref());
                Some(pack.program().metric(battle, question.metric.unwrap_or("win")).ok()?.fingerprint())
            });
            each.collect::<Option<Vec<u128>>>()
        };
        let is_idle = |&(axis, size): &(usize, usize)| {
            let mut others = crate::seating::spread(size, 8)
                .into_iter()
                .map(|at| [&point[..axis], &[at], &point[axis + 1..]].concat());
            let own = trials(point);
            size > 1 && own.is_some() && others.all(|other| trials(&other) == own)
        };
        self.axes
            .sizes()
            .into_iter()
            .enumerate()
            .filter(is_idle)
            .map(|(axis, _)| self.axes.all[axis].name.clone())
            .collect()
    }
}
