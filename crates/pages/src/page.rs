//! What a page of the lab is made of, and what it knows of a request.

use std::sync::{Arc, Mutex};

use maud::Markup;
use tiltyard::tools::PackTools;
use tiltyard::{Error, Pack};

use crate::address::Address;
use crate::job::Job;
use crate::locked;
use crate::problem::Result;
use crate::vocabulary::LABELS;

pub type Work = fn(&Visit, &Job) -> Result<()>;

pub struct Page {
    pub path: &'static str,
    pub name: &'static str,
    /// Writes into the address what the page would otherwise assume, so that it goes on showing the same thing.
    pub settle: fn(&mut Visit),
    /// Must be quick.
    pub draw: fn(&Visit) -> Result<Markup>,
    pub work: Work,
}

/// Where a pack's files are kept.
#[derive(Clone, PartialEq)]
pub enum Home {
    Disk,
    /// With its name.
    BuiltIn(String),
    /// In an editor beside the page.
    Editor,
}

#[derive(Clone)]
pub struct Files {
    /// As they last were without a mistake.
    pub pack: Pack,
    pub mistake: Option<Error>,
    /// Changes whenever either of those does.
    pub version: String,
    pub home: Home,
    tried: Arc<Mutex<Option<Tried>>>,
}

/// The files' version and the trial changes, and the pack that they make.
type Tried = ((String, Vec<String>), std::result::Result<Pack, Error>);

pub struct Visit {
    pub address: Address,
    pub files: Files,
}

impl Files {
    /// Before any have been read.
    pub fn none(home: Home) -> Files {
        let pack = Pack::from_files::<&str, &str>([]).expect("no files have no mistake").worded(LABELS);
        Files { pack, mistake: None, version: String::new(), home, tried: Arc::default() }
    }

    /// The caller gives them their new version.
    pub fn take(&mut self, read: std::result::Result<Pack, Error>) {
        match read {
            Ok(pack) => (self.pack, self.mistake) = (pack.worded(LABELS), None),
            Err(error) => self.mistake = Some(error),
        }
    }

    /// If not, the pack is an empty stand-in.
    pub fn were_ever_good(&self) -> bool {
        self.pack.files().next().is_some()
    }
}

impl Visit {
    /// The pack with the trial changes. The last is kept, since it remembers a battle's solution from move to move.
    pub fn with_trials(&self) -> std::result::Result<Pack, Error> {
        let key = (self.files.version.clone(), self.address.all("set"));
        let known = locked(&self.files.tried).clone().filter(|(own, _)| *own == key);
        let tried = known.map_or_else(|| self.files.pack.with_settings(&key.1), |(_, tried)| tried);
        *locked(&self.files.tried) = Some((key, tried.clone()));
        tried
    }
}
