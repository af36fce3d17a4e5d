//! A pack inside a replay, a save or a pickle, and the migration of one from version 1 of those.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tiltyard_lang::as_first_decoded;
use tiltyard_lang::stored::{Contents, Origin, Sheets, as_first_released};

use crate::{Error, Pack};

/// A pack's rules, and its sheets' values as they were read. Its settings are kept beside it. `docs/saves.md` has the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPack {
    rules: BTreeMap<String, String>,
    sheets: Sheets,
    /// Whether Tiltyard 0.1.0 first stored it, so that its rules and its battles may rest on that release's faults.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    from_version_1: bool,
}

impl StoredPack {
    /// As it is before its settings.
    pub fn of(pack: &Pack) -> Result<StoredPack, Error> {
        let Contents { rules, sheets } = pack.program.contents()?;
        Ok(StoredPack { rules, sheets, from_version_1: pack.program.origin() == Origin::FirstRelease })
    }

    /// From the files that version 1 held, with the rows that they gave then.
    pub fn migrated(files: &[(String, Vec<u8>)]) -> Result<StoredPack, Error> {
        as_first_released(|| StoredPack::read(Origin::FirstRelease, files))
    }

    pub(crate) fn read(origin: Origin, files: &[(String, Vec<u8>)]) -> Result<StoredPack, Error> {
        let files = files.iter().map(|(name, bytes)| (name, as_first_decoded(name, bytes.clone())));
        StoredPack::of(&Pack::in_memory(origin, files)?)
    }

    /// The pack, with these settings.
    pub fn open(&self, settings: &[String]) -> Result<Pack, Error> {
        let open = || self.checked(settings);
        open().or_else(|error| if self.from_version_1 { as_first_released(open) } else { Err(error) })
    }

    /// If it is from version 1: what `work` makes of it with that release's faults, on which a stored battle may hang.
    pub fn as_first_played<T>(&self, settings: &[String], work: impl FnOnce(&Pack) -> T) -> Option<T> {
        self.from_version_1.then(|| as_first_released(|| Some(work(&self.checked(settings).ok()?))))?
    }

    /// Whether the two have the same rules and values, wherever they came from.
    pub fn is_like(&self, other: &StoredPack) -> bool {
        (&self.rules, &self.sheets) == (&other.rules, &other.sheets)
    }

    fn checked(&self, settings: &[String]) -> Result<Pack, Error> {
        let origin = if self.from_version_1 { Origin::FirstRelease } else { Origin::Author };
        let contents = Contents { rules: self.rules.clone(), sheets: self.sheets.clone() };
        Pack::of_contents(origin, &contents)?.with_settings(settings)
    }
}
