//! Brings a save of version 1, which held its pack's files as they were on the disk, up to version 2.
//!
//! Looking at a save never writes to it. So its pack is migrated in memory when it is opened, and the file along with the
//! first action.

use rusqlite::Connection;
use tiltyard::tools::stored::StoredPack;

use crate::{Error, Result};

const CHANGES: &str = "
    DROP TABLE files;
    CREATE TABLE pack (contents TEXT NOT NULL) STRICT;
    ALTER TABLE battles ADD COLUMN choices TEXT NOT NULL DEFAULT '[]';
    PRAGMA user_version = 2;
";

pub fn is_of_version_1(save: &Connection) -> Result<bool> {
    Ok(save.query_row("PRAGMA user_version", (), |row| row.get::<_, u32>(0))? == 1)
}

pub fn pack_of_version_1(save: &Connection) -> Result<Option<StoredPack>> {
    if !is_of_version_1(save)? {
        return Ok(None);
    }
    let files: rusqlite::Result<Vec<(String, Vec<u8>)>> =
        save.prepare("SELECT name, contents FROM files")?.query_map((), |row| row.try_into())?.collect();
    StoredPack::migrated(&files?).map(Some).map_err(|_| Error::damaged("its rules cannot be read"))
}

/// Inside a transaction that holds the write lock. Another program may have got there first.
pub fn migrate(save: &Connection, pack: &StoredPack, later_tables: &str) -> Result<()> {
    if is_of_version_1(save)? {
        save.execute_batch(CHANGES)?;
        save.execute_batch(later_tables)?;
        save.execute("INSERT INTO pack VALUES (?)", [serde_json::json!(pack).to_string()])?;
    }
    Ok(())
}
