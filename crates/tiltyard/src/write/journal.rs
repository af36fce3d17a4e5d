//! Replaces several of a pack's files: all of them or none.
//!
//! The writer locks the journal, a hidden file in the pack's folder, and lists there the files that it will change. It
//! checks that the pack is still as it was read, makes a draft and a copy of each file, and only then puts the drafts in
//! place. Whoever finds a journal that nobody holds finishes that work, or undoes it if a file that was still waiting has
//! been edited since. An edit is never written over.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tiltyard_lang::limits;
use xxhash_rust::xxh3::xxh3_64;

use super::draft::{Draft, real, sync};
use super::lock::Lock;
use crate::files::read_file;

const JOURNAL: &str = ".tiltyard-journal";
/// The journal's last line, once there is nothing left to do but to tidy up.
const DONE: &str = "done\n";

/// One of a pack's files, as it was read and as it is to be. The two may be the same.
pub struct Replacement<'r> {
    /// From the pack's folder.
    pub name: &'r str,
    /// Nothing is written unless the file still has this.
    pub old: &'r [u8],
    /// What it is to have.
    pub new: Vec<u8>,
}

/// Why a pack was not written.
#[derive(Debug)]
pub struct Unwritten {
    /// To follow "because".
    pub why: String,
    /// Whether some files were replaced and could not be put back. The next load of the pack tries again.
    pub is_partial: bool,
}

impl From<String> for Unwritten {
    fn from(why: String) -> Unwritten {
        Unwritten { why, is_partial: false }
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// From the pack's folder.
    path: PathBuf,
    /// Hashes of the contents.
    old: u64,
    new: u64,
}

/// Takes all of the files of the pack in this folder, and writes those that differ.
pub fn replace_together(folder: &Path, files: &[Replacement]) -> Result<(), Unwritten> {
    replace_in_steps(folder, files, &mut || {})
}

/// `pause` is called between any two changes to the disk.
fn replace_in_steps(folder: &Path, files: &[Replacement], pause: &mut dyn FnMut()) -> Result<(), Unwritten> {
    let closed = |error: io::Error| format!("the pack's folder cannot be written to: {error}");
    let stuck = |name: &str, error: io::Error| format!("`{name}` cannot be replaced: {error}");
    let folder = folder.canonicalize().map_err(closed)?;
    let mut changed = Vec::<(&Replacement, PathBuf)>::new();
    for file in files.iter().filter(|file| file.old != file.new) {
        let target = target(&folder, Path::new(file.name)).map_err(|error| stuck(file.name, error))?;
        let is_same = |other: &&Replacement| same_file::is_same_file(folder.join(other.name), &target).unwrap_or(false);
        if let Some(other) = files.iter().filter(|other| other.name != file.name).find(is_same) {
            return Err(format!("`{}` and `{}` are one file, which two tables share", file.name, other.name).into());
        }
        changed.push((file, target));
    }

    let mut journal = fresh_journal(&folder).map_err(closed)?;
    pause();
    let entries = changed.iter().map(|(file, target)| Entry {
        path: target.strip_prefix(&folder).unwrap_or(target).into(),
        old: xxh3_64(file.old),
        new: xxh3_64(&file.new),
    });
    let list = serde_json::to_string(&entries.collect::<Vec<_>>()).map_err(|error| closed(error.into()))?;
    writeln!(journal.file, "{list}").and_then(|()| journal.file.sync_all()).map_err(closed)?;
    sync(&folder);
    let mut drafts = Vec::new();
    for (file, target) in &changed {
        pause();
        let draft = drafts.push_mut(Draft::of(target).map_err(|error| stuck(file.name, error))?);
        refuse_read_only(target).map_err(|error| stuck(file.name, error))?;
        for (path, bytes) in [(&draft.new, &file.new[..]), (&draft.old, file.old)] {
            pause();
            draft.write(path, bytes).map_err(|error| stuck(file.name, error))?;
        }
    }
    // This comes last, to leave an editor that knows nothing of the lock the least time.
    if let Some(file) = files.iter().find(|file| contents(&folder.join(file.name)).as_deref() != Some(file.old)) {
        return Err(format!("`{}` has changed since it was read", file.name).into());
    }
    for (count, (file, target)) in changed.iter().enumerate() {
        pause();
        let Err(error) = drafts[count].replace() else { continue };
        let touched = count + usize::from(contents(target).as_deref() != Some(file.old));
        let is_partial = drafts[..touched].iter().any(|draft| draft.put(&draft.old).is_err());
        keep(is_partial, &mut journal, &mut drafts);
        return Err(Unwritten { why: stuck(file.name, error), is_partial });
    }
    pause();
    _ = journal.file.write_all(DONE.as_bytes());
    for draft in drafts {
        pause();
        drop(draft);
    }
    pause();
    Ok(())
}

/// A journal may come with a stranger's pack, so it can name nothing but rules and sheets inside the folder.
fn target(folder: &Path, path: &Path) -> io::Result<PathBuf> {
    let target = real(&folder.join(path))?;
    let is_text =
        |own: &std::ffi::OsStr| ["tilt", "csv", "tsv", "txt", "json"].iter().any(|it| own.eq_ignore_ascii_case(it));
    match target.starts_with(folder) && target.extension().is_some_and(is_text) {
        true => Ok(target),
        false => Err(io::Error::other("it leads to something other than the pack's rules and sheets")),
    }
}

fn refuse_read_only(path: &Path) -> io::Result<()> {
    match path.metadata()?.permissions().readonly() {
        true => Err(io::Error::other("it is read-only")),
        false => File::options().write(true).open(path).map(drop),
    }
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    read_file(path, limits::FILE as u64).ok()
}

fn keep(is_kept: bool, journal: &mut Lock, drafts: &mut [Draft]) {
    drafts.iter_mut().map(|draft| &mut draft.lock).chain([journal]).for_each(|lock| lock.is_kept = is_kept);
}

fn fresh_journal(folder: &Path) -> io::Result<Lock> {
    for _ in 0..100 {
        match Lock::take(&folder.join(JOURNAL))? {
            journal if journal.is_left_over => recover(folder, journal)?,
            journal => return Ok(journal),
        }
    }
    Err(io::Error::other(format!("its `{JOURNAL}` cannot be taken away")))
}

/// Waits for any write to the pack in this folder, and finishes or undoes one that was cut short.
pub fn settle(folder: &Path) -> io::Result<()> {
    Lock::left_over(&folder.join(JOURNAL))?.map_or(Ok(()), |journal| recover(&folder.canonicalize()?, journal))
}

/// How far one file has got.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// It is as it was, and its draft is ready.
    Waiting,
    /// Its draft was being copied over it.
    Torn,
    Replaced,
    ReplacedAndEdited,
    /// It has no draft, or has been edited since that was made.
    Apart,
}

