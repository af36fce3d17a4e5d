//! Writes new numbers into a pack's files: all of them or none, and nothing else.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use tiltyard::{Pack, internal};
use tiltyard_lang::{Dial, edited};

use super::{Change, Tuned};
use crate::{Error, Result, Setting};

/// The pack's folder, if these dials can be written back there. It is asked before the search, so that none is wasted.
pub fn folder<'d>(path: &Path, pack: &Pack, dials: impl Iterator<Item = &'d Dial>) -> Result<PathBuf> {
    let Some(folder) = internal::folder(path) else {
        let advice = format!("make a copy first: `tiltyard new my-game --from {}`", path.display());
        return Err(Error::plain("a built-in pack cannot be changed", advice));
    };
    if !pack.settings().is_empty() {
        let advice = "the answer would hold only with those settings; put them in the files first";
        return Err(Error::plain("--write cannot be used with --set", advice));
    }
    internal::program(pack).edits(&dials.map(|dial| (dial, dial.value.clone())).collect::<Vec<_>>())?;
    Ok(folder)
}

/// Writes what these settings change into the files that the pack at `path` was read from.
pub fn write_settings(path: &Path, pack: &Pack, settings: &[String]) -> Result<Vec<String>> {
    let (tried, mut changes) = (pack.with_settings(settings)?, Vec::<Change>::new());
    for (name, _) in settings.iter().filter_map(|setting| setting.split_once('=')) {
        let [old, new] = [pack, &tried].map(|pack| internal::program(pack).dials("--set", name));
        for (dial, new) in old?.into_iter().zip(new?).filter(|(old, new)| old.value != new.value) {
            changes.retain(|earlier| !earlier.dial.overlaps(&dial));
            let (from, to) = (Setting::plain(dial.value.clone()), Setting::plain(new.value));
            changes.push(Change { name: dial.name.clone(), from, to, place: None, dial });
        }
    }
    let folder = folder(path, pack, changes.iter().map(|change| &change.dial))?;
    if find_by_hand(pack, &mut changes)? {
        let places = changes.iter().map(|it| format!("{}: {}", it.place.as_deref().unwrap_or_default(), it.to));
        let advice = format!("change these yourself:\n{}", places.collect::<Vec<_>>().join("\n"));
        return Err(Error::plain("nothing was written, because Tiltyard leaves a workbook as it is", advice));
    }
    write(&folder, pack, &tried, &changes)
}

impl Tuned {
    /// Writes an answer into the files that the pack at `path` was read from. If any of it goes into a workbook, nothing
    /// is written, and each change gets its place instead.
    pub fn write(&mut self, path: &Path, pack: &Pack) -> Result<()> {
        let folder = folder(path, pack, self.changes.iter().map(|change| &change.dial))?;
        if self.solved && !find_by_hand(pack, &mut self.changes)? {
            let tuned = internal::with_values(pack, &values(&self.changes))?;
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
    let edits = internal::program(pack).edits(&values(changes))?;
    let is_by_hand = edits.iter().any(|edit| edit.is_in_workbook);
    for edit in edits.iter().filter(|_| is_by_hand) {
        changes[edit.change].place = Some(internal::program(pack).place_of(edit));
    }
    Ok(is_by_hand)
}

/// Gives the names of the files that changed.
fn write(folder: &Path, pack: &Pack, tuned: &Pack, changes: &[Change]) -> Result<Vec<String>> {
    let edits = internal::program(pack).edits(&values(changes))?;
    let settings: Vec<String> = changes.iter().map(|change| format!("{} = {}", change.name, change.to)).collect();
    let refuse = |why: String| {
        Error::plain(
            format!("nothing was written, because {why}"),
            format!("the new values are {}", settings.join(", ")),
        )
    };
    let files = pack.files().map(|(name, old)| {
        let new =
            edited(name, old, &edits).ok_or_else(|| refuse(format!("`{name}` cannot hold them as it is encoded")))?;
        Ok((name, old, new))
    });
    let mut files = files.collect::<Result<Vec<_>>>()?;
    let numbers =
        |pack: &Pack| internal::program(pack).all_dials().into_iter().map(|dial| dial.value).collect::<Vec<_>>();
    let reread = Pack::from_files(files.iter().map(|(name, _, new)| (*name, new.clone())));
    let reread = reread.map_err(|error| {
        let why = error.to_string();
        refuse(format!(
            "the files could not be read again: {}",
            why.lines().next().unwrap_or_default().trim_start_matches("error: ")
        ))
    })?;
    if numbers(&reread) != numbers(tuned) {
        return Err(refuse("the files would not give just these numbers, as when two tables share a sheet".into()));
    }
    if let Some((name, ..)) =
        files.iter().find(|(name, old, _)| fs::read(folder.join(name)).ok().as_deref() != Some(*old))
    {
        return Err(refuse(format!("`{name}` has changed since it was read")));
    }

    let real = |name: &str| folder.join(name).canonicalize().ok();
    for (name, ..) in files.iter().filter(|(_, old, new)| *old != &new[..]) {
        if let Some((other, ..)) = files.iter().find(|(other, ..)| other != name && real(other) == real(name)) {
            return Err(refuse(format!("`{name}` and `{other}` are one file, which two tables share")));
        }
    }
    files.retain(|(_, old, new)| *old != &new[..]);
    let staged = files.iter().map(|(name, _, new)| {
        stage(&folder.join(name), new).map_err(|error| refuse(format!("`{name}` cannot be replaced: {error}")))
    });
    for (count, (file, path)) in staged.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
        let Err(error) = file.persist(path) else { continue };
        let why = format!("`{}` cannot be replaced: {}", files[count].0, error.error);
        let put_back = |(name, old, _): &(&str, &[u8], _)| {
            stage(&folder.join(name), old).is_ok_and(|(file, path)| file.persist(path).is_ok())
        };
        return Err(match files[..count].iter().filter(|file| !put_back(file)).count() {
            0 => refuse(why),
            _ => Error::plain(
                format!("only some files were written, because {why}"),
                format!("the new values are {}", settings.join(", ")),
            ),
        });
    }
    Ok(files.iter().map(|(name, ..)| name.to_string()).collect())
}

/// A file beside the real one, ready to take its place. A link stays a link.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    Ok((file, path))
}
