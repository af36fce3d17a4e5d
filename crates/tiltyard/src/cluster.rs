//! Sharing a simulation with other machines. Who carries the orders there is the caller's business.

use serde::{Deserialize, Serialize};
use tiltyard_engine::simulate::{self, Tally, Wave};
use tiltyard_engine::{Purpose, Routine};

use crate::{Call, Error, OddsOptions};

/// Other machines.
pub trait Cluster<Order, Answer>: Send + Sync {
    /// Starts them all, and gives their answers in order. Whatever it does not answer is done here instead. Dropping the
    /// answers calls off the rest.
    fn send(&self, orders: Vec<Order>) -> Box<dyn Iterator<Item = Answer> + '_>;
}

/// Some waves of a simulation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Battles {
    pub(crate) run: Run,
    pub(crate) waves: Vec<Wave>,
}

/// Which simulation of a call it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub battles: u64,
    pub detail: Option<String>,
}

/// The answer to some [`Battles`].
pub type Tallies = Vec<Tally>;

/// Plays the orders of one run, on another machine.
pub struct Player {
    run: Run,
    routine: Routine,
    options: simulate::Options,
}

impl Player {
    /// Gets ready for the run that this order is of.
    pub fn new(call: &Call, options: &OddsOptions, order: &Battles) -> Result<Player, Error> {
        let (Run { battles, detail }, &OddsOptions { seed, max_steps, threads, .. }) = (&order.run, options);
        let detail = detail.as_ref().map(|text| call.detail(text)).transpose()?;
        let routine = simulate::as_played(call.detailed_routine(Purpose::Run, detail.as_ref())?, *battles);
        let (battles, detail) = (*battles, detail.map(|detail| detail.track));
        let options = simulate::Options { battles, seed, max_steps, threads, work: None, detail };
        Ok(Player { run: order.run.clone(), routine, options })
    }

    /// `None` if the order is of another run.
    pub fn play(&self, order: &Battles) -> Option<Tallies> {
        (order.run == self.run).then(|| simulate::play_waves(&self.routine, self.options, &order.waves))
    }
}
