//! A lock between programs, which is a file that is there only while it is held or after its holder was killed.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

const BETWEEN_TRIES: Duration = Duration::from_millis(5);
/// A minute's worth.
const TRIES: usize = 12_000;

pub struct Lock {
    pub file: File,
    path: PathBuf,
    /// Whether the file was there already, and may say what its last holder was doing.
    pub is_left_over: bool,
    /// Whether the file is to stay for the next holder.
    pub is_kept: bool,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Lock> {
        Lock::wait(path, true)?.ok_or_else(|| ErrorKind::NotFound.into())
    }

    /// Waits for any holder, and takes the lock only if one left its file behind.
    pub fn left_over(path: &Path) -> io::Result<Option<Lock>> {
        Lock::wait(path, false)
    }

    fn wait(path: &Path, may_make: bool) -> io::Result<Option<Lock>> {
        for _ in 0..TRIES {
            let (opened, is_left_over) = match path.symlink_metadata() {
                // It may be another user's, which is no bar to locking it.
                Ok(found) if found.is_file() => {
                    (File::options().read(true).append(true).open(path).or_else(|_| File::open(path)), true)
                }
                Ok(_) => return Err(io::Error::other(format!("`{}` is in the way", path.display()))),
                Err(_) if may_make => (File::create_new(path), false),
                Err(_) => return Ok(None),
            };
            match opened {
                Ok(file) if is_held(&file, path)? => {
                    return Ok(Some(Lock { file, path: path.into(), is_left_over, is_kept: false }));
                }
                Ok(_) => std::thread::sleep(BETWEEN_TRIES),
                // Another program has made the file, or taken it away, in the meantime.
                Err(error)
                    if error.kind() == if is_left_over { ErrorKind::NotFound } else { ErrorKind::AlreadyExists } => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other("another Tiltyard has been writing there for a minute; end it, and try again"))
    }
}

fn is_held(file: &File, path: &Path) -> io::Result<bool> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(false),
        // Some shared drives have no locks, and must still be written to.
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => return Err(error),
        _ => {}
    }
    // The last holder took its file away before it let go, and a lock on that one keeps nobody out.
    Ok(Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?))
}

impl Drop for Lock {
    fn drop(&mut self) {
        if !self.is_kept {
            _ = fs::remove_file(&self.path);
        }
    }
}
