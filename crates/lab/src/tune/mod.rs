//! The tuner: the smallest change to some numbers that makes the claims hold, or meets some targets.

mod goal;
mod noise;
mod patch;
mod search;
mod slopes;
mod space;
mod targets;
mod tries;

use std::path::Path;

use serde::Serialize;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::Dial;

use crate::claims::{Hearing, chosen_claims};
use crate::family::Among;
use crate::judge::{Judge, Memory};
use crate::lab::{Manner, Sampling};
use crate::notes::{Cost, affordable};
use crate::vary::Vary;
use crate::{Checked, DialValue, Lab, Lineup, Result, Verdict};
pub(crate) use goal::{Aims, Gauge, Goal};
pub use patch::{BY_HAND, files_with_settings, write_settings};
use search::{Best, Search};
use slopes::Slopes;
use space::{Point, Space};
pub use targets::Reached;
use tries::Tries;

#[derive(Clone, Debug, Default)]
pub struct Tuning<'t> {
    pub vary: &'t [Vary],
    /// Words from the claims that must hold. With none, and no targets, all must.
    pub claims: &'t [String],
    /// Each such as `win=70%`, of the battle that the lineup gives.
    pub targets: &'t [String],
    pub lineup: Lineup,
    /// How many settings to try before giving up. With none, the search also ends after some minutes' work.
    pub tries: Option<usize>,
    /// The pack's path, if an answer is to be written into its files, so that what cannot be is refused before the search.
    pub write_to: Option<&'t Path>,
}

/// Someone who waits for a search.
pub trait Onlooker: Sync {
    /// Once this is true, the search ends with the best that it has.
    fn has_had_enough(&self) -> bool {
        false
    }

    /// Told by the tuner of each change that comes nearer than any before it.
    fn see_nearer(&self, _changes: &[Change]) {}

    /// Told after each heat of a race which candidate leads, as `NAME=VALUE, ...`.
    fn see_leader(&self, _settings: &str) {}
}

impl Onlooker for () {}

#[derive(Clone, Debug, Serialize)]
pub struct Tuned {
    pub solved: bool,
    /// The answer, or else the nearest miss.
    pub changes: Vec<Change>,
    /// The claims with those changes. Any simulation here is on a seed that the search did not use.
    pub claims: Vec<Checked>,
    /// What each target's metric comes to, on the same seed.
    pub targets: Vec<Reached>,
    /// That seed, as text.
    pub seed: String,
    pub tries: usize,
    /// Whether every smaller change was tried, or every change if none solves it.
    pub proven: bool,
    /// Whether the search found an answer that the fresh seed did not bear out.
    pub unconfirmed: bool,
    /// The changes that the search came to and that are not offered, since their effect could not be told from chance.
    pub noise: Vec<String>,
    /// How many of the tries met an error in the rules.
    pub broken: usize,
    /// The claims that were not tuned for, and that held before but do not with these changes.
    pub spoiled: Vec<String>,
    /// The files that were changed.
    pub written: Vec<String>,
    /// Whether an onlooker cut the work short.
    #[serde(skip)]
    is_stopped: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub name: String,
    pub from: DialValue,
    pub to: DialValue,
    /// Where to make it, if it was to be written and must be made by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(skip)]
    dial: Dial,
}

impl Tuned {
    pub fn heading(&self) -> String {
        let is_unchanged = self.changes.is_empty();
        let (does, would_do, already) = match (self.targets.len(), self.claims.len()) {
            (1, 1) => ("meets the target", "meet the target", "The target is met already."),
            (targets, all) if targets == all => {
                ("meets the targets", "meet the targets", "The targets are met already.")
            }
            _ => ("makes the claims hold", "make the claims hold", "The claims hold already."),
        };
        match (self.solved, self.proven) {
            (true, _) if is_unchanged => already.into(),
            (true, true) => format!("The smallest change that {does}:"),
            (true, false) => format!("The smallest change found that {does}:"),
            _ if self.is_stopped && is_unchanged => "No change had come nearer yet.".into(),
            _ if self.is_stopped => "The best change so far:".into(),
            _ if self.unconfirmed => "This change looked right, but a fresh seed did not bear it out:".into(),
            (false, true) if is_unchanged => format!("No values in these ranges {would_do}, and none come nearer."),
            (false, false) if is_unchanged => format!("No change was found that {does}, or comes nearer."),
            (false, true) => format!("No values in these ranges {would_do}. The nearest miss:"),
            (false, false) => format!("No change was found that {does}. The nearest miss:"),
        }
    }

