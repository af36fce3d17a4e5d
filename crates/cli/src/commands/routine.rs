//! `tiltyard routine`, which is for people who work on the engine.

use tiltyard::Pack;
use tiltyard::tools::PackTools;

use super::Done;
use crate::arguments::Routine;
use crate::failure::Failure;

pub fn run(routine: &Routine) -> Result<Done, Failure> {
    let call = routine.battle.call(&routine.common)?;
    Ok(Done::text(Pack::listing(&call, routine.solve, routine.unoptimised)?))
}
