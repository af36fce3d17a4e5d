//! The tuner: the smallest change to some numbers that makes the claims hold.

mod noise;
mod patch;
mod search;
mod space;

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Claim, Dial};

use crate::claims::{Hearing, chosen_claims};
use crate::judge::Memory;
use crate::vary::{Varied, Vary};
use crate::{Checked, DialValue, Error, Lab, Result, Verdict};
pub use patch::{BY_HAND, write_settings};
use search::{Search, Tried, Trier};
use space::{Point, Space};

#[derive(Clone, Debug, Default)]
pub struct Tuning<'t> {
    pub vary: &'t [Vary],
    /// Words from the claims that must hold. With none, all must.
    pub claims: &'t [String],
    /// How many settings to try before giving up. With none, the search also ends after some minutes' work.
    pub tries: Option<usize>,
    /// The pack's path, if an answer is to be written into its files, so that what cannot be is refused before the search.
    pub write_to: Option<&'t Path>,
}

/// Someone who waits for the tuner.
pub trait Onlooker: Sync {
    /// Once this is true, the search ends with the best that it has.
    fn has_had_enough(&self) -> bool {
        false
    }

    /// Told of each change that comes nearer than any before it.
    fn see_nearer(&self, _changes: &[Change]) {}
}

impl Onlooker for () {}

#[derive(Clone, Debug, Serialize)]
pub struct Tuned {
    pub solved: bool,
    /// The answer, or else the nearest miss.
    pub changes: Vec<Change>,
    /// The claims with those changes. Any simulation here is on a seed that the search did not use.
    pub claims: Vec<Checked>,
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
    pub fn heading(&self) -> &'static str {
        let is_unchanged = self.changes.is_empty();
        match (self.solved, self.proven) {
            (true, _) if is_unchanged => "The claims hold already.",
            (true, true) => "The smallest change that makes the claims hold:",
            (true, false) => "The smallest change found that makes the claims hold:",
            _ if self.unconfirmed => "This change looked right, but a fresh seed did not bear it out:",
            (false, true) if is_unchanged => "No values in these ranges make the claims hold, and none come nearer.",
            (false, false) if is_unchanged => "No change was found that makes the claims hold, or comes nearer.",
            (false, true) => "No values in these ranges make the claims hold. The nearest miss:",
            (false, false) => "No change was found that makes the claims hold. The nearest miss:",
        }
    }

    /// Says which changes are not offered, if any.
    pub fn noise_note(&self) -> Option<String> {
        let names = tiltyard_lang::suggest::listed(self.noise.iter().map(String::as_str));
        (!self.noise.is_empty()).then(|| format!("No change to {names} is offered: its effect was within the noise."))
    }
}

const USUAL_TRIES: usize = 20_000;
/// In the solver's units: some minutes on one core.
const USUAL_WORK: f64 = 2e11;
/// While searching, an answer must be clear within this many battles, which leaves it room to be confirmed.
const SEARCH_BATTLES: u64 = 65_536;

struct Claims<'c> {
    lab: &'c Lab,
    pack: &'c Pack,
    space: &'c Space,
    tuning: &'c Tuning<'c>,
    tries: usize,
    broken: usize,
    work: u64,
    /// Whether any try has rested on a simulation.
    has_simulated: bool,
    onlooker: &'c dyn Onlooker,
    least_miss: f64,
}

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

impl Claims<'_> {
    /// With the work that it took.
    fn try_point(&self, point: &Point, near: &Memory) -> Result<(Tried<Memory>, u64)> {
        let pack = self.pack.with_dials(&self.space.values(point))?;
        let most_battles = self.lab.asked_battles().unwrap_or(SEARCH_BATTLES);
        let hearing = Hearing { seed: self.lab.seed(), most_battles, task: None, inherited: Some(near) };
        let (mut fresh, mut misses, mut used) = (Memory::default(), Vec::new(), Vec::new());
        for (number, claim) in chosen_claims(&pack, self.tuning.claims)?.iter().enumerate() {
            let heard = self.lab.hear(&pack, claim, hearing, &mut fresh)?;
            let (mut turns, known) = (FxHashMap::default(), misses.len());
            for expected in &heard.expected {
                let turn = turns.entry(expected.span).and_modify(|turn| *turn += 1).or_insert(0);
                if expected.verdict != Verdict::Holds {
                    misses.push((FxBuildHasher.hash_one((number, expected.span, *turn)), expected.miss.max(1e-15)));
                }
            }
            misses.extend((heard.verdict != Verdict::Holds && misses.len() == known).then_some((number as u64, 1.0)));
            used.extend(heard.trials.iter().map(|trial| trial.fingerprint()));
        }
        let work = fresh.values().flatten().map(|reading| reading.work()).sum();
        for key in used {
            fresh.extend(near.get(&key).filter(|_| !fresh.contains_key(&key)).map(|reading| (key, reading.clone())));
        }
        Ok((Tried { point: point.clone(), misses, kept: fresh }, work))
    }

    fn most_tries(&self) -> usize {
        self.tuning.tries.unwrap_or(USUAL_TRIES)
    }
}

