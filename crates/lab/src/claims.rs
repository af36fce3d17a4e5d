//! Runs a pack's claims, simulating more wherever a verdict is in doubt, and explains those that do not hold.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::evaluate::Turn;
use tiltyard_lang::{Claim, Query, suggest};

use crate::figure::{Basis, Confidence};
use crate::judge::{Detail, Expected, Judge, MOST_MISSES, Memory, Seen, Traced, named};
use crate::lab::{Manner, Sampling};
use crate::{AllPlayers, Error, Figure, Lab, Result, Showing, Sureness, Verdict};

#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub text: String,
    /// Such as `duel.tilt:70`.
    pub place: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub sureness: Sureness,
    /// Those of each battle that it measures.
    #[serde(
        rename = "played_by",
        serialize_with = "AllPlayers::as_list",
        skip_serializing_if = "AllPlayers::is_empty"
    )]
    pub players: AllPlayers,
    /// How many times an `expect` ran, how many of those failed, and how many are undecided.
    pub expects: usize,
    pub failed: usize,
    pub undecided: usize,
    /// The worst of those that do not hold.
    pub misses: Vec<Miss>,
    /// What its `expect` lines alone do not tell.
    pub note: Option<String>,
}

/// An `expect` that does not hold, in one turn of the loops around it.
#[derive(Clone, Debug, Serialize)]
pub struct Miss {
    pub verdict: Verdict,
    pub place: String,
    pub condition: String,
    /// Each loop's variable, and its value.
    #[serde(serialize_with = "crate::as_object")]
    pub values: Vec<(String, String)>,
    pub measured: Vec<Measurement>,
    #[serde(skip)]
    pub showing: Option<Showing>,
    /// The command that shows it, for the caller to fill in.
    pub command: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// As it is written in the claim.
    pub text: String,
    #[serde(flatten)]
    pub figure: Figure,
    /// The figure, with enough digits to tell it from its bound.
    #[serde(skip)]
    pub shown: String,
}

impl Checked {
    /// The worst few misses, with those of one `expect` together, and how many more there are.
    pub fn worst_misses(&self) -> (Vec<Vec<&Miss>>, usize) {
        let mut groups: Vec<Vec<&Miss>> = Vec::new();
        for miss in self.misses.iter().take(MOST_SHOWN) {
            match groups.iter_mut().find(|same| (&same[0].place, &same[0].condition) == (&miss.place, &miss.condition))
            {
                Some(same) => same.push(miss),
                None => groups.push(vec![miss]),
            }
        }
        (groups, (self.failed + self.undecided).saturating_sub(MOST_SHOWN))
    }

