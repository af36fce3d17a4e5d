//! The best settings or line-ups, among any number of axes.
//!
//! The [`field`] is every candidate, the [`hunt`] chooses which of them to try, and they [`race`]. Whoever wins a race has
//! been lucky as well as good, so the winners are measured again, on dice that the race never saw.

mod field;
mod hunt;
mod moves;
mod race;
mod words;

use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::Term;
use tiltyard_lang::suggest::{counted, grouped, listed};

use crate::cluster::{Errand, Share};
use crate::lab::{Manner, Sampling, USUAL_BATTLES};
use crate::notes::{Cost, affordable};
use crate::{DialValue, Error, Figure, Lab, LeftOut, Lineup, Omission, Onlooker, Result, Sureness, Vary};
pub(crate) use field::Field;
use hunt::{BUDGET, Found, Hunt};
use race::LEAST_BATTLES;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quest {
    pub lineup: Lineup,
    pub vary: Vec<Vary>,
    /// Each must hold of a candidate's numbers, and of the battle's arguments.
    pub conditions: Vec<String>,
    /// How many are wanted.
    pub top: usize,
    /// Whether less of the metric is better.
    pub is_lowest: bool,
    /// How many candidates to try at most, whatever they cost.
    pub tries: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Best {
    #[serde(skip)]
    pub title: String,
    #[serde(flatten)]
    pub sureness: Sureness,
    /// Such as `duel(Warrior, b)`, unless the metric needs no battle.
    pub battle: Option<String>,
    pub metric: String,
    pub lowest: bool,
    pub names: Vec<String>,
    /// The pack as it stands, if every argument was given.
    pub base: Option<Figure>,
    /// Best first. There is at least one.
    pub top: Vec<Candidate>,
    /// Every choice of a value for each name.
    #[serde(serialize_with = "words::whole")]
    pub size: f64,
    /// How many of those meet the conditions, if all were looked at.
    pub candidates: Option<usize>,
    pub tried: usize,
    /// Whether they were too many to try, so that a better one may have been missed.
    pub searched: bool,
    /// Whether every candidate was solved exactly.
    pub proven: bool,
    /// How many more could not be told from the last of the top, when the race ended.
    pub level: usize,
    /// How many met an error in the rules.
    pub broken: usize,
    /// That of the figures, as text.
    pub seed: String,
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// One for each name.
    pub at: Vec<DialValue>,
    #[serde(flatten)]
    pub figure: Figure,
    /// From the base, on the same dice.
    pub change: Option<Figure>,
    /// From 1. Those that cannot be told from the first of a place share it.
    pub rank: usize,
    pub tied: bool,
    /// Each `NAME=VALUE` that makes the pack this candidate's.
    pub settings: Vec<String>,
    /// The place of each argument that was varied, and its value in Tilt.
    #[serde(skip)]
    pub arguments: Vec<(usize, String)>,
}

impl Quest {
    pub const USUAL_TOP: usize = 10;
    const MOST_TOP: usize = 1000;
}

/// They are in order.
fn rank(top: &mut [Candidate]) {
    let mut first = 0;
    for at in 0..top.len() {
        let gap = top[first].figure.minus(&top[at].figure);
        if gap.sure_side() != 0 || top[first].figure.is_missing() != top[at].figure.is_missing() {
            first = at;
        } else if at > first {
            (top[first].tied, top[at].tied) = (true, true);
        }
        top[at].rank = first + 1;
    }
}

impl Lab {
    pub fn best(&self, pack: &Pack, quest: &Quest) -> Result<Best> {
        self.best_in_sight(pack, quest, &())
    }

    pub fn best_in_sight(&self, pack: &Pack, quest: &Quest, onlooker: &dyn Onlooker) -> Result<Best> {
        if !(1..=Quest::MOST_TOP).contains(&quest.top) || quest.tries == Some(0) {
            let advice = format!("ask for 1 to {}, and allow at least one try", grouped(Quest::MOST_TOP as u64));
            return Err(Error::plain(format!("the best {} cannot be found", grouped(quest.top as u64)), advice));
        }
        let field = Field::new(pack, quest)?;
        self.be_patient();
        let (_among, mut hunt) = (self.among(field.family()), Hunt::new(self, &field));
        let first = hunt.first_candidates()?;
        let found = hunt.run(first, onlooker)?;
        let Found { race, leaders, .. } = &found;
        let (broken, mut left_out) = (race.entrants.iter().filter(|it| it.is_broken), field.question.left_out());
        let (battle, sampling) =
            (field.question.seating.as_ref().map_or("", |it| &it.battle), self.last_sampling(&found));
        if let Some(first) = broken.clone().next() {
            let error = race.error_of(first).unwrap_or_else(|| Error::plain("it could not be played", ""));
            if leaders.is_empty() {
                return Err(error);
            }
            let (count, at) = (counted(broken.clone().count(), "candidate"), field.words(&first.point));
            let text =
                format!("{count} met an error in the rules, and could not win. With {at}: {}.", error.cause.title());
            left_out.push(LeftOut::new(Omission::Error, battle, None, text));
        }
        let points: Vec<_> = leaders.iter().take(quest.top).map(|at| race.entrants[*at].point.clone()).collect();
        if let idle @ [_, ..] = &field.idle_axes(&points[0])[..] {
            let text = format!("The battle does not depend on {}.", listed(idle.iter().map(String::as_str)));
            left_out.push(LeftOut::new(Omission::Unreached, battle, None, text));
        }
        let (base, top) = self.measure_winners(&field, &points, sampling)?;
        if self.players().has_searchers() && self.asked_battles().is_none() {
            let rated = pack.program().vocabulary().giving(Term::Players, "rated");
            self.remark(format!(
                "Players who search are slow, so few battles were played. If the rules rate their options, {rated} plays far more."
            ));
        }
        let is_whole = !found.is_searched && !race.is_stopped();
        Ok(Best {
            title: field.question.title(),
            sureness: Sureness::of(top.iter().map(|it| &it.figure)),
            battle: field.question.battle(),
            metric: field.question.metric.unwrap_or("win").trim().into(),
            lowest: quest.is_lowest,
            names: field.axes.names(),
            base,
            top,
            size: field.size(),
            candidates: found.candidates,
            tried: race.tried(),
            searched: found.is_searched,
            proven: is_whole && race.entrants.iter().all(|it| it.is_broken || it.is_exact()),
            level: if race.is_stopped() { 0 } else { leaders.len() - points.len() },
            broken: broken.count(),
            seed: sampling.seed.to_string(),
            left_out,
        })
    }

    fn last_sampling(&self, Found { race, leaders, .. }: &Found) -> Sampling {
        let budget = if race.is_stopped() { Cost::SECOND } else { BUDGET / 8 };
        let each = budget / (1 + leaders.len().min(race.field.quest.top)) as u64;
        let usual = affordable(each, race.price.battle, (LEAST_BATTLES, USUAL_BATTLES));
        let battles = self.asked_battles().filter(|_| !race.is_stopped()).unwrap_or(usual);
        Sampling { battles, seed: self.seed().wrapping_add(1), manner: Manner::Whole, ..self.sampling() }
    }

    /// The base, and the winners in their new order.
    fn measure_winners(
        &self,
        field: &Field,
        points: &[Vec<usize>],
        sampling: Sampling,
    ) -> Result<(Option<Figure>, Vec<Candidate>)> {
        let (errand, mut figures) = (Some(Errand::Candidates(field.quest.clone())), Vec::new());
        let share = Share { task: "The winners, on fresh dice", total: points.len(), errand, points, sampling };
        let shared = self.share(
            share,
            |number| field.job(self, &points[number], sampling),
            |job| {
                // So many more battles may meet an error that the race did not.
                let bout = job
                    .bout()
                    .map_or_else(|| self.run(|| field.measure(self, &points[figures.len()], sampling)), Ok)?;
                figures.push(bout.figure);
                Ok(true)
            },
        );
        self.keep(!figures.is_empty(), shared)?;
        let base = field
            .axes
            .has_base
            .then(|| self.answer_at_once_with("Matchups", (&field.axes.pack, &field.question), sampling));
        let base = base.map(|base| self.unless_stopped(base)).transpose()?.flatten().map(|base| base.figure);
        let each = points.iter().zip(figures).map(|(point, figure)| {
            let at = field.axes.settings(point).into_iter().map(|it| DialValue { is_named: true, ..it }).collect();
            let ((settings, arguments), change) = (field.in_tilt(point), base.as_ref().map(|base| figure.minus(base)));
            Candidate { at, change, figure, rank: 0, tied: false, settings, arguments }
        });
        let (mut top, sign) = (each.collect::<Vec<_>>(), if field.quest.is_lowest { -1.0 } else { 1.0 });
        let score = |it: &Candidate| {
            Some(sign * it.figure.simplest() + 0.0).filter(|it| !it.is_nan()).unwrap_or(f64::NEG_INFINITY)
        };
        top.sort_by(|a, b| score(b).total_cmp(&score(a)));
        rank(&mut top);
        Ok((base, top))
    }
}
