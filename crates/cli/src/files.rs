//! Writes a result to a file: the whole of it or nothing.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use tiltyard::Replay;
use tiltyard_lab::chart::{self, Chart};

use crate::failure::Failure;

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

pub fn save(path: &Path, contents: &str) -> Result<(), Failure> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || -> io::Result<()> {
        // The file is made in the ordinary way, so that it gets the ordinary permissions.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.as_file_mut().write_all(contents.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    uninterrupted(write).map_err(|error| {
        let why =
            if folder.is_dir() { error.to_string() } else { format!("there is no folder `{}`", folder.display()) };
        Failure::new(format!("cannot write `{}`", path.display()), why)
    })
}

/// Draws the charts, if a file was named for them.
pub fn plot(path: Option<&Path>, charts: impl FnOnce() -> Vec<Chart>) -> Result<(), Failure> {
    path.map_or(Ok(()), |path| save(path, &(chart::svg(&charts()).into_string() + "\n")))
}

/// Writes a replay, over nothing but another.
pub fn record(path: &Path, replay: &Replay) -> Result<(), Failure> {
    let title = format!("cannot record to `{}`", path.display());
    if let Ok(old) = path.metadata() {
        let mut start = Vec::new();
        let is_read =
            old.is_file() && std::fs::File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok();
        if !is_read || !(start.is_empty() || String::from_utf8_lossy(&start).contains("\"tiltyard replay\"")) {
            return Err(Failure::new(title, "something that is not a replay is there already; choose another name"));
        }
    }
    save(path, &replay.to_json())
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