    /// Says which changes are not offered, if any.
    pub fn noise_note(&self) -> Option<String> {
        let names = tiltyard_lang::suggest::listed(self.noise.iter().map(String::as_str));
        (!self.noise.is_empty()).then(|| format!("No change to {names} is offered: its effect was within the noise."))
    }
}

/// While searching, an answer must be clear within this many battles, which leaves it room to be confirmed.
const SEARCH_BATTLES: u64 = 65_536;
/// If those would cost more than this, the tuner is sparing with them.
const DEAR: u64 = Cost::SECOND / 4;
/// A larger list of points would take too much memory.
const MOST_LISTED: usize = 1_000_000;

fn changes(space: &Space, point: &Point) -> Vec<Change> {
    let changes = space.changed(point).map(|(axis, index)| Change {
        name: axis.dial.name.clone(),
        from: axis.setting(axis.home),
        to: axis.setting(index),
        place: None,
        dial: axis.dial.clone(),
    });
    changes.collect()
}

/// What a battle of each simulated trial costs. It is 0 if all are solved.
fn price(memory: &Memory) -> f64 {
    let samples = memory.values().flatten().filter_map(|reading| reading.sample());
    let each = samples
        .map(|it| Cost::of_battles(it.battles(), it.batches.iter().map(|it| it.steps).sum()).playing / it.battles());
    each.sum::<u64>() as f64
}

impl Lab {
    pub fn tune(&self, pack: &Pack, tuning: &Tuning) -> Result<Tuned> {
        self.tune_in_sight(pack, tuning, &())
    }

    pub fn tune_in_sight(&self, pack: &Pack, tuning: &Tuning, onlooker: &dyn Onlooker) -> Result<Tuned> {
        let Tuning { vary, claims, targets, lineup, .. } = tuning;
        let aims =
            Aims { vary: vary.to_vec(), claims: claims.to_vec(), targets: targets.to_vec(), lineup: lineup.clone() };
        let goal = Goal::new(pack, &aims)?;
        let dials = goal.space.axes.iter().map(|axis| &axis.dial);
        tuning.write_to.map(|path| patch::folder(path, pack, dials)).transpose()?;

        let among = self.among(goal.family());
        // On all threads, this first hearing also learns whether the battles are too large to solve.
        let (mut near, usual) =
            (Memory::default(), Hearing::new(self.seed(), self.asked_battles().unwrap_or(SEARCH_BATTLES)));
        let hear = |claim| self.hear(pack, claim, Hearing { task: Some("Claims"), ..usual }, &mut near).map(drop);
        let at_home = goal.claims(pack)?;
        self.run(|| at_home.iter().try_for_each(hear))?;
        let (price, is_continuous) = (price(&near), goal.space.axes.iter().any(|axis| axis.is_continuous));
        let is_dear = price * usual.most_battles as f64 > DEAR as f64;
        let hearing = if is_dear { self.sparing(usual, price) } else { usual };
        // Where figures are exact, the smallest change would stop at the very edge of what counts as near a target.
        let strictness = if price > 0.0 {
            1.0
        } else if is_continuous {
            0.01
        } else {
            0.25
        };
        let strict = Goal { strictness, ..goal.clone() };
        let mut tries = Tries::new((self, &strict, onlooker), hearing, tuning.tries);
        let is_small = !is_continuous && !is_dear && goal.space.size() <= tries.most().min(MOST_LISTED) as f64;
        let mut best = self.search(&mut tries, &near, (price, is_dear, is_small))?;

        let (is_stopped, mut noise) = (tries.is_stopped(), Vec::new());
        if (tries.has_simulated || !best.is_solved) && !self.has_stopped() {
            let sampling = Sampling { battles: hearing.most_battles, ..hearing.first };
            let quieter = self.unless_stopped(self.without_noise(&strict, best.point.clone(), sampling))?;
            (best.point, noise) = quieter.unwrap_or((best.point, noise));
        }
        let (tuned, changes) = (goal.pack_at(&best.point)?, changes(&goal.space, &best.point));
        let (claims, targets) = self.verdicts((&goal, among), &tuned, hearing, price)?;
        let solved = claims.iter().all(|claim| claim.verdict == Verdict::Holds);
        let spoils = solved && !changes.is_empty() && !self.has_stopped();
        let is_exact = claims.iter().all(|claim| claim.sureness.simulated == 0);
        Ok(Tuned {
            solved,
            proven: best.is_proven
                && is_exact
                && !is_stopped
                && !(solved && goal.targets.iter().any(|it| it.is_one_value())),
            unconfirmed: best.is_solved && !solved && !changes.is_empty() && !self.has_stopped(),
            noise,
            seed: self.seed().wrapping_add(1).to_string(),
            tries: tries.count,
            broken: tries.broken,
            written: Vec::new(),
            is_stopped: is_stopped || self.has_stopped(),
            spoiled: if spoils { self.spoiled(pack, &tuned, &claims)? } else { Vec::new() },
            changes,
            claims,
            targets,
        })
    }

