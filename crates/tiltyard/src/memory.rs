//! Fits the solver's budget to the memory that there is, since a program that runs out is ended with no word of why.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use tiltyard_engine::solve::Budget;

/// A budget, which may have been cut.
#[derive(Clone, Copy, Debug)]
pub struct Fitted {
    budget: Budget,
    wanted_bytes: u64,
    spare_bytes: u64,
}

/// WebAssembly has only 4 GB of them.
const ADDRESSES: u64 = usize::MAX as u64;

/// The budgets of all the solves that are under way.
static PROMISED: Mutex<u64> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

struct Promise(u64);

impl Drop for Promise {
    fn drop(&mut self) {
        *PROMISED.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        FREED.notify_all();
    }
}

impl Fitted {
    /// As much of this budget as there is memory for.
    pub fn new(wanted: Budget) -> Fitted {
        // Asking takes as long as a small solve, so only a large one asks afresh.
        static AT_FIRST: OnceLock<u64> = OnceLock::new();
        let spare = if wanted.bytes > Budget::USUAL.bytes { spare_bytes() } else { *AT_FIRST.get_or_init(spare_bytes) };
        Fitted {
            budget: Budget { bytes: wanted.bytes.min(spare), ..wanted },
            wanted_bytes: wanted.bytes,
            spare_bytes: spare,
        }
    }

    /// Waits until other threads' solves leave room for it. Sharing the memory out would make answers depend on the threads.
    pub fn spend<T>(&self, solve: impl FnOnce(Budget) -> T) -> T {
        let _promise = {
            let promised = PROMISED.lock().unwrap_or_else(PoisonError::into_inner);
            let is_full = |promised: &mut u64| *promised > self.spare_bytes - self.budget.bytes;
            *FREED.wait_while(promised, is_full).unwrap_or_else(PoisonError::into_inner) += self.budget.bytes;
            Promise(self.budget.bytes)
        };
        solve(self.budget)
    }

    /// Says how far it was cut, if it was.
    pub(crate) fn cut(&self) -> Option<String> {
        let [wanted, given] =
            [self.wanted_bytes, self.budget.bytes].map(|bytes| tiltyard_lang::suggest::grouped(bytes >> 20));
        (wanted != given)
            .then(|| format!("the solver's budget was cut from {wanted} MB to {given} MB to fit the memory here"))
    }
}

#[cfg(not(feature = "memory"))]
fn spare_bytes() -> u64 {
    ADDRESSES / 3
}

/// The budget counts what the solver fills. Its lists also take room to grow into, which costs addresses but little
/// memory.
#[cfg(feature = "memory")]
fn spare_bytes() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // A container's cache of files counts as used, but is given up when it is needed.
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let free = Some(system.available_memory()).filter(|bytes| *bytes > 0).into_iter().chain(in_container).min();
    let spare = [free.map(|bytes| bytes / 3 * 2), free_addresses(&mut system).map(|bytes| bytes / 3)];
    spare.into_iter().flatten().fold(ADDRESSES / 3, u64::min)
}

/// What `ulimit -v` and `ulimit -d` leave.
#[cfg(all(feature = "memory", unix))]
fn free_addresses(system: &mut sysinfo::System) -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

    let limit = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()?;
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    Some(limit.saturating_sub(system.process(own).map_or(0, sysinfo::Process::virtual_memory)))
}

#[cfg(all(feature = "memory", not(unix)))]
fn free_addresses(_: &mut sysinfo::System) -> Option<u64> {
    None
}
