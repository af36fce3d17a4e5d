//! Whether to use executable memory. A game must not unless it asks, but the lab is no game, and asks for itself.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::prelude::*;

static HAS_USER_DECIDED: AtomicBool = AtomicBool::new(false);

/// Lets long simulations and searches run as machine code, or forbids that, in the whole process.
#[pyfunction]
#[pyo3(signature = (allowed = true))]
pub fn allow_machine_code(allowed: bool) {
    HAS_USER_DECIDED.store(true, Relaxed);
    tiltyard::allow_machine_code(allowed);
}

pub fn ask_for_the_lab() {
    if !HAS_USER_DECIDED.load(Relaxed) {
        tiltyard::allow_machine_code(true);
    }
}
