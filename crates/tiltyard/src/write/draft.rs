//! A file's next contents, made beside it and then put in its place.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::lock::Lock;

/// While it lasts, no other Tiltyard writes the same file. Dropping it takes away whatever was not put in place.
pub struct Draft {
    pub(super) target: PathBuf,
    pub(super) new: PathBuf,
    /// A copy to go back to, if one is made.
    pub(super) old: PathBuf,
    pub(super) lock: Lock,
}

/// The folder that a file is in, or would be.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a path leads, whether or not there is a file yet. Writing there leaves a link a link.
pub(super) fn real(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let missing = || io::Error::other(format!("there is no folder `{}`", folder_of(path).display()));
        let folder = folder_of(path).canonicalize().ok().filter(|folder| folder.is_dir()).ok_or_else(missing)?;
        Ok(folder.join(path.file_name().ok_or(error)?))
    })
}

impl Draft {
    /// Waits its turn to write the file at `path`.
    pub fn of(path: &Path) -> io::Result<Draft> {
        let target = real(path)?;
        // The file's own name may be too long to add to.
        let name = xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
        let [new, old, lock] =
            ["new", "old", "lock"].map(|it| target.with_file_name(format!(".tiltyard-{name:016x}.{it}")));
        Ok(Draft { lock: Lock::take(&lock)?, target, new, old })
    }

    /// Gives it its contents, and the path at which more can be done to them.
    pub fn fill(&self, bytes: &[u8]) -> io::Result<&Path> {
        self.write(&self.new, bytes).map(|()| &*self.new)
    }

    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        _ = fs::remove_file(path);
        let (mut options, model) = (File::options(), self.target.metadata());
        // Nobody may open it before it is as private as the file that it replaces.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if model.is_ok() { 0o600 } else { 0o666 });
        let mut file = options.write(true).create_new(true).open(path)?;
        file.write_all(bytes)?;
        if let Ok(model) = model {
            give_owner(&file, &model);
            file.set_permissions(model.permissions())?;
        }
        file.sync_all()
    }

    /// Puts it in the place of any file that is there, whose owner and mode it keeps.
    pub fn replace(&self) -> io::Result<()> {
        self.put(&self.new)
    }

    pub(super) fn put(&self, draft: &Path) -> io::Result<()> {
        let own = draft.metadata()?;
        let needs_copying = self.target.metadata().is_ok_and(|model| !can_stand_in(&own, &model));
        if let Some(mut file) = needs_copying.then(|| File::options().write(true).open(&self.target).ok()).flatten() {
            file.write_all(&fs::read(draft)?)?;
            file.set_len(own.len())?;
            file.sync_all()?;
            _ = fs::remove_file(draft);
        } else {
            fs::rename(draft, &self.target)?;
        }
        sync(folder_of(&self.target));
        Ok(())
    }

    /// Puts it in its place, unless something is there.
    pub fn create(&self) -> io::Result<()> {
        match fs::hard_link(&self.new, &self.target) {
            Ok(()) => _ = fs::remove_file(&self.new),
            Err(_) if self.target.symlink_metadata().is_ok() => return Err(ErrorKind::AlreadyExists.into()),
            // Some drives have no links.
            Err(_) => fs::rename(&self.new, &self.target)?,
        }
        sync(folder_of(&self.target));
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.lock.is_kept {
            _ = [&self.old, &self.new].map(fs::remove_file);
        }
    }
}

/// Makes a folder's changes outlast a power cut, where the system can.
pub(super) fn sync(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// As far as this user may.
#[cfg(unix)]
fn give_owner(file: &File, model: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, Some(model.uid()), Some(model.gid())).or_else(|_| fchown(file, None, Some(model.gid())));
}

/// If not, a rename would take the file from its owner, or part it from its other names.
#[cfg(unix)]
fn can_stand_in(own: &Metadata, model: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (own.uid(), own.gid()) == (model.uid(), model.gid()) && model.nlink() <= 1
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &Metadata) {}

#[cfg(not(unix))]
fn can_stand_in(_: &Metadata, _: &Metadata) -> bool {
    true
}
