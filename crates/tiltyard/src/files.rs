//! Reads a pack's files from the disk, and never one outside the pack's folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use tiltyard_lang::{limits, suggest};

use crate::Error;
use crate::write::{folder_of, settle};

/// Where a pack is on the disk.
pub struct Folder {
    /// Its folder.
    pub path: PathBuf,
    /// The names of the `.tilt` files that make the pack, in order.
    pub rules: Vec<String>,
}

/// Whether a file of this name is a part of its folder's pack.
pub fn is_rules(name: &str) -> bool {
    // Editors and archivers leave hidden twins, such as `._duel.tilt`.
    name.ends_with(".tilt") && !name.starts_with('.') && !name.contains('/')
}

impl Folder {
    /// The pack at `path`: a folder of `.tilt` files, or one such file.
    pub fn find(path: &Path) -> Result<Folder, Error> {
        let shown = path.display();
        let advice = "a pack is a .tilt file, or a folder of them";
        if path.is_dir() {
            let mut rules = names_in(path)
                .map_err(|error| Error::plain(format!("cannot read the folder `{shown}`"), reason(&error)))?;
            rules.retain(|name| is_rules(name));
            return match rules.is_empty() {
                true => Err(Error::plain(format!("the folder `{shown}` has no .tilt files"), advice)),
                false => Ok(Folder { path: path.into(), rules }),
            };
        }
        let folder = folder_of(path);
        let name = path.file_name().map(|name| name.to_string_lossy()).unwrap_or_default();
        if !path.exists() {
            let (near, built_in) =
                (names_in(folder).unwrap_or_default(), || tiltyard_packs::PACKS.iter().map(|pack| pack.name));
            let packs = near
                .iter()
                .map(String::as_str)
                .filter(|name| is_rules(name) || folder.join(name).is_dir())
                .chain(built_in());
            let meant =
                suggest::nearest(&name, packs.clone()).or_else(|| suggest::nearest(&format!("{name}.tilt"), packs));
            let advice = meant.map_or_else(
                || format!("{advice}, or one that is built in: {}", suggest::listed(built_in())),
                |meant| format!("did you mean `{meant}`?"),
            );
            return Err(Error::plain(format!("there is no pack `{shown}`"), advice));
        }
        match is_rules(&name) {
            true => Ok(Folder { path: folder.into(), rules: vec![name.into()] }),
            false => Err(Error::plain(format!("`{shown}` is not a pack"), advice)),
        }
    }

    /// Waits for any write to the pack, and finishes or undoes one that was cut short.
    pub fn settle(&self) -> Result<(), Error> {
        let title = || format!("a write to the pack in `{}` has not been finished", self.path.display());
        settle(&self.path).map_err(|error| Error::plain(title(), error.to_string()).of_kind(crate::ErrorKind::Pack))
    }

    /// A file's bytes, or why they cannot be had.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let outside = "a pack may read only files inside its own folder";
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(outside.into());
        }
        let path = self.path.join(name).canonicalize().map_err(|error| {
            let near = names_in(&self.path).unwrap_or_default();
            suggest::nearest(name, near.iter().map(String::as_str).filter(|other| *other != name))
                .map_or_else(|| reason(&error), |meant| format!("did you mean `{meant}`?"))
        })?;
        if !self.path.canonicalize().is_ok_and(|folder| path.starts_with(folder)) {
            return Err(format!("{outside}, and this is a link to one outside"));
        }
        read_file(&path, limits::FILE as u64)
    }
}

pub fn read_file(path: &Path, largest: u64) -> Result<Vec<u8>, String> {
    // Opening a pipe or a device could wait for ever.
    let (file, too_large) = (fs::metadata(path).map_err(|error| reason(&error))?, || {
        format!("it is too large: the limit is {} MB", largest >> 20)
    });
    if !file.is_file() {
        return Err("this is not an ordinary file".into());
    } else if file.len() > largest {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(largest + 1).read_to_end(&mut bytes))
        .map_err(|error| reason(&error))?;
    if bytes.len() as u64 > largest { Err(too_large()) } else { Ok(bytes) }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

fn reason(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    }
}