    /// A hearing that starts with few battles, so that a bad setting costs little.
    fn sparing<'h>(&self, usual: Hearing<'h>, price: f64) -> Hearing<'h> {
        self.lose_patience();
        let most_battles = self.asked_battles().unwrap_or(affordable(10 * DEAR, price, (256, SEARCH_BATTLES)));
        let battles = affordable(DEAR / 25, price, (32, usual.first.battles));
        Hearing { first: Sampling { battles, manner: Manner::Whole, ..usual.first }, most_battles, ..usual }
    }

    fn search(&self, tries: &mut Tries, near: &Memory, (price, is_dear, is_small): (f64, bool, bool)) -> Result<Best> {
        let (goal, hearing) = (tries.goal, tries.hearing);
        let home = tries.home(near)?;
        let guess = (price > 0.0 && !is_small && !home.misses.is_empty()).then(|| {
            let battles = affordable(DEAR / 3, price, (64, 4096)).min(hearing.most_battles);
            let sampling = Sampling { battles, manner: Manner::Whole, ..hearing.first };
            let onlooker = &mut |count, nearer: Option<&Point>| tries.count_slopes(count, nearer);
            Slopes { lab: self, goal, sampling, most_battles: hearing.most_battles, onlooker }.follow()
        });
        let guess = guess.transpose()?;
        if let Some(point) = guess.clone().filter(|_| tries.is_stopped()) {
            return Ok(Best { point, is_solved: false, is_proven: false });
        }
        let mut search = Search::new(&goal.space, tries, home, self.seed());
        let has_guessed = guess.map(|point| search.guess(point)).transpose()?.unwrap_or(false);
        // The slopes have looked for the smallest change already, and to shave more off it would take minutes.
        if has_guessed && is_dear { Ok(search.settle()) } else { search.run(is_small) }
    }

    /// On a seed that the search did not use.
    fn verdicts(
        &self,
        (goal, among): (&Goal, Among),
        tuned: &Pack,
        search: Hearing,
        price: f64,
    ) -> Result<(Vec<Checked>, Vec<Reached>)> {
        let (seed, claims, memory) = (self.seed().wrapping_add(1), goal.claims(tuned)?, &mut Memory::default());
        let whole = |battles: u64, most_battles| Hearing {
            first: Sampling { battles, seed, manner: Manner::Whole, ..search.first },
            most_battles,
            ..search
        };
        let (targets, own) = claims.split_at(goal.targets.len());
        // An answer is only just clear with the search's battles, so as many again would bear it out half the time.
        let asked = whole(search.most_battles, search.most_battles.saturating_mul(4));
        let checked = (!self.has_stopped()).then(|| {
            let targets = self.check_as(tuned, targets, asked, memory)?;
            // The verdicts of the pack's own claims are just those that `check` gives.
            drop(among);
            Ok([targets, self.check_with_seed(tuned, own, seed)?].concat())
        });
        let checked = checked.map(|checked| self.unless_stopped(checked)).transpose()?.flatten();
        let quick = affordable(Cost::SECOND, price, (32, search.most_battles));
        let checked = match checked.filter(|checked| checked.len() == claims.len()) {
            Some(checked) => checked,
            None => self.check_as(tuned, &claims, whole(quick, quick), memory)?,
        };
        let reached = goal.targets.iter().map(|target| {
            let metric = tuned.program().metric(goal.battle(), &target.metric)?;
            Ok(target.reached(self.run(|| Judge::new(self, tuned, &metric, whole(quick, quick).first, memory).run())?))
        });
        Ok((checked, reached.collect::<Result<_>>()?))
    }

    fn spoiled(&self, old: &Pack, new: &Pack, tuned_for: &[Checked]) -> Result<Vec<String>> {
        let holding = |pack: &Pack| -> Result<Vec<(String, bool)>> {
            let mut others = chosen_claims(pack, &[])?;
            others.retain(|other| tuned_for.iter().all(|claim| claim.text != other.query.function.name));
            // A claim that meets an error does not hold.
            let holds = |claim| {
                self.check_with_seed(pack, std::slice::from_ref(claim), self.seed())
                    .is_ok_and(|it| it[0].verdict == Verdict::Holds)
            };
            Ok(others.iter().map(|claim| (claim.query.function.name.clone(), holds(claim))).collect())
        };
        let pairs = holding(old)?.into_iter().zip(holding(new)?);
        Ok(pairs.filter(|((_, before), (_, after))| *before && !after).map(|((text, _), _)| text).collect())
    }
}
