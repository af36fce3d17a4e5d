//! What the player is told. It changes nothing, and no save keeps it.

use serde::Serialize;

use super::World;
use super::state::Tick;

#[derive(Clone, Debug, Serialize)]
pub struct Tiding {
    /// Counts up, so that a screen can tell which are new.
    pub number: u64,
    pub topic: Topic,
    pub text: String,
    #[serde(skip)]
    tick: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Hit,
    Miss,
    Kill,
    Gain,
    Level,
    Harm,
    /// Why a key does nothing.
    Refusal,
}

const KEPT: usize = 6;
/// A key that is held would be refused at every step.
const BETWEEN_REFUSALS: Tick = 20;

/// Such as "12% of your health".
pub fn of_health(share: f64) -> String {
    format!("{} of your health", percent(share))
}

pub fn percent(share: f64) -> String {
    if share < 0.005 { "under 1%".into() } else { format!("{:.0}%", 100.0 * share.min(1.0)) }
}

impl World {
    /// Does nothing unless the animal in this place is the player's.
    pub(super) fn tell(&mut self, place: usize, topic: Topic, text: impl FnOnce(&World) -> String) {
        if !self.state.is_player(place) {
            return;
        }
        let (text, tick, last) = (text(self), self.state.tick, self.tidings.last());
        if topic == Topic::Refusal && last.is_some_and(|it| it.text == text && tick < it.tick + BETWEEN_REFUSALS) {
            return;
        }
        let number = last.map_or(1, |it| it.number + 1);
        self.tidings.drain(..(self.tidings.len() + 1).saturating_sub(KEPT));
        self.tidings.push(Tiding { number, topic, text, tick });
    }

    pub(super) fn name_of(&self, place: usize) -> &str {
        &self.nature.kind(self.state.animals[place].species).name
    }
}
