//! The lab's pages, as the studio serves them and as the playground draws them inside a browser.
//!
//! A page's whole view is in its address, trial changes included. It is drawn at once with its controls, and its slow
//! results follow as a [`job`]. Nothing here has a disk, a network, a thread or a clock of its own.
//!
//! This crate is internal to Tiltyard and may change in any release.

pub mod address;
pub mod art;
pub mod job;
pub mod lab;
pub mod page;
pub mod parts;
pub mod problem;
pub mod viewer;
pub mod vocabulary;
pub mod widgets;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a lock guards here is whole at any moment, so a fault in one request need not stop the rest.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
