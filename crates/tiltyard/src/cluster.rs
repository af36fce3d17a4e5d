//! Sharing a simulation with other machines. Who carries the orders there is the caller's business.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard_engine::game::Contest;
use tiltyard_engine::simulate::{self, Tally, Wave};

use crate::cast::Wanted;
use crate::decision::Pace;
use crate::simulation::Simulated;
use crate::{Call, Error, OddsOptions};

/// Other machines.
pub trait Cluster<Order, Answer>: Send + Sync {
    /// Starts them all, and gives their answers in order. Whatever it does not answer is done here instead. Dropping the
    /// answers calls off the rest.
    fn send(&self, orders: Vec<Order>) -> Box<dyn Iterator<Item = Answer> + '_>;
}

/// Has large simulations played there.
pub fn share(options: &mut OddsOptions, cluster: Arc<dyn Cluster<Battles, Tallies>>) {
    options.cluster = Some(cluster);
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
    pub has_stand_ins: bool,
}

/// The answer to some [`Battles`].
pub type Tallies = Vec<Tally>;

/// Plays the orders of one run, on another machine.
pub struct Simulator {
    run: Run,
    simulated: Simulated,
    options: simulate::Options,
}

impl Simulator {
    /// Gets ready for the run that this order is of.
    pub fn new(call: &Call, options: &OddsOptions, order: &Battles) -> Result<Simulator, Error> {
        let (Run { battles, detail, has_stand_ins }, &OddsOptions { seed, max_steps, threads, .. }) =
            (&order.run, options);
        let detail = detail.as_ref().map(|text| call.detail(text)).transpose()?;
        let wanted = if *has_stand_ins { Wanted::StandIns } else { Wanted::Odds(Pace::Alone) };
        let simulated = match call.cast_as(options, wanted)?.simulated(options, detail.as_ref())? {
            Simulated::Routine(routine) => Simulated::Routine(simulate::as_played(routine, *battles)),
            // It outlives the order whose way to cancel this is.
            Simulated::Contest(contest) => Simulated::Contest(Contest { cancel: None, ..contest }),
        };
        let (battles, detail) = (*battles, detail.map(|detail| detail.track));
        let options = simulate::Options { battles, seed, max_steps, threads, work: None, detail };
        Ok(Simulator { run: order.run.clone(), simulated, options })
    }

    /// `None` if the order is of another run.
    pub fn play(&self, order: &Battles) -> Option<Tallies> {
        (order.run == self.run).then(|| self.simulated.simulator(self.options).play_waves(&order.waves))
    }
}
