//! Who is asked to make the choices, and who then made them.

use std::fmt;

use serde::Serialize;
use tiltyard_engine::game::STAND_IN;
use tiltyard_lang::{Player, Wishes};

use crate::Error;

/// The two sides' players, and what they play for. The default is `best` on both sides, for wins less losses.
///
/// ```
/// let players = tiltyard::Players::named("sloppy:20%,best")?.with_goal("-rounds");
/// assert_eq!(players.to_string(), "sloppy:20%,best");
/// # Ok::<(), tiltyard::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Players {
    pub(crate) sides: [Player; 2],
    pub(crate) goal: Option<String>,
}

/// The players behind a result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct PlayedBy {
    /// Those who really played the first side and the second.
    pub players: [String; 2],
    /// The track that they played for, with a `-` if the first side wanted it low.
    pub goal: Option<String>,
    /// If `search` played in place of `best` or `sloppy`, a sentence that says so.
    pub stand_in: Option<String>,
}

impl Players {
    /// From `A,B`, or from one name for both: `best`, `random`, `sloppy:20%`, `rated`, `search:1000` or `human`.
    pub fn named(names: &str) -> Result<Players, Error> {
        let sides = Player::of_both_sides(names).map_err(|fault| Error::plain(fault.title, fault.hint))?;
        Ok(Players { sides, goal: None })
    }

    /// The same players, of whom the first wants the highest mean of this track and the second the lowest. It is written
    /// as `gold` or `dealt[Imp]`, and a `-` before it turns it round.
    pub fn with_goal(self, track: &str) -> Players {
        Players { goal: Some(track.trim().into()), ..self }
    }

    /// Its goal, if it has been given one.
    pub fn goal(&self) -> Option<&str> {
        self.goal.as_deref()
    }

    /// For each side, whether it is `human`.
    pub fn humans(&self) -> [bool; 2] {
        self.sides.map(|player| player == Player::Human)
    }

    /// With whatever a claim names in their place.
    pub(crate) fn as_wished(&self, wishes: &Wishes) -> Players {
        Players { sides: wishes.players.unwrap_or(self.sides), goal: wishes.goal.clone().or(self.goal.clone()) }
    }

    /// As the solver takes them, which has a person or a search play its best.
    pub(crate) fn as_solved(&self) -> Players {
        let sides = self.sides.map(|player| match player {
            Player::Search { sloppiness: 0.0, .. } | Player::Sloppy(0.0) | Player::Human => Player::Best,
            Player::Search { sloppiness, .. } => Player::Sloppy(sloppiness),
            other => other,
        });
        Players { sides, goal: self.goal.clone() }
    }

    /// With `search` in place of each that would have to be solved.
    pub(crate) fn stood_in_for(&self) -> [Player; 2] {
        self.sides.map(|player| match player {
            Player::Sloppy(1.0) => Player::Random,
            Player::Best => Player::Search { look_aheads: STAND_IN, sloppiness: 0.0 },
            Player::Sloppy(sloppiness) => Player::Search { look_aheads: STAND_IN, sloppiness },
            other => other,
        })
    }

    pub(crate) fn played(&self, has_stand_ins: bool) -> PlayedBy {
        let really = if has_stand_ins { self.stood_in_for() } else { self.sides };
        let replaced =
            (0..2).filter(|&side| matches!(really[side], Player::Search { .. }) && really[side] != self.sides[side]);
        let mut replaced: Vec<String> = replaced.map(|side| format!("`{}`", self.sides[side])).collect();
        replaced.dedup();
        let stand_in = (!replaced.is_empty()).then(|| {
            format!(
                "Search stands in for {}, so this is not best play: a better player may do better.",
                replaced.join(" and ")
            )
        });
        PlayedBy { players: really.map(|player| player.to_string()), goal: self.goal.clone(), stand_in }
    }
}

/// As [`Players::named`] reads them.
impl fmt::Display for Players {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.sides {
            [first, second] if first == second => first.fmt(f),
            [first, second] => write!(f, "{first},{second}"),
        }
    }
}

impl PlayedBy {
    /// Sentences that name them, and any stand-in.
    pub fn lines(&self) -> Vec<String> {
        [format!("Players: {self}.")].into_iter().chain(self.stand_in.clone()).collect()
    }
}

/// Such as "rated against random, playing for the highest `gold`".
impl fmt::Display for PlayedBy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.players {
            [first, second] if first == second => f.write_str(first)?,
            [first, second] => write!(f, "{first} against {second}")?,
        }
        let heeds_it = self.players.iter().any(|player| !matches!(player.as_str(), "rated" | "random"));
        self.goal.iter().try_for_each(|goal| match goal.strip_prefix('-') {
            _ if !heeds_it => write!(f, ", who take no notice of the goal `{goal}`"),
            Some(track) => write!(f, ", playing for the lowest `{}`", track.trim()),
            None => write!(f, ", playing for the highest `{goal}`"),
        })
    }
}
