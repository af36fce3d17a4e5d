//! Writes a result to a file: the whole of it or nothing.

use std::io::{self, Read, Write};
use std::path::Path;

use tiltyard::Replay;
use tiltyard_lab::chart::{self, Chart};

use crate::failure::Failure;

pub fn save(path: &Path, contents: &str) -> Result<(), Failure> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || -> io::Result<()> {
        // The file is made in the ordinary way, so that it gets the ordinary permissions.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(contents.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| {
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
