//! Is it balanced? The counts of one run or of many, held against what the design intends.

use serde::Serialize;

use super::census::{AGES_A_DAY, Record};
use super::{Census, Diet, HOURS, World};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub runs: usize,
    pub days: f64,
    pub findings: Vec<Finding>,
    pub species: Vec<Fate>,
    pub diets: Vec<Levels>,
    /// By the hour of the day, over all the runs.
    pub hunts: Vec<u64>,
    pub kills: Vec<u64>,
    /// The day of each count in [`Fate::alive`].
    pub checks: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub intent: &'static str,
    /// `None` if the run was too short or too empty to say.
    pub holds: Option<bool>,
    pub evidence: String,
}

/// One species, over all the runs.
#[derive(Clone, Debug, Serialize)]
pub struct Fate {
    pub name: String,
    pub diet: Diet,
    /// The mean at each check, before its births; the mean at the end; and the least at any of those in any run.
    pub alive: Vec<f64>,
    pub end: f64,
    pub fewest: u32,
    pub born: u64,
    pub restocked: u64,
    pub grown: u64,
    pub killed: u64,
    pub hunger: u64,
    pub thirst: u64,
    pub poison: u64,
    /// The seconds between meals: the mean, and the longest.
    pub mean_gap: Option<f64>,
    pub longest_gap: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Levels {
    pub diet: Diet,
    /// The mean level in each half day of life, for as long as enough animals lived.
    pub by_age: Vec<f64>,
    /// How many ended at each level, of those that were born in a run and lived past infancy.
    pub reached: Vec<u64>,
}

/// A mean level needs this many sightings behind it.
const ENOUGH: u64 = 30;
/// Levelling is compared over the first day of life and the second and third.
const AGES_COMPARED: usize = 3 * AGES_A_DAY;
/// In a shorter run, that no newborn grew up says nothing.
const DAYS_TO_GROW: f64 = 3.0;
/// In a shorter run, a part of a day would tilt the share of kills at night.
const DAYS_TO_EVEN_OUT: f64 = 10.0;

impl Report {
    /// `world` is any of the runs, all of which had its rules and its length.
    pub fn of(world: &World, runs: &[Census]) -> Report {
        let (kinds, days) = (world.species(), world.state.tick as f64 / world.steps_a_day() as f64);
        let records = |species: usize| runs.iter().map(move |run| &run.species[species]);
        let species = kinds
            .iter()
            .enumerate()
            .map(|(number, kind)| fate(&kind.name, kind.diet, &records(number).collect::<Vec<_>>()));
        let diets = [Diet::Meat, Diet::Both, Diet::Plants].map(|diet| {
            levels(
                diet,
                &(0..kinds.len()).filter(|number| kinds[*number].diet == diet).flat_map(records).collect::<Vec<_>>(),
            )
        });
        let by_hour = |counts: fn(&Census) -> &[u64; HOURS]| {
            (0..HOURS).map(|hour| runs.iter().map(|run| counts(run)[hour]).sum()).collect()
        };
        let (species, kills): (Vec<Fate>, Vec<u64>) = (species.collect(), by_hour(|run| &run.kills));
        let checks = (0..species.first().map_or(0, |it| it.alive.len()))
            .map(|check| check as f64 / world.nature.numbers.checks_a_day);

        let stocked = (0..kinds.len()).filter(|number| kinds[*number].count > 0);
        let failing = stocked.filter(|it| {
            species[*it].fewest == 0
                || species[*it].restocked > 0
                || (days >= DAYS_TO_GROW
                    && records(*it)
                        .any(|run| run.grown == 0 && run.deaths.iter().sum::<u64>() >= u64::from(kinds[*it].count)))
        });
        let findings = vec![
            lasting(failing.map(|number| species[number].name.as_str()).collect(), &species, days),
            night_kills(runs.iter().map(|run| run.night_kills).sum(), kills.iter().sum(), days),
            quick_then_slow(&diets[0].by_age, &diets[2].by_age),
            grazers_below(&diets[0].by_age, &diets[2].by_age),
            most_common_level(&diets, world.nature.adult.into(), days),
        ];
        Report {
            runs: runs.len(),
            days,
            findings,
            checks: checks.collect(),
            species,
            diets: diets.into(),
            hunts: by_hour(|run| &run.hunts),
            kills,
        }
    }
}

fn fate(name: &str, diet: Diet, runs: &[&Record]) -> Fate {
    let total = |count: &dyn Fn(&Record) -> u64| runs.iter().map(|run| count(run)).sum::<u64>();
    let mean_alive = |check: usize| total(&|run| run.alive[check].into()) as f64 / runs.len() as f64;
    let ([killed, hunger, thirst, poison], gaps) =
        ([0, 1, 2, 3].map(|cause| total(&|run| run.deaths[cause])), total(&|run| run.gaps.0));
    Fate {
        name: name.into(),
        diet,
        alive: (0..runs.first().map_or(0, |run| run.alive.len())).map(mean_alive).collect(),
        end: total(&|run| run.alive_now.into()) as f64 / runs.len() as f64,
        fewest: runs.iter().flat_map(|run| run.alive.iter().chain([&run.alive_now])).copied().min().unwrap_or(0),
        born: total(&|run| run.born),
        restocked: total(&|run| run.restocked),
        grown: total(&|run| run.grown),
        killed,
        hunger,
        thirst,
        poison,
        mean_gap: (gaps > 0).then(|| runs.iter().map(|run| run.gaps.1).sum::<f64>() / gaps as f64),
        longest_gap: runs.iter().map(|run| run.gaps.2).fold(0.0, f64::max),
    }
}

fn levels(diet: Diet, records: &[&Record]) -> Levels {
    let at_age = |age: usize| {
        records.iter().filter_map(|it| it.by_age.get(age)).fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1))
    };
    let by_age =
        (0..).map(at_age).take_while(|(seen, _)| *seen >= ENOUGH).map(|(seen, levels)| levels as f64 / seen as f64);
    let reached = (0..records.first().map_or(0, |it| it.reached.len()))
        .map(|level| records.iter().map(|it| it.reached[level]).sum());
    Levels { diet, by_age: by_age.collect(), reached: reached.collect() }
}

