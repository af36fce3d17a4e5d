//! What the tuner is to bring about, and where it may look: the claims and the targets at each point of the space.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::{Argument, Claim, Term};

use super::space::{Point, Space};
use super::targets::{Battle, Target};
use crate::claims::chosen_claims;
use crate::cluster::{Errand, Job};
use crate::family::Family;
use crate::judge::{Judge, Memory, Seen};
use crate::lab::Sampling;
use crate::vary::{Varied, Vary};
use crate::{Error, Figure, Lab, Lineup, Result, Unit, Verdict};

/// As they were asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Aims {
    pub vary: Vec<Vary>,
    pub claims: Vec<String>,
    pub targets: Vec<String>,
    pub lineup: Lineup,
}

#[derive(Clone)]
pub(crate) struct Goal {
    pub pack: Pack,
    pub aims: Arc<Aims>,
    pub space: Arc<Space>,
    pub targets: Arc<[Target]>,
    /// That of the targets, unless they need none.
    pub battle: Option<(String, Vec<Argument>)>,
    /// The share of each target's tolerance that is allowed.
    pub strictness: f64,
}

/// How one `expect` came out.
pub struct Outcome {
    /// A number for the claim, the place of the `expect`, and the turn of the loops around it.
    pub key: u64,
    pub verdict: Verdict,
    pub miss: f64,
    /// Whether it is likelier to hold than not, and the comparisons that say so.
    pub holds: bool,
    pub comparisons: Vec<Seen>,
}

/// A measured number that an `expect` wants on one side of a bound. A chance is given as its log odds, in which it is
/// nearer to a straight line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Gauge {
    /// The same for that number at every point, whichever bound it is held against.
    pub key: u64,
    pub level: f64,
    /// How far the truth may be from the level.
    pub noise: f64,
    pub bound: f64,
    pub wants_above: bool,
    /// The distance from the bound that counts as 1.
    pub scale: f64,
}

impl Goal {
    pub fn new(pack: &Pack, aims: &Aims) -> Result<Goal> {
        let (program, space) = (pack.program(), Space::new(&Varied::read_all(pack, &aims.vary)?)?);
        if space.axes.is_empty() {
            return Err(Error::plain("the tuner needs something to vary", crate::vary::example(pack)));
        }
        let targets: Arc<[Target]> =
            aims.targets.iter().map(|text| Target::read(program, text)).collect::<Result<_>>()?;
        let (example, mut battle) = (program.vocabulary().giving(Term::Target, "win=70%"), None);
        if targets.is_empty() && !aims.lineup.is_default() {
            let advice = format!("a claim names its own battles; for this one, give a target, as with {example}");
            return Err(Error::plain("only a target needs a battle and its arguments", advice));
        }
        for target in targets.iter() {
            let lineup = Lineup { metric: Some(target.metric.clone()), ..aims.lineup.clone() };
            let Some(seating) = lineup.question(pack)?.seating else { continue };
            // One of the rows at random gives the mean of the matchups.
            let argument = |at: usize| match seating.values_at(at) {
                [only] => Ok(only.clone()),
                all => {
                    let values = all.iter().map(|it| program.fixed_value(None, it, &seating.parameters[at].ty));
                    let literals = values
                        .map(|it| it.map(|it| program.literal(&it)))
                        .collect::<std::result::Result<Vec<_>, _>>()?;
                    Ok(Argument::written(&format!("pick([{}])", literals.join(", "))))
                }
            };
            battle = Some((seating.battle.clone(), (0..seating.arguments.len()).map(argument).collect::<Result<_>>()?));
        }
        let goal = Goal {
            pack: pack.clone(),
            aims: aims.clone().into(),
            space: space.into(),
            targets,
            battle,
            strictness: 1.0,
        };
        if goal.claims(pack)?.is_empty() {
            let claim = "`claim \"it is close\" { expect odds(duel(Warrior, Wizard)).win in 45%..55% }`";
            let advice = format!("give a target, as with {example}, or write a claim, as in {claim}");
            return Err(Error::plain("this pack has no claims to tune for", advice));
        }
        Ok(goal)
    }

