//! All that was found out about one trial, and the figures that can be read from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tiltyard::PlayedBy;
use tiltyard::tools::measure::{Subject, unseen_share, wilson};
use tiltyard_engine::Routine;
use tiltyard_engine::intervals::{Swing, Swings};
use tiltyard_engine::keyed::Key;
use tiltyard_engine::simulate::{Group, Moments, Tally};
use tiltyard_engine::solve::{Mean, Solution};
use tiltyard_lang::math::Word;
use tiltyard_lang::tree::{ROUND_TRACKS, TrackId};
use tiltyard_lang::{Ask, Query, Type, Value, decimal};

use crate::family::Member;
use crate::figure::{BATCHES, Basis, Confidence, Sampled};
use crate::{Figure, Unit};

pub(crate) struct Reading {
    pub found: Found,
    /// If it has choices: whether a claim named its players, and who they were.
    pub played_by: Option<(bool, PlayedBy)>,
    result: Type,
    /// The trial's tracks, in the order in which the engine numbers them.
    tracks: Vec<TrackId>,
    /// Which of them counts the rounds.
    rounds: Option<usize>,
    /// What each key that was written stands for.
    keys: BTreeMap<Key, Value>,
}

pub(crate) enum Found {
    Solved(Solution),
    Sampled(Sample),
}

#[derive(Clone)]
pub(crate) struct Sample {
    pub batches: Vec<Tally>,
    pub confidence: Confidence,
    pub rules: Rules,
    /// Whether it may be worth trying to solve it with a larger budget.
    pub was_hurried: bool,
    /// Whether search played in place of a player that was not solved.
    pub has_stand_ins: bool,
    /// Whether it has used up its budget, so that asking for more battles would be in vain.
    pub is_spent: bool,
    /// The numbers of the battles of the last stage that it has played, in whole or in part.
    pub stage: std::ops::Range<u64>,
}

/// What a sample is played with. Each routine has its own words for the keys, so a sample keeps to one.
#[derive(Clone)]
pub(crate) enum Rules {
    /// A routine of its own, which is made again if more battles are wanted.
    Own(Arc<Swings>),
    /// With the way to its own swings, if they are worth their cost.
    Shared(Member, Option<Subject>),
}

/// The odds of one battle, or their means over several.
#[derive(Clone, Debug)]
pub struct Chances {
    pub win: Figure,
    pub loss: Figure,
    pub draw: Figure,
    /// In a simulation, the battles that met the step limit may be stalemates, and its interval says so.
    pub stalemate: Figure,
    /// The mean of the `rounds` or `turns` track.
    pub length: Option<Figure>,
}

/// About what it costs to get a small battle ready to be solved.
const OVERHEAD: u64 = 100_000;
/// A share that is within this of a step in a distribution counts as on it.
const LEAST_DOUBT: f64 = 1e-6;
const WIN: Word = 0;
const LOSS: Word = 1;
const DRAW: Word = 2;

impl Sample {
    pub fn battles(&self) -> u64 {
        self.batches.iter().map(|batch| batch.battles).sum()
    }

    pub fn unfinished(&self) -> u64 {
        self.batches.iter().map(|batch| batch.unfinished).sum()
    }

    fn figure(&self, value: f64, core: (f64, f64), replicates: [f64; BATCHES], unit: Unit) -> Figure {
        let sampled = Sampled { battles: self.battles(), confidence: self.confidence, core, replicates };
        let (low, high) = sampled.interval();
        Figure { value, low, high, unit, basis: Basis::Simulated(Arc::new(sampled)) }
    }

    fn swing(&self, of: impl Fn(&Swings) -> Swing) -> Swing {
        match &self.rules {
            Rules::Own(swings) => of(swings),
            Rules::Shared(member, own) => match (member.shared.swing(&of), own) {
                ((_, false), Some(own)) => of(&own.swings()),
                ((swing, _), _) => swing,
            },
        }
    }

    /// About the share of battles that could differ without one being seen.
    fn grain(&self) -> f64 {
        self.confidence.normal.powi(2) / self.battles() as f64
    }

    /// The mean of a weight from 0 to 1 that each result has. An unfinished battle might have had any result.
    fn share(&self, weight: impl Fn(&[Word]) -> f64) -> Figure {
        let of = |batch: &Tally| batch.groups.iter().map(|(words, group)| weight(words) * group.count as f64).sum();
        let parts: Vec<f64> = self.batches.iter().map(of).collect();
        let (battles, total) = (self.battles(), parts.iter().sum::<f64>() + 0.0);
        let unfinished = self.unfinished() as f64;
        let (value, most) = (total / battles as f64, (total + unfinished) / battles as f64);
        let replicates = std::array::from_fn(|at| (total - parts[at]) / (battles - self.batches[at].battles) as f64);
        let core = ((value - self.grain() / 2.0).max(0.0), (most + self.grain() / 2.0).min(1.0));
        let [low, high] = [value, most].map(|share| wilson(share, battles, self.confidence.normal));
        Figure { low: low.0, high: high.1, ..self.figure(value, core, replicates, Unit::Share) }
    }

