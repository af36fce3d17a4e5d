//! Follows a pack's files. An open page asks twice a second, and they are read again only if they look different.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::FxBuildHasher;
use tiltyard::{Error, Pack, tools};
use tiltyard_pages::page::{Files, Home};

/// Some file systems keep times no finer than this, so a file that is younger may change again unseen.
const SETTLING: Duration = Duration::from_secs(3);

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
        let mut files =
            Files::none(if folder.is_some() { Home::Disk } else { Home::BuiltIn(path.display().to_string()) });
        if folder.is_none() {
            files.take(Ok(Pack::load(path)?));
        }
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
        self.files.take(tools::files::load_from_disk(&self.path));
        let Files { pack, mistake, .. } = &self.files;
        let contents = (pack.files().collect::<Vec<_>>(), mistake.as_ref().map(Error::to_string));
        self.files.version = format!("{:016x}", self.hasher.hash_one(contents));
    }
}
