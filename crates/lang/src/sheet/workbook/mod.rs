//! Reads `.xlsx` and `.ods` files, and writes each of their sheets out as comma-separated text.
//!
//! The XML is read here, and not by a spreadsheet crate, because those give a formula with no saved value and a merged
//! cell as blank, lose the `%` of a cell's format, and lay out a whole grid in memory however sparse it is.

mod grid;
mod ods;
mod xlsx;
mod xml;

use std::io::Cursor;

use zip::ZipArchive;

use crate::limits;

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

struct Package<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    unpacked_left: u64,
}

/// The sheets that are not empty.
pub fn tabs(bytes: &[u8], room: &mut Room) -> Result<Vec<Tab>> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("it has a password, or is in Excel's old format; save it as a plain .xlsx file".into());
    }
    let mut package =
        Package { archive: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, unpacked_left: room.unpacked };
    let is_ods = package.archive.index_for_name(ods::CONTENT).is_some();
    let tabs = if is_ods { ods::tabs(&mut package, room) } else { xlsx::tabs(&mut package, room) };
    room.unpacked = package.unpacked_left;
    Ok(tabs?.into_iter().filter(|tab| !tab.text.is_empty()).collect())
}
