//! Writes a result to a file: the whole of it or nothing, and over nothing but an earlier result.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use tiltyard::Replay;
use tiltyard::tools::files::{Draft, folder_of};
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

/// What a flag writes. It replaces nothing but an earlier file of the same kind that Tiltyard wrote.
#[derive(Clone, Copy)]
pub enum Kind {
    Chart,
    Junit,
    Replay,
    Report,
}

/// A file is known by this many of its first bytes.
const HEAD: u64 = 16 << 10;

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Chart => "chart",
            Kind::Junit => "list of verdicts",
            Kind::Replay => "replay",
            Kind::Report => "report",
        }
    }

    /// Whether a file that starts so is of this kind. Every release's files must pass, or scripts would stop working.
    fn fits(self, head: &str) -> bool {
        // Version control changes line ends, and an editor adds a byte-order mark.
        let head: String = head.chars().filter(|letter| !letter.is_whitespace() && *letter != '\u{feff}').collect();
        // A `*` stands for anything up to the next quote.
        let has_form = |form: &str| {
            let parts: Vec<&str> = head.split('"').collect();
            form.split('"').enumerate().all(|(at, wanted)| match (parts.get(at), wanted.strip_suffix('*')) {
                (Some(part), Some(start)) => part.starts_with(start),
                (part, _) => part == Some(&wanted),
            })
        };
        match self {
            Kind::Chart => has_form(concat!(
                r#"<svgxmlns="http://www.w3.org/2000/svg"role="*"width="*"height="*"viewBox="*""#,
                r#"font-family="system-ui,'SegoeUI',Helvetica,Arial,sans-serif"font-size="12"fill="*"><title>*"#
            )),
            Kind::Junit => has_form(concat!(
                r#"<?xmlversion="1.0"encoding="UTF-8"?><testsuites>"#,
                r#"<testsuitename="*"tests="*"failures="*"errors="0"skipped="*"><*"#
            )),
            Kind::Replay => head.starts_with('{') && head.contains(r#""format":"tiltyardreplay""#),
            Kind::Report => head.contains(r#"<metaname="generator"content="Tiltyard""#),
        }
    }

    /// Says why no file of this kind may be written there. It is asked before the work, and again before the writing.
    pub fn admit(self, path: &Path) -> Result<(), String> {
        let folder = folder_of(path);
        let Ok(old) = path.metadata() else {
            return if folder.is_dir() { Ok(()) } else { Err(format!("there is no folder `{}`", folder.display())) };
        };
        // Opening a pipe or a device could wait for ever.
        let mut head = Vec::new();
        let is_read = old.is_file() && File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok();
        match is_read && (head.is_empty() || self.fits(&String::from_utf8_lossy(&head))) {
            true => Ok(()),
            false => Err(format!(
                "something that is not a {} by Tiltyard is there already; choose another name",
                self.name()
            )),
        }
    }
}

pub fn unwritten(path: &Path, why: impl Display) -> Failure {
    Failure::new(format!("cannot write `{}`", path.display()), why)
}

pub fn save(path: &Path, kind: Kind, contents: &str) -> Result<(), Failure> {
    let write = || {
        let draft = Draft::of(path)?;
        draft.fill(contents.as_bytes())?;
        kind.admit(path).map_err(io::Error::other)?;
        draft.replace()
    };
    uninterrupted(write).map_err(|error| unwritten(path, error))
}

/// Draws the charts, if a file was named for them.
pub fn plot(path: Option<&Path>, charts: impl FnOnce() -> Vec<Chart>) -> Result<(), Failure> {
    path.map_or(Ok(()), |path| save(path, Kind::Chart, &(chart::svg(&charts()).into_string() + "\n")))
}

pub fn record(path: &Path, replay: &Replay) -> Result<(), Failure> {
    save(path, Kind::Replay, &replay.to_json())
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