    /// How it came out and how that was found, such as "2 of 36 fail; exact".
    pub fn summary(&self) -> String {
        let count = |count: usize, one: &str, many: &str| {
            (count > 0 && self.expects > 1)
                .then(|| format!("{count} of {} {}", self.expects, if count == 1 { one } else { many }))
        };
        let method = match self.sureness.battles {
            Some((_, most)) => Some(format!("simulated, up to {} battles, 99.9% intervals", suggest::grouped(most))),
            None => (self.expects > 0).then(|| "exact".into()),
        };
        let parts = [
            count(self.failed, "fails", "fail"),
            count(self.undecided, "is undecided", "are undecided"),
            self.note.clone(),
            self.players.names().map(|names| format!("played by {}", names.replace("; ", " and by "))),
            method,
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

impl Miss {
    /// Such as "with a = Warrior: odds(duel(a, Wizard)).win is 0.0096%".
    pub fn sentence(&self) -> String {
        let values: Vec<String> = self.values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let measured = self.measured.iter().map(|it| match it.figure.is_missing() {
            true if it.figure.is_surely_missing() => format!("{} has no value", it.text),
            true => format!("{} is not known", it.text),
            false => format!("{} is {}", it.text, it.shown),
        });
        let measured = Some(measured.collect::<Vec<_>>().join(", and ")).filter(|text| !text.is_empty());
        let with = if values.is_empty() { String::new() } else { format!("with {}: ", values.join(", ")) };
        with + &measured.unwrap_or(if self.verdict == Verdict::Fails { "it is false" } else { "it is in doubt" }.into())
    }
}

/// A claim's last run.
pub(crate) struct Heard {
    pub verdict: Verdict,
    pub expected: Vec<Expected>,
    pub trials: Vec<Arc<Query>>,
    note: Option<String>,
}

/// How a claim is heard.
#[derive(Clone, Copy)]
pub(crate) struct Hearing<'h> {
    /// What is played first. More follows while a verdict is in doubt, up to `most_battles`.
    pub first: Sampling,
    pub most_battles: u64,
    /// The name for its progress. With none it runs on one thread, as one of many.
    pub task: Option<&'h str>,
    pub inherited: Option<&'h Memory>,
}

const FIRST_BATTLES: u64 = 4096;
const MOST_BATTLES: u64 = 4_194_304;
const MOST_SHOWN: usize = 5;
/// An outcome that is less likely than this is too hard to find by playing.
const FINDABLE: f64 = 1e-4;

impl Hearing<'_> {
    pub fn new(seed: u64, most_battles: u64) -> Self {
        let (battles, confidence) = (FIRST_BATTLES.min(most_battles), Confidence::CLAIMS);
        let first = Sampling { battles, seed, confidence, manner: Manner::Usual };
        Hearing { first, most_battles, task: None, inherited: None }
    }
}

impl Lab {
    /// Runs the claims whose text holds one of the `chosen` words, or all if there are none.
    pub fn check(&self, pack: &Pack, chosen: &[String]) -> Result<Vec<Checked>> {
        self.check_with_seed(pack, &chosen_claims(pack, chosen)?, self.seed())
    }

    pub(crate) fn check_with_seed(&self, pack: &Pack, claims: &[Claim], seed: u64) -> Result<Vec<Checked>> {
        self.check_remembering(pack, claims, seed, &mut Memory::default())
    }

    pub(crate) fn check_remembering(
        &self,
        pack: &Pack,
        claims: &[Claim],
        seed: u64,
        memory: &mut Memory,
    ) -> Result<Vec<Checked>> {
        self.check_as(pack, claims, Hearing::new(seed, self.asked_battles().unwrap_or(MOST_BATTLES)), memory)
    }

    pub(crate) fn check_as(
        &self,
        pack: &Pack,
        claims: &[Claim],
        how: Hearing,
        memory: &mut Memory,
    ) -> Result<Vec<Checked>> {
        let mut checked = Vec::new();
        let each = |(count, claim)| {
            // Whoever counts the battles knows by now what can be solved.
            if how.first.manner == Manner::Usual {
                self.be_patient();
            }
            let task = format!("Claim {} of {}", count + 1, claims.len());
            let heard = self.hear(pack, claim, Hearing { task: Some(&task), ..how }, memory)?;
            checked.push(explain(self, pack, claim, heard, memory));
            Ok(())
        };
        let heard = self.run(|| claims.iter().enumerate().try_for_each(each));
        self.keep(!checked.is_empty(), heard).map(|()| checked)
    }

