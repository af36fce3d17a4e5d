//! The studio's pages: the lab's and the games'. They may have actions, and know more of a request than the lab's do.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock, OnceLock};

use maud::{Markup, html};
use tiltyard_pages::parts::{Sight, nav_link};

use crate::address::Address;
use crate::job::Job;
use crate::problem::Result;
use crate::{Studio, games, lab, locked, notices};

/// Does what a form asks, given its fields, and says where to go next.
pub type Action = fn(&Visit, &Address) -> Result<Address>;
pub type Work = fn(&Visit, &Job) -> Result<()>;

/// As [`tiltyard_pages::page::Page`].
pub struct Page {
    pub path: &'static str,
    pub name: &'static str,
    pub settle: fn(&mut Visit),
    pub draw: fn(&Visit) -> Result<Markup>,
    pub work: Option<Work>,
    pub actions: &'static [(&'static str, Action)],
}

pub struct Visit {
    pub studio: Arc<Studio>,
    pub page: &'static Page,
    /// Its address and the files.
    plain: tiltyard_pages::page::Visit,
    /// Changes whenever the same address could show something else.
    pub version: String,
    /// The trainer that this browser has chosen to be: before, for a page, and just now, for an action.
    pub trainer: OnceLock<String>,
    /// What an action has to say.
    pub notice: OnceLock<Markup>,
}

static OF_THE_LAB: LazyLock<Vec<Page>> = LazyLock::new(|| {
    fn own(visit: &Visit) -> &'static tiltyard_pages::page::Page {
        lab::page_at(visit.page.path).expect("it was made from that one")
    }
    let each = lab::PAGES.iter().map(|page| Page {
        path: page.path,
        name: page.name,
        settle: |visit| (own(visit).settle)(visit),
        draw: |visit| (own(visit).draw)(visit),
        work: Some(|visit, job| (own(visit).work)(visit, job)),
        actions: &[("write", write)],
    });
    each.collect()
});

fn write(visit: &Visit, form: &Address) -> Result<Address> {
    let to_disk = |settings: &[String]| tiltyard_lab::write_settings(&visit.studio.path, &visit.files.pack, settings);
    let (next, news) = lab::trials::write(visit, form, to_disk)?;
    visit.tell(news);
    Ok(next)
}

impl Page {
    pub fn named(name: &str) -> Option<&'static Page> {
        OF_THE_LAB.iter().chain(&games::PAGES).find(|page| page.path[1..] == *name)
    }
}

impl Visit {
    pub fn new(studio: Arc<Studio>, page: &'static Page, query: &str) -> Visit {
        let files = locked(&studio.watched).files();
        let version = format!("{} {}", files.version, games::version(&studio, page));
        let plain =
            tiltyard_pages::page::Visit { address: Address::of(page.path, query).without(&[notices::TICKET]), files };
        Visit { studio, page, plain, version, trainer: OnceLock::new(), notice: OnceLock::new() }
    }

    pub fn settled(mut self) -> Visit {
        (self.page.settle)(&mut self);
        self
    }

    /// Shown once, on the page that follows the action.
    pub fn tell(&self, notice: Markup) {
        _ = self.notice.set(notice);
    }
}

impl Deref for Visit {
    type Target = tiltyard_pages::page::Visit;

    fn deref(&self) -> &Self::Target {
        &self.plain
    }
}

impl DerefMut for Visit {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.plain
    }
}

impl Sight for Visit {
    fn visit(&self) -> &tiltyard_pages::page::Visit {
        self
    }

    fn version(&self) -> &str {
        &self.version
    }

    fn is_lab(&self) -> bool {
        lab::page_at(self.page.path).is_some()
    }

    fn nav(&self) -> Markup {
        html! {
            nav aria-label="The lab" { @for page in &lab::PAGES { (nav_link(self, page.path, page.name)) } }
            nav.games aria-label="The games" { span { "Play" } @for page in &games::PAGES { (nav_link(self, page.path, page.name)) } }
        }
    }

    fn controls(&self) -> Result<Markup> {
        (self.page.draw)(self)
    }

    fn work(&self, job: &Job) -> Result<()> {
        self.page.work.map_or(Ok(()), |work| work(self, job))
    }
}
