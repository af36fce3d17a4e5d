//! Who makes the choices, as a user names them: `best`, `sloppy:20%`, `search:1000`.

use std::fmt;

use crate::fault::Fault;
use crate::suggest::{self, grouped};
use crate::syntax::{Number, parse_number};
use crate::{Value, number_literal};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Player {
    #[default]
    Best,
    Random,
    /// Takes a random option this often.
    Sloppy(f64),
    Rated,
    /// `sloppiness` is 0 unless it stands in for a sloppy player.
    Search {
        look_aheads: u32,
        sloppiness: f64,
    },
    Human,
}

/// The players and the goal that a claim's measure names, in place of those of the whole run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    pub players: Option<[Player; 2]>,
    /// A track, with a `-` before it if the first side wants it low.
    pub goal: Option<String>,
}

const NAMES: [&str; 6] = ["best", "random", "sloppy", "rated", "search", "human"];
const MOST_LOOK_AHEADS: u32 = 10_000_000;

fn refuse<T>(title: String, hint: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { title, hint: hint.into() })
}

impl Player {
    /// The two sides' players, from `A,B` or from one name for both.
    pub fn of_both_sides(text: &str) -> Result<[Player; 2], Fault> {
        match text.split(',').collect::<Vec<_>>()[..] {
            [both] => Player::named(both).map(|player| [player; 2]),
            [first, second] => Ok([Player::named(first)?, Player::named(second)?]),
            _ => refuse(format!("`{text}` names too many players"), "a battle has two sides, as in `best,random`"),
        }
    }

    /// The same where nobody is there to ask.
    pub fn of_computers(text: &str) -> Result<[Player; 2], Fault> {
        Player::of_both_sides(text).and_then(|players| Player::refuse_human(players).map(|()| players))
    }

    pub fn refuse_human(players: [Player; 2]) -> Result<(), Fault> {
        match players.contains(&Player::Human) {
            true => refuse(
                "`human` can play only in a terminal or a live battle".into(),
                "here, name a computer player, such as `sloppy:20%` or `search:100`",
            ),
            false => Ok(()),
        }
    }

    fn named(text: &str) -> Result<Player, Fault> {
        let text = text.trim();
        if let Some((search, sloppy)) = text.split_once('+')
            && let (Ok(Player::Search { look_aheads, .. }), Ok(Player::Sloppy(sloppiness))) =
                (Player::with_strength(search), Player::with_strength(sloppy))
        {
            return Ok(Player::Search { look_aheads, sloppiness });
        }
        Player::with_strength(text)
    }

    fn with_strength(text: &str) -> Result<Player, Fault> {
        let (name, strength) = text.split_once(':').map_or((text, None), |(name, it)| (name.trim(), Some(it.trim())));
        let number = strength.and_then(parse_number).map(|number| match number {
            Number::Int(whole) => whole as f64,
            Number::Float(number) => number,
        });
        let plain = |player| match strength {
            None => Ok(player),
            Some(_) => refuse(format!("the player `{name}` has no strength to set"), format!("write `{name}`")),
        };
        match (name.to_lowercase().as_str(), number) {
            ("best", _) => plain(Player::Best),
            ("random", _) => plain(Player::Random),
            ("rated", _) => plain(Player::Rated),
            ("human", _) => plain(Player::Human),
            ("sloppy", Some(share @ 0.0..=1.0)) => Ok(Player::Sloppy(share)),
            ("sloppy", number) => {
                let meant = number.filter(|percent| *percent <= 100.0).unwrap_or(20.0);
                let title = format!("`{text}` must say how often it slips, from 0% to 100%");
                refuse(title, format!("as in `sloppy:{meant}%`"))
            }
            ("search", Some(count)) if count.fract() == 0.0 && (1.0..=MOST_LOOK_AHEADS.into()).contains(&count) => {
                Ok(Player::Search { look_aheads: count as u32, sloppiness: 0.0 })
            }
            ("search", _) => {
                let most = grouped(MOST_LOOK_AHEADS.into());
                refuse(format!("`{text}` must say how often it looks ahead, from 1 to {most}"), "as in `search:1000`")
            }
            _ => {
                let all = "the players are `best`, `random`, `sloppy:20%`, `rated`, `search:1000` and `human`";
                let meant = suggest::nearest(name, NAMES).map(|meant| format!("did you mean `{meant}`?"));
                refuse(format!("there is no player `{text}`"), meant.unwrap_or(all.into()))
            }
        }
    }
}

/// As it is named.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Player::Best => f.write_str("best"),
            Player::Random => f.write_str("random"),
            Player::Sloppy(share) => write!(f, "sloppy:{}", number_literal(&Value::Float(share), true)),
            Player::Rated => f.write_str("rated"),
            Player::Search { look_aheads, sloppiness: 0.0 } => write!(f, "search:{look_aheads}"),
            Player::Search { look_aheads, sloppiness } => {
                write!(f, "search:{look_aheads}+{}", Player::Sloppy(sloppiness))
            }
            Player::Human => f.write_str("human"),
        }
    }
}
