//! Reads `.xlsx` and `.ods` files, and writes each of their sheets out as comma-separated text.
//!
//! The XML is read here, and not by a spreadsheet crate, because those give a formula with no saved value and a merged
//! cell as blank, lose the `%` of a cell's format, and lay out a whole grid in memory however sparse it is.

mod grid;
mod ods;
mod percents;
mod xlsx;
mod xml;

use std::io::Cursor;

use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::limits;
use crate::stored::Origin;

pub struct Tab {
    pub name: String,
    pub text: String,
}

/// What a pack's workbooks may still come to.
pub struct Room {
    unpacked: u64,
    text: usize,
    cells: usize,
}

impl Default for Room {
    fn default() -> Room {
        Room { unpacked: limits::UNPACKED, text: limits::PACK, cells: limits::CELLS }
    }
}

/// What to do about a workbook that cannot be read.
type Result<T> = std::result::Result<T, String>;

fn damaged(why: impl std::fmt::Display) -> String {
    let why: String = why.to_string().chars().take(100).collect();
    format!("it is damaged, or is not a workbook ({why}); open it in a spreadsheet program, and save it again")
}

const LOCKED: &str = "it has a password; open it in a spreadsheet program, and save it without one";

struct Package<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    /// The place of each file in the archive, by its [`part_name`].
    parts: FxHashMap<String, usize>,
    unpacked_left: u64,
}

/// One spelling for all those of a file's name: a workbook's are in any case, and some programs write backslashes.
fn part_name(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/").to_lowercase()
}

impl Package<'_> {
    fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&part_name(name))
    }
}

/// The sheets that are not empty.
pub fn tabs(bytes: &[u8], origin: Origin, room: &mut Room) -> Result<Vec<Tab>> {
    // Excel's old format is also the wrapping of a workbook that has a password.
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let name: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let is_locked = bytes.windows(name.len()).any(|window| window == name);
        return Err(if is_locked { LOCKED } else { "it is in Excel's old format; save it as an .xlsx file" }.into());
    }
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let parts = (0..archive.len()).filter_map(|at| Some((part_name(&archive.name_for_index(at)?.ok()?), at))).collect();
    let mut package = Package { archive, parts, unpacked_left: room.unpacked };
    let tabs = if ods::is_one(&package) {
        ods::tabs(&mut package, origin, room)
    } else {
        xlsx::tabs(&mut package, origin, room)
    };
    room.unpacked = package.unpacked_left;
    Ok(tabs?.into_iter().filter(|tab| !tab.text.is_empty()).collect())
}