    fn mean(&self, swing: Swing, of: impl Fn(&[Word], &Group) -> Moments) -> Figure {
        let sums = self.batches.iter().map(|batch| {
            let moments = batch.groups.iter().map(|(words, group)| of(words, group));
            moments.fold((0.0, 0.0), |(count, sum), part| (count + part.count, sum + part.count * part.mean))
        });
        let sums: Vec<(f64, f64)> = sums.collect();
        let (count, total) = sums.iter().fold((0.0, 0.0), |(count, total), (more, sum)| (count + more, total + sum));
        let value: f64 = total / count;
        let replicates = std::array::from_fn(|at| (total - sums[at].1) / (count - sums[at].0));
        // A battle that met the step limit might have ended later, with any amount at all.
        let [below, above] = match self.unfinished() {
            0 => swing.around(value).map(|distance| unseen_share(count, self.confidence.normal) * distance),
            _ => [f64::INFINITY; 2],
        };
        let figure = self.figure(value, (value - below, value + above), replicates, Unit::Plain);
        if self.unfinished() > 0 || figure.is_missing() {
            return figure;
        }
        // The ends of what the rules can give are no part of the doubt, but the mean's own rounding is.
        let rounding = value.abs() * decimal::CANCELLED;
        let (low, high) = (swing.within.low.min(value - rounding), swing.within.high.max(value + rounding));
        Figure { low: figure.low.max(low), high: figure.high.min(high), ..figure }
    }
}

impl Reading {
    pub fn new(query: &Query, routine: &Routine, found: Found, played_by: Option<(bool, PlayedBy)>) -> Reading {
        let written: BTreeSet<Key> = match &found {
            Found::Solved(solution) => solution.keys.iter().copied().collect(),
            Found::Sampled(sample) => {
                let groups = sample.batches.iter().flat_map(|batch| batch.groups.values());
                groups.flat_map(|group| group.keyed.keys().copied()).collect()
            }
        };
        let value = |(track, word): Key| match &found {
            Found::Sampled(Sample { rules: Rules::Shared(it, _), .. }) => {
                it.shared.key(&it.inputs, track as usize, word)
            }
            _ => routine.tracks[track as usize].key.as_ref().map(|ty| routine.value(&[word], ty)),
        };
        let keys = written.into_iter().filter_map(|key| Some((key, value(key)?))).collect();
        let (result, tracks) = (query.function.result.clone(), query.function.tracks.clone());
        Reading { found, played_by, result, tracks, rounds: rounds_track(query), keys }
    }

    pub fn sample(&self) -> Option<&Sample> {
        match &self.found {
            Found::Sampled(sample) => Some(sample),
            Found::Solved(_) => None,
        }
    }

    /// One figure, or for odds the win, the loss, the draw, the stalemate and the score.
    pub fn answer(&self, ask: &Ask) -> Vec<Figure> {
        vec![match ask {
            Ask::Odds => {
                let Chances { win, loss, draw, stalemate, .. } = self.chances();
                let score = self.share(|words| [1.0, 0.0, 0.5][words[0] as usize]);
                return vec![win, loss, draw, stalemate, score];
            }
            Ask::Probability => self.share(|words| words[0] as f64),
            Ask::ProbabilityAfter => match (self.share(|words| words[0] as f64), &self.found) {
                (figure, Found::Solved(solution)) if solution.stalemate > 0.0 => {
                    let high = figure.high + solution.stalemate + solution.error_in(solution.stalemate);
                    Figure { high: high.min(1.0), basis: Basis::Open, ..figure }
                }
                (figure, _) => figure,
            },
            Ask::Mean => match &self.found {
                Found::Solved(solution) => solved_mean(solution, solution.result_mean()),
                Found::Sampled(sample) => sample.mean(sample.swing(Swings::result), |words, group| Moments {
                    count: group.count as f64,
                    mean: self.number(words),
                    spread: 0.0,
                }),
            },
            Ask::Track(track, key) => {
                let own = self.tracks.iter().position(|own| own == track);
                self.track(own.expect("the checker has found the track in this battle"), key.as_ref())
            }
            Ask::Percentile(share) => self.percentile(*share),
        }]
    }

