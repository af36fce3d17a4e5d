//! Writes a result to a file: the whole of it or nothing, and over nothing but an earlier result.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tiltyard::Replay;
use tiltyard::tools::files::{Draft, folder_of};
use tiltyard_lab::chart::{self, Chart};

use crate::failure::Failure;
use crate::interrupt::{self, uninterrupted};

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

/// Draws the charts, if a file was named for them. A part of a result does not replace a whole one.
pub fn plot(path: Option<&Path>, charts: impl FnOnce() -> Vec<Chart>) -> Result<(), Failure> {
    let path = path.filter(|_| !interrupt::has_come());
    path.map_or(Ok(()), |path| save(path, Kind::Chart, &(chart::svg(&charts()).into_string() + "\n")))
}

pub fn record(path: &Path, replay: &Replay) -> Result<(), Failure> {
    save(path, Kind::Replay, &replay.to_json())
}