    pub(crate) fn hear(&self, pack: &Pack, claim: &Claim, hearing: Hearing, memory: &mut Memory) -> Result<Heard> {
        let first = hearing.first;
        if let Some(task) = hearing.task {
            self.read_ahead(pack, &claim.query, first, task, memory)?;
        }
        let mut sampling = first;
        loop {
            let mut judge = Judge::new(self, pack, &claim.query, first, memory);
            judge.inherited = hearing.inherited;
            // An error after a doubtful step may be on a way that the claim does not really take.
            judge.run().map(drop).or_else(|error| judge.shaky.map(drop).ok_or(error))?;
            let sound = if judge.shaky.is_some() { judge.sound } else { judge.expected.len() };
            let worst = judge.expected[..sound].iter().map(|expected| expected.verdict).max();
            let verdict = worst.max(judge.shaky.map(|_| Verdict::Undecided)).unwrap_or(Verdict::Fails);

            let is_doubted =
                |trial: &&Arc<Query>| judge.doubts.are_all || judge.doubts.trials.contains_key(&trial.fingerprint());
            let doubted = judge.trials.iter().filter(is_doubted).filter_map(|trial| {
                let reading = judge.reading(trial.fingerprint())?.ok()?;
                reading.sample().is_some_and(|sample| !sample.is_spent).then(|| (trial.clone(), reading))
            });
            let doubted: Vec<_> = doubted.collect();
            if verdict != Verdict::Undecided || doubted.is_empty() || sampling.battles >= hearing.most_battles {
                let Judge { mut expected, trials, shaky, .. } = judge;
                expected[sound..].iter_mut().for_each(|it| it.verdict = it.verdict.min(Verdict::Undecided));
                let sources = &claim.query.sources;
                let note = shaky.map(|span| {
                    format!(
                        "`{}` ({}) is not known well enough to tell what comes next",
                        sources.text(span),
                        sources.place(span)
                    )
                });
                let note = note.or_else(|| expected.is_empty().then(|| "it ran no `expect`".into()));
                return Ok(Heard { verdict, expected, trials, note });
            }

            sampling.battles = sampling.battles.saturating_mul(4).min(hearing.most_battles);
            let task = hearing.task.map(|task| format!("{task}, at {} battles", suggest::grouped(sampling.battles)));
            let more = |number: usize| {
                let (trial, old) = &doubted[number];
                let reading = match old.sample().filter(|sample| sample.battles() < sampling.battles) {
                    Some(sample) => self.read_more(pack, trial, sample, sampling).map(Arc::new),
                    None => Ok(old.clone()),
                };
                Ok((trial.fingerprint(), reading))
            };
            memory.extend(match task {
                Some(task) => self.all(&task, doubted.len(), more)?,
                None => (0..doubted.len()).into_par_iter().map(more).collect::<Result<_>>()?,
            });
        }
    }