impl Trier for Claims<'_> {
    type Kept = Memory;

    fn try_all(&mut self, points: &[Point], near: &Memory, take: &mut dyn FnMut(Tried<Memory>) -> bool) -> Result<()> {
        let (mut tries, mut broken, mut work) = (self.tries, self.broken, self.work);
        let (mut has_simulated, mut least_miss) = (self.has_simulated, self.least_miss);
        let total = (search::ALL * self.most_tries() as f64) as usize;
        self.lab.stream(
            None,
            points.len(),
            |number| Ok((!self.onlooker.has_had_enough()).then(|| self.try_point(&points[number], near).ok())),
            |tried| {
                let Some(tried) = tried else { return Ok(true) };
                if let Some((tried, _)) = tried.as_ref().filter(|(tried, _)| tried.plain_miss() < least_miss) {
                    least_miss = tried.plain_miss();
                    self.onlooker.see_nearer(&changes(self.space, &tried.point));
                }
                (tries, broken) = (tries + 1, broken + usize::from(tried.is_none()));
                self.lab.tell("Tries", tries, total.max(tries));
                work += tried.as_ref().map_or(0, |(_, work)| *work);
                let mut readings = tried.iter().flat_map(|(tried, _)| tried.kept.values().flatten());
                has_simulated = has_simulated || readings.any(|reading| reading.sample().is_some());
                Ok(tried.is_none_or(|(tried, _)| take(tried)))
            },
        )?;
        (self.tries, self.broken, self.work, self.has_simulated) = (tries, broken, work, has_simulated);
        self.least_miss = least_miss;
        Ok(())
    }

    fn spent(&self) -> f64 {
        if self.onlooker.has_had_enough() {
            return search::ALL;
        }
        let by_work = if self.tuning.tries.is_none() { self.work as f64 / USUAL_WORK } else { 0.0 };
        (self.tries as f64 / self.most_tries() as f64).max(by_work)
    }
}

impl Lab {
    pub fn tune(&self, pack: &Pack, tuning: &Tuning) -> Result<Tuned> {
        self.tune_in_sight(pack, tuning, &())
    }

    pub fn tune_in_sight(&self, pack: &Pack, tuning: &Tuning, onlooker: &dyn Onlooker) -> Result<Tuned> {
        let space = Space::new(&Varied::read_all(pack, tuning.vary)?)?;
        if space.axes.is_empty() {
            return Err(Error::plain("the tuner needs something to vary", crate::vary::example(pack)));
        }
        if chosen_claims(pack, tuning.claims)?.is_empty() {
            let advice =
                "write one, as in `claim \"it is close\" { expect odds(duel(Warrior, Wizard)).win in 45%..55% }`";
            return Err(Error::plain("this pack has no claims to tune for", advice));
        }
        tuning.write_to.map(|path| patch::folder(path, pack, space.axes.iter().map(|axis| &axis.dial))).transpose()?;

        let mut claims = Claims {
            lab: self,
            pack,
            space: &space,
            tuning,
            tries: 1,
            broken: 0,
            work: 0,
            has_simulated: false,
            onlooker,
            least_miss: 0.0,
        };
        // On all threads, this first hearing also learns whether the battles are too large to solve.
        let near = self.hear_all(pack, &chosen_claims(pack, tuning.claims)?)?;
        let (home, _) = self.run(|| claims.try_point(&space.home(), &near))?;
        claims.least_miss = home.plain_miss();
        let most_listed = claims.most_tries();
        let mut best = Search::new(&space, &mut claims, home, self.seed()).run(most_listed)?;
        let (is_proven, mut noise) = (best.is_proven && !onlooker.has_had_enough(), Vec::new());
        if claims.has_simulated || !best.is_solved {
            (best.point, noise) = self.without_noise(pack, (&space, tuning), best.point)?;
        }

        let tuned = pack.with_dials(&space.values(&best.point))?;
        let seed = self.seed().wrapping_add(1);
        let checked = self.check_with_seed(&tuned, &chosen_claims(&tuned, tuning.claims)?, seed)?;
        let solved = checked.iter().all(|claim| claim.verdict == Verdict::Holds);
        let changes = changes(&space, &best.point);
        let spoiled = if solved && !changes.is_empty() { self.spoiled(pack, &tuned, &checked)? } else { Vec::new() };
        let is_exact = checked.iter().all(|claim| claim.sureness.simulated == 0);
        Ok(Tuned {
            solved,
            proven: is_proven && is_exact,
            unconfirmed: best.is_solved && !solved && !changes.is_empty(),
            noise,
            seed: seed.to_string(),
            tries: claims.tries,
            broken: claims.broken,
            written: Vec::new(),
            spoiled,
            changes,
            claims: checked,
        })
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

    fn hear_all(&self, pack: &Pack, claims: &[Claim]) -> Result<Memory> {
        let (mut memory, most_battles) = (Memory::default(), self.asked_battles().unwrap_or(SEARCH_BATTLES));
        let hearing = Hearing { seed: self.seed(), most_battles, task: Some("Claims"), inherited: None };
        self.run(|| claims.iter().try_for_each(|claim| self.hear(pack, claim, hearing, &mut memory).map(drop)))?;
        Ok(memory)
    }
}
