//! Who has played the battles behind a result.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tiltyard::PlayedBy;

use crate::Lab;
use crate::chart::Chart;

/// Each with whether a claim named them, and not the run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AllPlayers(pub(crate) BTreeSet<(bool, PlayedBy)>);

/// A result whose JSON also names its players.
#[derive(Serialize)]
struct Named<'r, T> {
    #[serde(flatten)]
    result: &'r T,
    #[serde(flatten)]
    fields: Option<Fields>,
    /// Whether it is only what was known when the work was stopped.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stopped: bool,
}

#[derive(Serialize)]
struct Fields {
    players: Option<[String; 2]>,
    goal: Option<String>,
    stand_in: Option<String>,
}

impl AllPlayers {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn as_list<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(_, it)| it).collect::<BTreeSet<_>>())
    }

    pub(crate) fn stand_ins(&self) -> Vec<String> {
        Vec::from_iter(self.0.iter().filter_map(|(_, it)| it.stand_in.clone()).collect::<BTreeSet<_>>())
    }

    pub(crate) fn has_searchers(&self) -> bool {
        self.0.iter().flat_map(|(_, it)| &it.players).any(|player| player.starts_with("search"))
    }

    /// Such as "rated; random against best". `None` if no battle had a choice.
    pub fn names(&self) -> Option<String> {
        self.names_of(|_| true)
    }

    fn names_of(&self, is_counted: fn(bool) -> bool) -> Option<String> {
        let names = self.0.iter().filter(|(is_wished, _)| is_counted(*is_wished)).map(|(_, it)| it.to_string());
        Some(Vec::from_iter(names.collect::<BTreeSet<_>>()).join("; ")).filter(|names| !names.is_empty())
    }

    /// Sentences that name the run's own, and any stand-in. A claim that names others says so itself.
    pub fn lines(&self) -> Vec<String> {
        let own = self.names_of(|is_wished| !is_wished).map(|names| format!("Players: {names}."));
        own.into_iter().chain(self.stand_ins()).collect()
    }
}

impl Lab {
    /// Those of its work so far.
    pub fn players(&self) -> AllPlayers {
        self.notes().players.clone()
    }

    /// The result, with the run's own `players` and `goal` and any `stand_in`, if a battle had a choice.
    pub fn naming_players<'r, T: Serialize>(&self, result: &'r T) -> impl Serialize + use<'r, T> {
        let all = self.players();
        // Where a stand-in had nothing to do in some matchups, it must still be named for the others.
        let own =
            all.0.iter().filter(|(is_wished, _)| !is_wished).map(|it| &it.1).max_by_key(|it| it.stand_in.is_some());
        let fields = all.names().map(|_| Fields {
            players: own.map(|it| it.players.clone()),
            goal: own.and_then(|it| it.goal.clone()),
            stand_in: Some(all.stand_ins().join(" ")).filter(|text| !text.is_empty()),
        });
        Named { result, fields, stopped: self.has_stopped() }
    }

    /// The charts, with the players in their notes.
    pub fn captioned(&self, charts: impl IntoIterator<Item = Chart>) -> Vec<Chart> {
        let lines = self.players().lines();
        charts.into_iter().map(|chart| chart.noting(&lines)).collect()
    }
}