    /// Reads, on all threads, the trials that a claim will meet whatever their results are.
    fn read_ahead(
        &self,
        pack: &Pack,
        claim: &Query,
        sampling: Sampling,
        task: &str,
        memory: &mut Memory,
    ) -> Result<()> {
        let mut judge = Judge::new(self, pack, claim, sampling, memory);
        judge.is_gathering = true;
        // Any error will be met again, if it is real.
        _ = judge.run();
        let mut trials = judge.trials;
        trials.retain(|trial| !memory.contains_key(&trial.fingerprint()));
        let read = |number: usize| {
            Ok((trials[number].fingerprint(), self.read(pack, &trials[number], sampling).map(Arc::new)))
        };
        self.stream(Some(task), trials.len(), read, |(key, reading)| {
            let goes_on = reading.is_ok();
            memory.insert(key, reading);
            Ok(goes_on)
        })
    }
}

pub(crate) fn chosen_claims(pack: &Pack, chosen: &[String]) -> Result<Vec<Claim>> {
    let mut claims = pack.program().claims();
    let has = |claim: &Claim, words: &str| claim.query.function.name.to_lowercase().contains(&words.to_lowercase());
    if let Some(words) = chosen.iter().find(|words| !claims.iter().any(|claim| has(claim, words))) {
        return Err(Error::in_given(
            pack.program().vocabulary(),
            (tiltyard_lang::Term::Claim, words),
            "no claim has these words",
            suggest::hint(words, pack.claims()),
        ));
    }
    claims.retain(|claim| chosen.is_empty() || chosen.iter().any(|words| has(claim, words)));
    Ok(claims)
}

fn explain(lab: &Lab, pack: &Pack, claim: &Claim, heard: Heard, memory: &Memory) -> Checked {
    let Heard { verdict, mut expected, trials, note } = heard;
    let (mut sureness, mut players) = (Sureness::default(), AllPlayers::default());
    for reading in trials.iter().filter_map(|trial| memory.get(&trial.fingerprint())?.as_ref().ok()) {
        sureness.include(&reading.least_sure_share());
        players.0.extend(reading.played_by.clone());
    }
    let count = |verdict| expected.iter().filter(|expected| expected.verdict == verdict).count();
    let (expects, failed, undecided) = (expected.len(), count(Verdict::Fails), count(Verdict::Undecided));
    expected.retain(|expected| expected.detail.is_some());
    expected.sort_by(Expected::worse_first);
    let misses = expected
        .iter()
        .take(MOST_MISSES)
        .filter_map(|it| Some(miss((lab, pack), &claim.query, it, it.detail.as_ref()?, memory)))
        .collect();
    let (text, place) = (claim.query.function.name.clone(), claim.query.sources.place(claim.span));
    Checked { text, place, verdict, sureness, players, expects, failed, undecided, misses, note }
}

fn miss((lab, pack): (&Lab, &Pack), claim: &Query, expected: &Expected, detail: &Detail, memory: &Memory) -> Miss {
    let text = |span| claim.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
    let last = detail.deciding.first();
    let turns: &[Turn] = last.map_or(&detail.turns, |seen| &seen.turns);

    let mut measured: Vec<Measurement> = Vec::new();
    let in_this_turn = detail.deciding.iter().filter(|seen| seen.turns == turns);
    for Seen { sides, .. } in in_this_turn.rev() {
        for (side, (traced, span)) in sides.iter().enumerate() {
            let (text, figure) = (text(*span), traced.figure.clone());
            let is_literal = text.chars().all(|letter| letter.is_ascii_digit() || "._%-e".contains(letter));
            let is_made_up = *span == expected.span && matches!(figure.basis, Basis::Given);
            if !is_literal && !is_made_up {
                measured.retain(|earlier| earlier.text != text);
                let shown = figure.beside(sides[1 - side].0.figure.value);
                measured.push(Measurement { text, figure, shown });
            }
        }
    }
    Miss {
        verdict: expected.verdict,
        place: claim.sources.place(expected.span),
        condition: text(expected.span),
        values: named(claim, turns),
        measured,
        showing: detail.deciding.iter().find_map(|Seen { sides: [(a, _), (b, _)], .. }| {
            showing(lab, pack, [a, b], memory).or_else(|| showing(lab, pack, [b, a], memory))
        }),
        command: None,
    }
}

/// The battle behind a figure, with the outcome that shows why the figure is on the wrong side of its bound.
fn showing(lab: &Lab, pack: &Pack, [traced, bound]: [&Traced; 2], memory: &Memory) -> Option<Showing> {
    let source = traced.sources.first()?;
    let mut showing = lab.showing(pack, &source.trial)?;
    if let (Some(field), [_], Some(Ok(reading))) =
        (source.field, &traced.sources[..], memory.get(&source.trial.fingerprint()))
    {
        let chances = reading.chances();
        let outcomes =
            [("win", chances.win), ("loss", chances.loss), ("draw", chances.draw), ("stalemate", chances.stalemate)];
        // The score comes after the outcomes, and rises with the wins.
        let (own, is_high) = (field % outcomes.len(), traced.figure.value > bound.figure.value);
        let telling =
            outcomes.iter().enumerate().filter(|(at, (_, chance))| (*at == own) == is_high && chance.value >= FINDABLE);
        showing.until =
            telling.max_by(|(_, (_, a)), (_, (_, b))| a.value.total_cmp(&b.value)).map(|(_, (name, _))| *name);
    }
    Some(showing)
}
