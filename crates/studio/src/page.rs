//! What a page is made of, and what it knows of a request.

use std::sync::{Arc, OnceLock};

use maud::Markup;
use tiltyard::{Error, Pack};

use crate::address::Address;
use crate::job::Job;
use crate::problem::Result;
use crate::watch::Files;
use crate::{Studio, games, lab, locked, notices};

/// Does what a form asks, given its fields, and says where to go next.
pub type Action = fn(&Visit, &Address) -> Result<Address>;
pub type Work = fn(&Visit, &Job) -> Result<()>;

pub struct Page {
    pub path: &'static str,
    pub name: &'static str,
    /// Writes into the address what the page would otherwise assume, so that it goes on showing the same thing.
    pub settle: fn(&mut Visit),
    /// Must be quick.
    pub draw: fn(&Visit) -> Result<Markup>,
    pub work: Option<Work>,
    pub actions: &'static [(&'static str, Action)],
}

pub struct Visit {
    pub studio: Arc<Studio>,
    pub page: &'static Page,
    pub address: Address,
    pub files: Files,
    /// Changes whenever the same address could show something else.
    pub version: String,
    /// The trainer that this browser has chosen to be: before, for a page, and just now, for an action.
    pub trainer: OnceLock<String>,
    /// What an action has to say.
    pub notice: OnceLock<Markup>,
}

/// The files' version and the trial changes, and the pack that they make.
pub type Tried = ((String, Vec<String>), std::result::Result<Pack, Error>);

impl Page {
    pub fn named(name: &str) -> Option<&'static Page> {
        lab::PAGES.iter().chain(&games::PAGES).find(|page| page.path[1..] == *name)
    }

    pub fn is_lab(&self) -> bool {
        lab::PAGES.iter().any(|page| page.path == self.path)
    }
}

impl Visit {
    pub fn new(studio: Arc<Studio>, page: &'static Page, query: &str) -> Visit {
        let files = locked(&studio.watched).files();
        let version = format!("{} {}", files.version, games::version(&studio, page));
        let address = Address::of(page.path, query).without(&[notices::TICKET]);
        Visit { studio, page, address, files, version, trainer: OnceLock::new(), notice: OnceLock::new() }
    }

    pub fn settled(mut self) -> Visit {
        (self.page.settle)(&mut self);
        self
    }

    /// The pack with the trial changes. The last is kept, since it remembers a battle's solution from move to move.
    pub fn with_trials(&self) -> std::result::Result<Pack, Error> {
        let key = (self.files.version.clone(), self.address.all("set"));
        let known = locked(&self.studio.tried).clone().filter(|(own, _)| *own == key);
        let tried = known.map_or_else(|| self.files.pack.with_settings(&key.1), |(_, tried)| tried);
        *locked(&self.studio.tried) = Some((key, tried.clone()));
        tried
    }

    /// Shown once, on the page that follows the action.
    pub fn tell(&self, notice: Markup) {
        _ = self.notice.set(notice);
    }
}