fn stage(entry: &Entry, draft: &Draft) -> Stage {
    let whole = |path: &Path, hash: u64| contents(path).filter(|bytes| xxh3_64(bytes) == hash);
    let Some(now) = contents(&draft.target) else { return Stage::Apart };
    let is_mix = |old: &[u8], new: &[u8]| {
        now.len() >= old.len()
            && now.iter().enumerate().all(|(at, byte)| [old.get(at), new.get(at)].contains(&Some(byte)))
    };
    match (whole(&draft.old, entry.old), whole(&draft.new, entry.new)) {
        _ if xxh3_64(&now) == entry.new => Stage::Replaced,
        (Some(old), Some(_)) if now == old => Stage::Waiting,
        (Some(old), Some(new)) if is_mix(&old, &new) => Stage::Torn,
        (Some(old), None) if now != old && !draft.new.exists() => Stage::ReplacedAndEdited,
        _ => Stage::Apart,
    }
}

fn recover(folder: &Path, mut journal: Lock) -> io::Result<()> {
    journal.is_kept = true;
    let mut text = Vec::new();
    (&journal.file).take(limits::FILE as u64).read_to_end(&mut text)?;
    // With no whole list, the writer had touched nothing.
    let list = text.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let listed: Vec<Entry> = serde_json::from_slice(list).unwrap_or_default();
    let (mut entries, mut drafts) = (Vec::new(), Vec::<Draft>::new());
    for entry in listed {
        let Ok(target) = target(folder, &entry.path) else { continue };
        if drafts.iter().all(|draft| draft.target != target) {
            drafts.push_mut(Draft::of(&target)?).lock.is_kept = true;
            entries.push(entry);
        }
    }
    let stages: Vec<Stage> = entries.iter().zip(&drafts).map(|(entry, draft)| stage(entry, draft)).collect();
    let is_begun = stages.iter().any(|stage| !matches!(stage, Stage::Waiting | Stage::Apart));
    let (is_open, can_finish) = (is_begun && !text.ends_with(DONE.as_bytes()), !stages.contains(&Stage::Apart));
    let is_split = is_open && !can_finish && stages.contains(&Stage::ReplacedAndEdited);
    for (draft, stage) in drafts.iter().zip(&stages).filter(|_| is_open) {
        match stage {
            Stage::Waiting | Stage::Torn if can_finish => draft.replace()?,
            Stage::Replaced | Stage::Torn if !can_finish && draft.old.exists() => draft.put(&draft.old)?,
            _ => {}
        }
    }
    _ = journal.file.write_all(DONE.as_bytes());
    keep(false, &mut journal, &mut drafts);
    match entries.iter().zip(&stages).find(|(_, stage)| is_split && **stage == Stage::ReplacedAndEdited) {
        Some((entry, _)) => Err(io::Error::other(format!(
            "`{}` has its new numbers and another file has not, and both have been edited since; look them over, and run this again",
            entry.path.display()
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests;