    pub fn chances(&self) -> Chances {
        let [win, loss, draw] = [WIN, LOSS, DRAW].map(|outcome| self.share(|words| f64::from(words[0] == outcome)));
        let stalemate = match &self.found {
            Found::Solved(solution) => {
                let may_hide = [solution.may_hide_stalemate, solution.may_hide(|_| true)];
                solved_share(solution, solution.stalemate, solution.results.is_empty(), may_hide)
            }
            Found::Sampled(sample) => sample.share(|_| 0.0),
        };
        Chances { win, loss, draw, stalemate, length: self.rounds.map(|track| self.track(track, None)) }
    }

    /// What it cost, in the solver's units.
    pub fn work(&self) -> u64 {
        match &self.found {
            Found::Solved(solution) => solution.work + OVERHEAD,
            Found::Sampled(sample) => sample.batches.iter().map(|batch| 20 * batch.steps).sum::<u64>() + 100 * OVERHEAD,
        }
    }

    /// A stand-in for all its figures, to say how sure they are.
    pub fn least_sure_share(&self) -> Figure {
        match &self.found {
            Found::Solved(solution) => Figure::exact(0.0, solution.error, Unit::Share),
            Found::Sampled(sample) => sample.share(|_| 0.5),
        }
    }

    fn number(&self, words: &[Word]) -> f64 {
        Value::from_word(words[0], &self.result).number().unwrap_or(0.0)
    }

    fn share(&self, weight: impl Fn(&[Word]) -> f64) -> Figure {
        let solution = match &self.found {
            Found::Solved(solution) => solution,
            Found::Sampled(sample) => return sample.share(weight),
        };
        let results = || solution.results.iter().map(|result| (weight(&result.words), result.probability));
        let is_all = solution.stalemate == 0.0 && results().all(|(weight, _)| weight == 1.0);
        let probability = results().map(|(weight, probability)| weight * probability).sum::<f64>() + 0.0;
        let may_hide_other = solution.may_hide_stalemate || solution.may_hide(|words| weight(words) < 1.0);
        solved_share(solution, probability, is_all, [solution.may_hide(|words| weight(words) > 0.0), may_hide_other])
    }

    /// The keys that were written to a track, if this one is not among them.
    pub fn keys_other_than(&self, track: TrackId, key: &Value) -> Option<Vec<String>> {
        let keys = self.keys.iter().filter(|((own, _), _)| self.tracks[*own as usize] == track).map(|(_, key)| key);
        keys.clone().all(|other| other != key).then(|| keys.map(Value::to_string).collect())
    }

    /// The mean of one of its own tracks, or of one key of that.
    pub fn track(&self, track: usize, key: Option<&Value>) -> Figure {
        let found = self.keys.iter().find(|((own, _), value)| *own as usize == track && Some(*value) == key);
        let written = found.map(|(key, _)| *key);
        let is_unwritten = key.is_some() && written.is_none();
        match &self.found {
            Found::Solved(solution) => {
                // No key has this word, so one that was never written has a mean of 0 with the track's own bound.
                let word = written.map(|key| key.1).or(is_unwritten.then_some(Word::MIN));
                let figure = solved_mean(solution, solution.track_mean(track, word, |_| true));
                match (is_unwritten, solution.is_cut_off) {
                    (true, true) => Figure { basis: Basis::Open, ..figure },
                    (true, false) if !figure.is_missing() => Figure::exact(0.0, 0.0, Unit::Plain),
                    _ => figure,
                }
            }
            Found::Sampled(sample) => sample.mean(sample.swing(|it| it.track(track, key)), |_, group| match written {
                Some(key) => group.of_key(key),
                None if is_unwritten => Moments { count: group.count as f64, ..Moments::default() },
                None => group.tracks[track],
            }),
        }
    }