fn undecided(intent: &'static str, needs: &str) -> Finding {
    Finding { intent, holds: None, evidence: format!("it takes {needs}") }
}

const LONG_LIVES: &str = "enough young carnivores and grazers that live three days, as in --days 10 --seeds 4";

fn lasting(failing: Vec<&str>, species: &[Fate], days: f64) -> Finding {
    let intent = "No species dies out or is kept alive only by replacement";
    let (born, grown) = species.iter().fold((0, 0), |(born, grown), fate| (born + fate.born, grown + fate.grown));
    if failing.is_empty() && (days < DAYS_TO_GROW || grown == 0) {
        return undecided(intent, "a run of three days or more, in which some newborns grow up");
    }
    let evidence = match failing.is_empty() {
        true => format!("each always had grown animals to breed from; {grown} of {born} newborns grew up"),
        false => format!("died out, had to be restocked, or raised no young: {}", failing.join(", ")),
    };
    Finding { intent, holds: Some(failing.is_empty()), evidence }
}

fn night_kills(at_night: u64, kills: u64, days: f64) -> Finding {
    let (intent, evidence) =
        ("Most kills happen at night", format!("{:.0}% of {kills} kills", 100.0 * at_night as f64 / kills as f64));
    if kills < 10 || (days.fract() != 0.0 && days < DAYS_TO_EVEN_OUT) {
        undecided(intent, "whole days, and ten kills or more")
    } else {
        Finding { intent, holds: Some(2 * at_night > kills), evidence }
    }
}

fn quick_then_slow(hunters: &[f64], grazers: &[f64]) -> Finding {
    let intent = "Carnivores level faster at first, and then slow";
    if hunters.len().min(grazers.len()) < AGES_COMPARED {
        return undecided(intent, LONG_LIVES);
    }
    let (first, theirs) = (hunters[AGES_A_DAY - 1], grazers[AGES_A_DAY - 1]);
    let later = (hunters[AGES_COMPARED - 1] - first) / 2.0;
    let evidence =
        format!("{first:.2} levels in their first day, against {theirs:.2} for grazers, and then {later:.2} a day");
    Finding { intent, holds: Some(first > theirs && later < first), evidence }
}

fn grazers_below(hunters: &[f64], grazers: &[f64]) -> Finding {
    let (intent, gaps) =
        ("Grazers stay below them", hunters.iter().zip(grazers).map(|(hunter, grazer)| hunter - grazer));
    let (least, most) =
        gaps.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), gap| (least.min(gap), most.max(gap)));
    match hunters.len().min(grazers.len()) {
        ..AGES_COMPARED => undecided(intent, LONG_LIVES),
        ages => {
            let evidence = format!(
                "carnivores less grazers is {least:+.1} to {most:+.1} levels, over the ages up to {} days",
                ages as f64 / AGES_A_DAY as f64
            );
            Finding { intent, holds: Some(least > 0.0), evidence }
        }
    }
}

fn most_common_level(diets: &[Levels], adult: usize, days: f64) -> Finding {
    let intent = "The adult level is the most common among animals that survive infancy";
    let levels = diets.iter().map(|diet| diet.reached.len()).max().unwrap_or(0);
    let reached: Vec<u64> =
        (0..levels).map(|level| diets.iter().filter_map(|diet| diet.reached.get(level)).sum()).collect();
    let all: u64 = reached.iter().sum();
    match reached.iter().enumerate().max_by_key(|(_, count)| **count).filter(|_| all >= ENOUGH && days >= DAYS_TO_GROW)
    {
        Some((level, count)) => {
            let evidence = format!("level {level} is, with {:.0}% of {all}", 100.0 * *count as f64 / all as f64);
            Finding { intent, holds: Some(level == adult), evidence }
        }
        None => undecided(intent, "a run of three days or more, in which 30 survive infancy"),
    }
}
