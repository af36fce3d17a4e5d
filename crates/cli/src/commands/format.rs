//! `tiltyard format`

use std::path::{Path, PathBuf};
use std::{fs, io};

use tiltyard::tools::editor::formatted;
use tiltyard::tools::files::{Folder, Replacement, folder_of, is_rules, replace_together};
use tiltyard::tools::words::counted;

use super::Done;
use crate::arguments::Format;
use crate::failure::Failure;
use crate::interrupt::uninterrupted;
use crate::show::printable;

/// Other programs fill these, and a hidden folder is nobody's pack either.
const NOT_PACKS: [&str; 2] = ["node_modules", "target"];

pub fn run(format: &Format) -> Result<Done, Failure> {
    let mut files = Vec::new();
    for path in &format.paths {
        let (known, shown) = (files.len(), path.display());
        match path.is_dir() {
            true => gather(path, &mut files).map_err(|error| Failure::new(format!("cannot read `{shown}`"), error))?,
            false => files.push(Folder::find(path).map(|_| path.clone())?),
        }
        if files.len() == known {
            return Err(Failure::new(
                format!("the folder `{shown}` has no .tilt files"),
                "name one that has, or a file",
            ));
        }
    }
    let (mut text, mut failures) = (String::new(), Vec::new());
    for path in &files {
        let verb = if format.check { "Would format" } else { "Formatted" };
        match lay_out(path, !format.check) {
            Ok(true) => text += &format!("{verb} {}\n", printable(&path.display().to_string())),
            Ok(false) => {}
            Err(failure) => failures.push(failure.text),
        }
    }
    if !failures.is_empty() {
        let summary = format!("{text}Left {} alone.", counted(failures.len(), "file"));
        return Err(Failure { text: format!("{}\n\n{summary}", failures.join("\n\n")) });
    }
    let passed = text.is_empty() || !format.check;
    if text.is_empty() {
        text = format!("Nothing to change in {}.\n", counted(files.len(), "file"));
    }
    Ok(Done { passed, ..Done::text(text) })
}

/// It follows no link, since one may lead anywhere, or round in a circle.
fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (name, kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type()?);
        if kind.is_dir() && !name.starts_with('.') && !NOT_PACKS.contains(&name.as_str()) {
            gather(&entry.path(), files)?;
        } else if kind.is_file() && is_rules(&name) {
            files.push(entry.path());
        }
    }
    Ok(())
}

/// Says whether it differs from its formatted self.
fn lay_out(path: &Path, writes: bool) -> Result<bool, Failure> {
    let (folder, shown) = (Folder::find(path)?, path.display().to_string());
    let name = &folder.rules[0];
    let unwritten = |why| Failure::new(format!("cannot format `{shown}`"), why);
    let old = folder.settle().map(|()| folder.read(name))?.map_err(unwritten)?;
    let new = formatted(&shown, &old).map_err(tiltyard::Error::from)?;
    let differs = new != old;
    if differs && writes {
        let replacement = [Replacement { name, old: &old, new }];
        uninterrupted(|| replace_together(folder_of(path), &replacement)).map_err(|it| unwritten(it.why))?;
    }
    Ok(differs)
}
