//! How much a solve may cost. It counts work and bytes and never time, so that its answer is the same on any machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::suspect::Suspect;
use crate::routine::SiteId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// In units of about a nanosecond.
    pub work: u64,
    pub bytes: u64,
    /// The largest error that still counts as exact.
    pub error: f64,
}

impl Budget {
    /// Runs out in a second or two.
    pub const USUAL: Budget = Budget { work: 1_200_000_000, bytes: 400 << 20, error: 1e-9 };
    /// Tens of millions of states.
    pub const LARGE: Budget = Budget { work: 100_000_000_000, bytes: 6 << 30, error: 1e-7 };
}

/// Why solving stopped.
#[derive(Debug)]
pub enum Stop {
    Fails,
    TooLarge(Vec<Suspect>),
    Continuous(SiteId),
    SlowCycle(usize),
    TooFine,
    /// The players' goal can be run up without end, in the loop that is at this site if it is known.
    Runaway(Option<SiteId>),
    /// A guess at a grid was too small. The states are then hashed instead.
    OffGrid,
}

impl Stop {
    /// If the budget ran out, adds those of these that vary to the suspects so far.
    pub fn suspecting(self, suspects: impl IntoIterator<Item = Suspect>) -> Stop {
        match self {
            Stop::TooLarge(so_far) => {
                Stop::TooLarge(so_far.into_iter().chain(suspects).filter(|suspect| suspect.values > 1).collect())
            }
            other => other,
        }
    }
}

pub type Solved<T> = Result<T, Stop>;

/// The memory that keeping a state of so many bytes may take. Narrow states use up the work first, but wide ones fill a
/// list so fast that it matters that the list doubles, and is held twice while it does.
pub fn peak_bytes(bytes: usize) -> usize {
    if bytes > 800 { 4 * bytes } else { bytes }
}

#[derive(Default)]
pub struct Meter {
    pub work_left: u64,
    pub bytes_left: u64,
    /// Once this is set, the work is as good as used up.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Meter {
    pub fn new(budget: Budget) -> Meter {
        Meter { work_left: budget.work, bytes_left: budget.bytes, cancel: None }
    }

    #[inline]
    pub fn work(&mut self, units: usize) -> Solved<()> {
        if self.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed)) {
            self.work_left = 0;
        }
        self.work_left = self.work_left.checked_sub(units as u64).ok_or_else(|| Stop::TooLarge(Vec::new()))?;
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, bytes: usize) -> Solved<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes as u64).ok_or_else(|| Stop::TooLarge(Vec::new()))?;
        Ok(())
    }

    pub fn give_back(&mut self, bytes: usize) {
        self.bytes_left += bytes as u64;
    }
}