    pub fn battle(&self) -> Battle<'_> {
        self.battle.as_ref().map(|(name, arguments)| (name.as_str(), &arguments[..]))
    }

    pub fn pack_at(&self, point: &Point) -> Result<Pack> {
        Ok(self.pack.with_dials(&self.space.values(point))?)
    }

    /// The targets come first. With any of those, the pack's own claims count only if they were asked for.
    pub fn claims(&self, pack: &Pack) -> Result<Vec<Claim>> {
        let targets = self.targets.iter().map(|target| target.claim(pack.program(), self.battle(), self.strictness));
        let mut claims = targets.collect::<Result<Vec<_>>>()?;
        if claims.is_empty() || !self.aims.claims.is_empty() {
            claims.extend(chosen_claims(pack, &self.aims.claims)?);
        }
        Ok(claims)
    }

    pub fn errand(&self) -> Errand {
        Errand::Gauges((*self.aims).clone())
    }

    pub fn family(&self) -> Arc<Family> {
        let (goal, sizes) = (self.clone(), self.space.axes.iter().map(|axis| axis.len() as usize).collect());
        Family::new(&self.pack, sizes, Some(self.errand()), move |lab, point| {
            let Ok(pack) = goal.pack_at(&point.iter().map(|index| *index as i64).collect()) else { return Vec::new() };
            goal.claims(&pack).iter().flatten().flat_map(|claim| lab.trials_in(&pack, &claim.query)).collect()
        })
    }

    /// With just so many battles, whether or not that decides them.
    pub fn outcomes(&self, lab: &Lab, point: &Point, sampling: Sampling, memory: &mut Memory) -> Result<Vec<Outcome>> {
        let (pack, mut outcomes) = (self.pack_at(point)?, Vec::new());
        for (number, claim) in self.claims(&pack)?.iter().enumerate() {
            let (mut judge, mut turns) = (Judge::new(lab, &pack, &claim.query, sampling, memory), Turns::default());
            judge.comparisons = Some(Vec::new());
            lab.run(|| judge.run())?;
            for (expected, (holds, comparisons)) in judge.expected.iter().zip(judge.comparisons.into_iter().flatten()) {
                let (key, verdict, miss) = (turns.key(number, expected.span), expected.verdict, expected.miss);
                outcomes.push(Outcome { key, verdict, miss, holds, comparisons });
            }
        }
        Ok(outcomes)
    }

    pub fn job(&self, lab: &Lab, point: &[usize], sampling: Sampling) -> Result<Job> {
        match self.outcomes(lab, &point.iter().map(|index| *index as i64).collect(), sampling, &mut Memory::default()) {
            Ok(outcomes) => Ok(Job::Gauged(outcomes.iter().flat_map(Outcome::gauges).collect())),
            Err(_) => lab.go_on().map(|()| Job::Broken),
        }
    }
}

/// Counts how often each `expect` of a claim has run.
#[derive(Default)]
pub struct Turns(FxHashMap<u32, usize>);

impl Turns {
    /// The same at every point. A target's text is added to the sources after the settings, so its file's number is not.
    pub fn key(&mut self, claim: usize, place: tiltyard_lang::Span) -> u64 {
        FxBuildHasher.hash_one((
            claim,
            place.start,
            *self.0.entry(place.start).and_modify(|turn| *turn += 1).or_insert(0),
        ))
    }
}

impl Outcome {
    /// If it does not hold, its last comparison must come out the other way, and the others as they do.
    fn gauges(&self) -> impl Iterator<Item = Gauge> {
        let measured: Vec<&Seen> = self.comparisons.iter().filter(|seen| seen.is_measured()).collect();
        let turned = measured.len().checked_sub(1).filter(|_| !self.holds);
        measured.into_iter().enumerate().filter_map(move |(count, seen)| {
            let [mut own, mut other] = seen.sides.each_ref();
            if own.0.sources.is_empty() {
                (own, other) = (other, own);
            }
            let (figure, bound) = match other.0.sources.is_empty() {
                true => (own.0.figure.clone(), other.0.figure.value),
                false => (own.0.figure.minus(&other.0.figure), 0.0),
            };
            let is_chance = figure.unit == Unit::Share && bound > 0.0 && bound < 1.0;
            let straight = |number: f64| if is_chance { log_odds(number, &figure) } else { number };
            let turns: Vec<String> = seen.turns.iter().map(|(_, value)| value.to_string()).collect();
            let gauge = Gauge {
                key: FxBuildHasher.hash_one((self.key, own.1.start, turns, is_chance)),
                level: straight(figure.value),
                noise: (straight(figure.high) - straight(figure.low)) / 2.0,
                bound: if is_chance { (bound / (1.0 - bound)).ln() } else { bound },
                wants_above: (figure.value > bound) != (turned == Some(count)),
                scale: if is_chance {
                    4.0
                } else if figure.unit == Unit::Plain {
                    other.0.figure.value.abs().max(1e-3)
                } else {
                    1.0
                },
            };
            (gauge.level.is_finite() && gauge.noise.is_finite()).then_some(gauge)
        })
    }
}

/// With half a battle more on each side, so that none is infinite.
fn log_odds(share: f64, figure: &Figure) -> f64 {
    let half = figure.battles().map_or(1e-12, |battles| 0.5 / battles as f64);
    ((share + half) / (1.0 - share + half)).ln()
}