    /// The least value that at least this share of the finished runs do not exceed.
    fn percentile(&self, share: f64) -> Figure {
        let mut amounts: Vec<(f64, f64)> = match &self.found {
            Found::Solved(solution) => {
                solution.results.iter().map(|it| (self.number(&it.words), it.probability)).collect()
            }
            Found::Sampled(sample) => {
                let groups = sample.batches.iter().flat_map(|batch| &batch.groups);
                groups.map(|(words, group)| (self.number(words), group.count as f64)).collect()
            }
        };
        amounts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = amounts.iter().map(|(_, amount)| amount).sum();
        let at = |share: f64| {
            let mut so_far = 0.0;
            let reached = amounts.iter().find(|(_, amount)| {
                so_far += amount;
                so_far >= share * total && share < 1.0
            });
            reached.or(amounts.last()).map_or(f64::NAN, |(value, _)| decimal::plainest(*value))
        };
        match &self.found {
            Found::Solved(solution) => {
                let slack = 2.0 * solution.error_in(total) / total + amounts.len() as f64 * f64::EPSILON;
                let value = at(if share < 1.0 { share - slack } else { share });
                // The very ends of an endless distribution lie in what was cut off.
                let low = if solution.is_cut_off && share <= slack { f64::NEG_INFINITY } else { value };
                let most = if slack > LEAST_DOUBT { at(share + slack) } else { value };
                let high = if solution.is_cut_off && share >= 1.0 - slack { f64::INFINITY } else { most };
                let is_open = value.is_nan() && solution.is_cut_off;
                Figure { value, low, high, unit: Unit::Plain, basis: if is_open { Basis::Open } else { Basis::Exact } }
            }
            Found::Sampled(sample) => {
                let (value, (from, to)) = (at(share), wilson(share, total.max(1.0) as u64, sample.confidence.normal));
                // Those that met the step limit might have given values at either end.
                let unknown = sample.unfinished() as f64 / total;
                let (from, to) = (from - unknown, to + unknown);
                let low = if from * total < 1.0 { f64::NEG_INFINITY } else { at(from) };
                let high = if (1.0 - to) * total < 1.0 { f64::INFINITY } else { at(to) };
                sample.figure(value, (low, high), [value; BATCHES], Unit::Plain)
            }
        }
    }
}

/// Which of a query's own tracks counts its rounds.
pub(crate) fn rounds_track(query: &Query) -> Option<usize> {
    let tracks = || query.function.tracks.iter().map(|&track| &query.tracks[track]);
    ROUND_TRACKS.iter().find_map(|name| tracks().position(|track| track.name == *name && track.key.is_none()))
}

fn solved_mean(solution: &Solution, mean: Option<Mean>) -> Figure {
    let none = Figure::unknown(f64::NAN, if solution.is_cut_off { Basis::Open } else { Basis::Exact });
    mean.map_or(none, |Mean { value, below, above }| {
        let [low, high] = [Figure::exact(value, below, Unit::Plain).low, Figure::exact(value, above, Unit::Plain).high];
        Figure { low, high, ..Figure::exact(value, 0.0, Unit::Plain) }
    })
}

/// The solver lists just what can happen, so what it lists is above 0 and below 1 however large the error is beside it.
/// `may_hide` says whether what was cut off may hold what is asked about, and whether it may hold anything else.
fn solved_share(solution: &Solution, probability: f64, is_all: bool, may_hide: [bool; 2]) -> Figure {
    let figure = Figure::exact(probability, solution.error_in(probability), Unit::Share);
    let below_one = 1f64.next_down();
    let (low, high, basis) = match (probability == 0.0, is_all, may_hide[usize::from(probability > 0.0)]) {
        (true, _, false) => (0.0, 0.0, Basis::Exact),
        (true, _, true) => (0.0, figure.high, Basis::Open),
        (_, true, false) => (1.0, 1.0, Basis::Exact),
        (_, true, true) => (figure.low, 1.0, Basis::Open),
        _ => (figure.low.clamp(f64::from_bits(1), below_one), figure.high.min(below_one), Basis::Exact),
    };
    Figure { value: probability.clamp(low, high), low, high, unit: Unit::Share, basis }
}

impl Chances {
    /// How much likelier a win is than a loss.
    pub fn edge(&self) -> Figure {
        self.win.minus(&self.loss)
    }

    /// Whether no difference between them can be seen.
    pub(crate) fn is_like(&self, other: &Chances) -> bool {
        let pairs = [(&self.win, &other.win), (&self.loss, &other.loss), (&self.draw, &other.draw)];
        let mut pairs = pairs.into_iter().chain(self.length.as_ref().zip(other.length.as_ref()));
        pairs.all(|(a, b)| a.is_missing() == b.is_missing() && a.minus(b).side_of(0.0) == 0)
    }

    /// As the other side sees them.
    pub(crate) fn turned_round(&self) -> Chances {
        Chances { win: self.loss.clone(), loss: self.win.clone(), ..self.clone() }
    }

    /// The length is the mean over those that have one.
    pub(crate) fn mean(all: &[&Chances]) -> Chances {
        let mean = |part: fn(&Chances) -> &Figure| Figure::mean(all.iter().map(|chances| part(chances)));
        let lengths = || all.iter().filter_map(|chances| chances.length.as_ref());
        Chances {
            win: mean(|chances| &chances.win),
            loss: mean(|chances| &chances.loss),
            draw: mean(|chances| &chances.draw),
            stalemate: mean(|chances| &chances.stalemate),
            length: lengths().next().map(|_| Figure::mean(lengths().filter(|length| !length.is_missing()))),
        }
    }
}
