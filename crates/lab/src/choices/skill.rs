//! How much does skill matter? The odds of one side under ever worse players.

use serde::Serialize;
use tiltyard::Side;
use tiltyard::tools::measure::{Pace, Subject};
use tiltyard_engine::game::STAND_IN;
use tiltyard_lang::Player;

use super::{SIDES, Study};
use crate::{Chances, Figure, Result, Unit};

#[derive(Clone, Debug, Serialize)]
pub struct Skill {
    pub side: Side,
    /// Who really played that side, and the other.
    pub player: String,
    pub against: String,
    /// How often the player takes a random option, unless it is `rated`.
    pub sloppiness: Option<f64>,
    pub win: Figure,
    pub loss: Figure,
    pub draw: Figure,
    pub stalemate: Figure,
    /// Wins less losses, or what the side has of the goal.
    pub edge: Figure,
}

const SLOPPINESS: [f64; 8] = [0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0];
/// A search takes seconds for each.
const SLOPPINESS_OF_SEARCH: [f64; 4] = [0.0, 0.2, 0.5, 1.0];

impl Study<'_> {
    pub(super) fn skill(&self, side: usize) -> Result<Vec<Skill>> {
        let is_solved = self.contest().best.is_some();
        let player = |sloppiness: f64| match sloppiness {
            1.0 => Player::Random,
            _ if !is_solved => Player::Search { look_aheads: STAND_IN, sloppiness },
            0.0 => Player::Best,
            _ => Player::Sloppy(sloppiness),
        };
        let steps: &[f64] = if self.solution().is_some() { &SLOPPINESS } else { &SLOPPINESS_OF_SEARCH };
        let players: Vec<_> = steps.iter().map(|&it| (player(it), Some(it))).chain([(Player::Rated, None)]).collect();
        self.lab.all("Players", players.len(), |at| self.skill_of(side, players[at].0, players[at].1))
    }

    fn skill_of(&self, side: usize, player: Player, sloppiness: Option<f64>) -> Result<Skill> {
        let (trial, goal) = (self.trial_with(side, player), self.subject.request()?.goal);
        let pace = if self.contest().best.is_some() { Pace::Again } else { Pace::OneOfMany };
        let other =
            (trial.wishes != self.trial.wishes).then(|| self.lab.subject(self.pack, &trial, Some(pace))).transpose()?;
        let subject = other.as_ref().unwrap_or(&self.subject);
        let (chances, of_goal) = match decided(subject).filter(|_| goal.is_none() && self.lab.asked_battles().is_none())
        {
            Some(chances) => (chances, None),
            None => {
                let reading = self.lab.read_subject(subject, &trial, self.lab.sampling(), pace);
                let reading = reading.map_err(|cause| self.lab.blame(self.pack, &trial, cause))?;
                let of_goal = goal.map(|(track, key, is_turned)| {
                    let mean = reading.track(track, key.as_ref());
                    if is_turned == (side == 0) { Figure::given(0.0).minus(&mean) } else { mean }
                });
                (reading.chances(), of_goal)
            }
        };
        let chances = if side == 0 { chances } else { chances.turned_round() };
        let (edge, Chances { win, loss, draw, stalemate, .. }) = (of_goal.unwrap_or(chances.edge()), chances);
        let names = subject.played_by().map(|played_by| played_by.players).unwrap_or_default();
        let (player, against) = (names[side].clone(), names[1 - side].clone());
        Ok(Skill { side: SIDES[side], player, against, sloppiness, win, loss, draw, stalemate, edge })
    }
}

/// If every battle is won or lost, the edge says it all, and the tracks need not be worked out. But near its ends it
/// cannot tell a small chance from none.
fn decided(subject: &Subject) -> Option<Chances> {
    let best = subject.contest().filter(|contest| !contest.is_searched())?.best.as_ref()?;
    let (least, most) = best.edge;
    let share = |sign: f64| {
        Figure::exact((sign * least.midpoint(most)).midpoint(1.0), (most - least) / 4.0 + f64::EPSILON, Unit::Share)
    };
    let none = Figure { unit: Unit::Share, ..Figure::given(0.0) };
    let is_plain = most.max(-least) < 0.999 && best.solver(None).is_always_decided();
    is_plain.then(|| Chances { win: share(1.0), loss: share(-1.0), draw: none.clone(), stalemate: none, length: None })
}
