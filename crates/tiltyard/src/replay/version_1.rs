//! Migrates a replay of version 1, which held its pack's files as they were on the disk.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use tiltyard_lang::stored::Origin;

use super::{Replay, Stored, VERSION};
use crate::Error;
use crate::stored::StoredPack;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum File {
    Text(String),
    /// A workbook, or text that is not UTF-8.
    Bytes {
        base64: String,
    },
}

pub fn migrated(old: Stored<BTreeMap<String, File>>) -> Result<Replay, Error> {
    let files = old.pack.into_iter().map(|(name, file)| match file {
        File::Text(text) => Ok((name, text.into())),
        File::Bytes { base64 } => match STANDARD.decode(base64) {
            Ok(bytes) => Ok((name, bytes)),
            Err(_) => Err(Error::plain("this replay is damaged", format!("its `{name}` is not base64"))),
        },
    });
    let files = files.collect::<Result<Vec<_>, _>>()?;
    let stored = Stored {
        format: old.format,
        version: VERSION,
        battle: old.battle,
        arguments: old.arguments,
        settings: old.settings,
        dice: old.dice,
        choices: Vec::new(),
        max_steps: old.max_steps,
        outcome: old.outcome,
        tracks: old.tracks,
        events: old.events,
        events_left_out: old.events_left_out,
        pack: StoredPack::migrated(&files)?,
    };
    let reread = StoredPack::read(Origin::Author, &files).ok().filter(|now| !now.is_like(&stored.pack));
    Ok(Replay { stored, reread })
}
