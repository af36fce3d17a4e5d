//! `tiltyard new`

use std::path::Path;
use std::{fs, io};

use serde_json::json;
use tiltyard::Pack;

use super::Done;
use crate::arguments::New;
use crate::failure::{Failure, quoted};

pub fn run(new: &New) -> Result<Done, Failure> {
    let pack = Pack::load(&new.from)?;
    let folder = new.folder.display().to_string();
    let title = format!("cannot start a pack in `{folder}`");
    // Hidden entries, such as `.git`, can stay: no pack's file is written over them.
    let is_visible = |entry: io::Result<fs::DirEntry>| {
        !entry.is_ok_and(|entry| entry.file_name().to_string_lossy().starts_with('.'))
    };
    if new.folder.exists() && !fs::read_dir(&new.folder).is_ok_and(|mut entries| !entries.any(is_visible)) {
        return Err(Failure::new(title, "something is there already; choose a new or an empty folder"));
    }
    crate::interrupt::uninterrupted(|| write_all(&new.folder, pack.files()))
        .map_err(|error| Failure::new(title, error))?;

    let files: Vec<&str> = pack.files().map(|(name, _)| name).collect();
    if new.json {
        return Ok(Done::json(&json!({"folder": folder, "files": files})));
    }
    let mut text = format!(
        "Made {folder} with {}.\n\nEdit them, and then try\n  tiltyard check {}\n",
        files.join(", "),
        quoted(&folder)
    );
    if let Some(built_in) = tiltyard_packs::PACKS.iter().find(|built_in| new.from.as_os_str() == built_in.name) {
        text += &format!("  tiltyard odds {} {}\n", quoted(&folder), built_in.example);
    }
    Ok(Done::text(text))
}

/// If one cannot be written, it takes away all that it has made.
fn write_all<'f>(folder: &Path, mut files: impl Iterator<Item = (&'f str, &'f [u8])>) -> io::Result<()> {
    let mut made = Vec::new();
    let written = files.try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        let missing = path.ancestors().skip(1).take_while(|folder| !folder.exists());
        made.extend(missing.map(Path::to_owned).collect::<Vec<_>>().into_iter().rev());
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create_new(&path)?;
        made.push(path);
        io::Write::write_all(&mut file, bytes)
    });
    for path in made.iter().rev().filter(|_| written.is_err()) {
        _ = fs::remove_dir(path).or_else(|_| fs::remove_file(path));
    }
    written
}

#[test]
fn a_pack_that_cannot_be_written_whole_leaves_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join(".kept"), "").unwrap();
    let files = ["a.tilt", "sheets/deep/b.csv", ".kept"].map(|name| (name, &b"x"[..]));
    assert!(write_all(scratch.path(), files.into_iter()).is_err());
    let left: Vec<_> = fs::read_dir(scratch.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, [".kept"]);
}
