//! What a result rests on, and what it leaves out, so that "nothing moved" is never said of more than was played.

use serde::Serialize;
use tiltyard_lang::suggest::{counted, grouped, listed};

use crate::seating::Seating;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    pub played: Vec<Played>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Played {
    /// Such as `duel(Warrior, b)`.
    pub battle: String,
    pub matchups: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    pub kind: Omission,
    /// The battle's name.
    pub battle: String,
    /// How many, if that is known.
    pub matchups: Option<usize>,
    pub text: String,
    /// What would bring it in.
    #[serde(skip)]
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Omission {
    /// The change cannot reach it, so nothing is lost.
    Unreached,
    /// There were too many to play them all.
    Sample,
    /// The battle cannot be played with the arguments or the metric that were given.
    NeedsArguments,
    /// Another battle, other rows or other stats were asked for, or are the usual ones.
    NotAsked,
    /// Only one version has it.
    OneVersion,
    /// The old version meets an error in it.
    Error,
    /// The stat could not be changed for one side alone.
    BothSides,
}

impl LeftOut {
    pub(crate) fn new(kind: Omission, battle: &str, matchups: Option<usize>, text: String) -> LeftOut {
        LeftOut { kind, battle: battle.into(), matchups, text, advice: None }
    }

    pub(crate) fn advising(self, advice: impl Into<String>) -> LeftOut {
        LeftOut { advice: Some(advice.into()), ..self }
    }

    /// So many of a seating's matchups.
    pub(crate) fn unreached(seating: &Seating, count: usize) -> LeftOut {
        let which = match count {
            1 if seating.len() == 1 => seating.title(),
            _ if count >= seating.len() => format!("any matchup of {}", seating.title()),
            1 => format!("the other matchup of {}", seating.title()),
            _ => format!("the other {} of {}", counted(count, "matchup"), seating.title()),
        };
        LeftOut::new(Omission::Unreached, &seating.battle, Some(count), format!("The change cannot reach {which}."))
    }

    pub(crate) fn by_sampling(seating: &Seating) -> Option<LeftOut> {
        let all = seating.sampled_from?;
        let sizes: Vec<String> = seating.seats.iter().map(|seat| grouped(seat.names.len() as u64)).collect();
        let text = format!(
            "{} has {} to play, so this is a sample of {}: {} rows, spread evenly.",
            seating.title(),
            counted(all, "matchup"),
            grouped(seating.len() as u64),
            sizes.join(" by ")
        );
        let left_out = LeftOut::new(Omission::Sample, &seating.battle, Some(all - seating.len()), text);
        Some(left_out.advising(format!("{} choose others.", seating.rows_and_columns())))
    }

    pub(crate) fn other_tables(seating: &Seating) -> Option<LeftOut> {
        let seats = seating.seats.iter().filter(|seat| !seat.other_tables.is_empty()).map(|seat| {
            let tables = listed(seat.other_tables.iter().map(String::as_str));
            format!("{tables} as `{}`", seating.parameters[seat.position].name)
        });
        let seats: Vec<String> = seats.collect();
        let text = format!("`{}` was not played with {}.", seating.battle, seats.join(", or with "));
        let left_out = LeftOut::new(Omission::NotAsked, &seating.battle, None, text);
        (!seats.is_empty()).then(|| left_out.advising(format!("{} take any table.", seating.rows_and_columns())))
    }

    /// With its advice.
    pub fn advised(&self) -> String {
        self.advice.as_ref().map_or(self.text.clone(), |advice| format!("{} {advice}", self.text))
    }
}

impl Coverage {
    pub(crate) fn play(&mut self, seating: &Seating) {
        self.played.push(Played { battle: seating.title(), matchups: seating.len() });
        self.left_out.extend(LeftOut::by_sampling(seating));
    }
}

/// A chart's note, followed by what its result leaves out.
pub(crate) fn noted(note: String, left_out: &[LeftOut]) -> String {
    left_out.iter().fold(note, |note, it| format!("{note} {}", it.text.replace('`', "")))
}
