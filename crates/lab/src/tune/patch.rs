//! Writes new numbers into a pack's files: all of them or none, and nothing else.

use std::path::{Path, PathBuf};

use tiltyard::Pack;
use tiltyard::tools::files::{Replacement, Unwritten};
use tiltyard::tools::{self, PackTools};
use tiltyard_lang::{Dial, Term, edited};

use super::{Change, Tuned};
use crate::{DialValue, Error, Result};

/// Why some changes are only listed.
pub const BY_HAND: &str = "Tiltyard rewrites no workbook, and adds no key to a JSON file";

/// The pack's folder, if these dials can be written back there. It is asked before the search, so that none is wasted.
pub fn folder<'d>(path: &Path, pack: &Pack, dials: impl Iterator<Item = &'d Dial>) -> Result<PathBuf> {
    let Some(folder) = tools::files::folder(path) else {
        let advice = format!("make a copy first: `tiltyard new my-game --from {}`", path.display());
        return Err(Error::plain("a built-in pack cannot be changed", advice));
    };
    if !pack.settings().is_empty() {
        let advice = "the answer would hold only with those settings; put them in the files first";
        let [write, setting] = [Term::Write, Term::Setting].map(|term| pack.program().vocabulary().name(term));
        return Err(Error::plain(format!("{write} cannot be used with {setting}"), advice));
    }
    pack.program().edits(&dials.map(|dial| (dial, dial.value.clone())).collect::<Vec<_>>())?;
    Ok(folder)
}

/// Writes what these settings change into the files that the pack at `path` was read from.
pub fn write_settings(path: &Path, pack: &Pack, settings: &[String]) -> Result<Vec<String>> {
    let (tried, changes) = changes_of(pack, settings)?;
    write(&folder(path, pack, changes.iter().map(|change| &change.dial))?, pack, &tried, &changes)
}

/// The same for files that are kept elsewhere than on a disk.
pub fn files_with_settings<'p>(pack: &'p Pack, settings: &[String]) -> Result<Vec<Replacement<'p>>> {
    let (tried, changes) = changes_of(pack, settings)?;
    rewritten(pack, &tried, &changes)
}

/// With the pack that they make. It is an error if any must be made by hand.
fn changes_of(pack: &Pack, settings: &[String]) -> Result<(Pack, Vec<Change>)> {
    let (tried, mut changes) = (pack.with_settings(settings)?, Vec::<Change>::new());
    for (name, _) in settings.iter().filter_map(|setting| tiltyard_lang::split_setting(setting)) {
        let [old, new] = [pack, &tried].map(|pack| pack.program().dials(Term::Setting, name));
        for (dial, new) in old?.into_iter().zip(new?).filter(|(old, new)| old.value != new.value) {
            changes.retain(|earlier| !earlier.dial.overlaps(&dial));
            let (from, to) = (DialValue::plain(dial.value.clone()), DialValue::plain(new.value));
            changes.push(Change { name: dial.name.clone(), from, to, place: None, dial });
        }
    }
    if find_by_hand(pack, &mut changes)? {
        let places =
            changes.iter().map(|it| format!("{}: {} = {}", it.place.as_deref().unwrap_or_default(), it.name, it.to));
        let advice = format!("change these yourself:\n{}", places.collect::<Vec<_>>().join("\n"));
        return Err(Error::plain(format!("nothing was written, because {BY_HAND}"), advice));
    }
    Ok((tried, changes))
}

impl Tuned {
    /// Writes an answer into the files that the pack at `path` was read from. If any of it must be made by hand, nothing
    /// is written, and each change gets its place instead.
    pub fn write(&mut self, path: &Path, pack: &Pack) -> Result<()> {
        let folder = folder(path, pack, self.changes.iter().map(|change| &change.dial))?;
        if self.solved && !find_by_hand(pack, &mut self.changes)? {
            let tuned = pack.with_dials(&values(&self.changes))?;
            self.written = write(&folder, pack, &tuned, &self.changes)?;
        }
        Ok(())
    }
}

fn values(changes: &[Change]) -> Vec<(&Dial, tiltyard_lang::Value)> {
    changes.iter().map(|change| (&change.dial, change.to.value.clone())).collect()
}

/// Says whether they must be made by hand, and if so notes where. Rewriting a workbook would leave its formulas' saved
/// values stale.
fn find_by_hand(pack: &Pack, changes: &mut [Change]) -> Result<bool> {
    let edits = pack.program().edits(&values(changes))?;
    let is_by_hand = edits.iter().any(|edit| edit.is_by_hand);
    for edit in edits.iter().filter(|_| is_by_hand) {
        changes[edit.change].place = Some(pack.program().place_of(edit));
    }
    Ok(is_by_hand)
}

fn failure(title: String, changes: &[Change]) -> Error {
    let settings: Vec<String> = changes.iter().map(|change| format!("{} = {}", change.name, change.to)).collect();
    Error::plain(title, format!("the new values are {}", settings.join(", ")))
}

/// All of its files, with the changes made in them.
fn rewritten<'p>(pack: &'p Pack, tuned: &Pack, changes: &[Change]) -> Result<Vec<Replacement<'p>>> {
    let edits = pack.program().edits(&values(changes))?;
    let refuse = |why: String| failure(format!("nothing was written, because {why}"), changes);
    let files = pack.files().map(|(name, old)| {
        let unfit = || refuse(format!("`{name}` cannot hold them as it is encoded; save it as UTF-8"));
        Ok(Replacement { name, old, new: edited(name, old, &edits).ok_or_else(unfit)? })
    });
    let files = files.collect::<Result<Vec<_>>>()?;
    let numbers = |pack: &Pack| pack.program().all_dials().into_iter().map(|dial| dial.value).collect::<Vec<_>>();
    let reread = Pack::from_files(files.iter().map(|file| (file.name, file.new.clone())));
    let reread = reread.map_err(|error| refuse(format!("the files could not be read again: {}", error.title())))?;
    if numbers(&reread) != numbers(tuned) {
        return Err(refuse("the files would not give just these numbers, as when two tables share a sheet".into()));
    }
    Ok(files)
}

/// Gives the names of the files that changed.
fn write(folder: &Path, pack: &Pack, tuned: &Pack, changes: &[Change]) -> Result<Vec<String>> {
    let files = rewritten(pack, tuned, changes)?;
    tools::files::replace_together(folder, &files).map_err(|Unwritten { why, is_partial }| match is_partial {
        true => failure(
            format!("only some files were written, because {why}; the next run will finish or undo that"),
            changes,
        ),
        false => failure(format!("nothing was written, because {why}"), changes),
    })?;
    Ok(files.iter().filter(|file| file.old != file.new).map(|file| file.name.into()).collect())
}
