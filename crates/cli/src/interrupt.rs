//! Ctrl-C: long work shows what is known before it ends, and a file is never left half written.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Some programs, such as `timeout`, send one signal twice.
const SAME_PRESS: Duration = Duration::from_millis(300);

/// A flag that the first Ctrl-C sets, in place of ending the program. A second still ends it.
pub fn cancelling() -> Arc<AtomicBool> {
    let (cancel, ends) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    // Failing that, the first ends it.
    _ = flag::register_conditional_default(SIGINT, ends.clone()).and_then(|_| flag::register(SIGINT, HAS_COME.clone()));
    let theirs = cancel.clone();
    thread::spawn(move || {
        while !has_come() {
            thread::sleep(SAME_PRESS / 10);
        }
        theirs.store(true, SeqCst);
        thread::sleep(SAME_PRESS);
        ends.store(true, SeqCst);
    });
    cancel
}

pub fn has_come() -> bool {
    HAS_COME.load(SeqCst)
}

/// Ends the program as Ctrl-C would have, if that has come, so that a script around it ends too.
pub fn end_if_come() {
    if has_come() {
        _ = low_level::emulate_default_handler(SIGINT);
    }
}

/// Puts off Ctrl-C until some files are written, so that none is left half made and no temporary one is left behind.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    static FLAGS: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
        let (is_free, pending) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            // Failing that, a file is still replaced all at once.
            _ = flag::register_conditional_default(signal, is_free.clone())
                .and_then(|_| flag::register_usize(signal, Arc::clone(&pending), signal as usize));
        }
        (is_free, pending)
    });
    let (is_free, pending) = &*FLAGS;
    is_free.store(false, SeqCst);
    let written = write();
    is_free.store(true, SeqCst);
    if let signal @ 1.. = pending.load(SeqCst) {
        _ = low_level::emulate_default_handler(signal as i32);
    }
    written
}

/// It runs itself again, since the signal ends the process.
#[cfg(unix)]
#[test]
fn ctrl_c_waits_for_the_write_and_then_ends_the_program() {
    use std::os::unix::process::ExitStatusExt;
    if let Some(path) = std::env::var_os("TILTYARD_INTERRUPTED") {
        return uninterrupted(|| low_level::raise(SIGINT).and_then(|()| std::fs::write(path, "whole")).unwrap());
    }
    let scratch = tempfile::tempdir().unwrap();
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let ran = again.arg("ctrl_c_waits").env("TILTYARD_INTERRUPTED", scratch.path().join("a")).output().unwrap();
    assert_eq!(ran.status.signal(), Some(SIGINT));
    assert_eq!(std::fs::read_to_string(scratch.path().join("a")).unwrap(), "whole");
}
