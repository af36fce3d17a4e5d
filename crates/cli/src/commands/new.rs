//! `tiltyard new`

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
    let write = |(name, bytes): (&str, &[u8])| {
        let path = new.folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        io::Write::write_all(&mut fs::File::create_new(path)?, bytes)
    };
    crate::files::uninterrupted(|| pack.files().try_for_each(write)).map_err(|error| Failure::new(title, error))?;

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
