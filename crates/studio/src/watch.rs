//! Follows a pack's files. An open page asks twice a second, and they are read again only if they look different.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::FxBuildHasher;
use tiltyard::tools::{self, PackTools};
use tiltyard::{Error, Pack};

use crate::vocabulary::LABELS;

/// Some file systems keep times no finer than this, so a file that is younger may change again unseen.
const SETTLING: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Files {
    /// As they last were without a mistake.
    pub pack: Pack,
    pub mistake: Option<Error>,
    /// Changes whenever either of those does.
    pub version: String,
    pub is_built_in: bool,
}

impl Files {
    /// If not, the pack is an empty stand-in.
    pub fn were_ever_good(&self) -> bool {
        self.pack.files().next().is_some()
    }
}

pub struct Watched {
    path: PathBuf,
    folder: Option<PathBuf>,
    files: Files,
    stamps: Vec<Option<(u64, SystemTime)>>,
    hasher: RandomState,
}

pub fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

fn is_young((_, time): &(u64, SystemTime)) -> bool {
    time.elapsed().is_ok_and(|age| age < SETTLING)
}

/// Changes when a file does, and once more when it has settled.
pub fn version_of(path: &Path) -> String {
    stamp(path).map_or(String::new(), |stamp| format!("{:x}", FxBuildHasher.hash_one((stamp, is_young(&stamp)))))
}

impl Watched {
    pub fn new(path: &Path) -> Result<Watched, Error> {
        let folder = tools::files::folder(path);
        let pack =
            if folder.is_some() { Pack::from_files(Vec::<(String, Vec<u8>)>::new())? } else { Pack::load(path)? };
        let files =
            Files { pack: pack.worded(LABELS), mistake: None, version: String::new(), is_built_in: folder.is_none() };
        Ok(Watched { path: path.into(), folder, files, stamps: Vec::new(), hasher: RandomState::new() })
    }

    pub fn files(&mut self) -> Files {
        let Some(folder) = &self.folder else { return self.files.clone() };
        // The folder's own time changes when a file comes or goes.
        let paths = self.files.pack.files().map(|(name, _)| folder.join(name)).chain([folder.clone()]);
        let stamps: Vec<_> = paths.map(|path| stamp(&path)).collect();
        if stamps != self.stamps || self.files.mistake.is_some() || stamps.iter().flatten().any(is_young) {
            self.stamps = stamps;
            self.read();
        }
        self.files.clone()
    }

    fn read(&mut self) {
        match tools::files::load_from_disk(&self.path) {
            Ok(pack) => (self.files.pack, self.files.mistake) = (pack.worded(LABELS), None),
            Err(error) => self.files.mistake = Some(error),
        }
        let Files { pack, mistake, .. } = &self.files;
        let contents = (pack.files().collect::<Vec<_>>(), mistake.as_ref().map(Error::to_string));
        self.files.version = format!("{:016x}", self.hasher.hash_one(contents));
    }
}
