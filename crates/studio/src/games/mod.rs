//! The four games, on the same saves as their commands.

mod castle;
mod duel;
mod trainer;
pub mod wild;

use std::path::PathBuf;

use maud::{Markup, html};
use tiltyard::Pack;
use tiltyard::tools::{self, new_seed};

use crate::page::{Page, Visit};
use crate::problem::{Problem, Result};

pub static PAGES: [Page; 4] = [
    Page { path: "/duel", name: "Duel", draw: duel::draw, work: Some(duel::work), actions: &[] },
    Page { path: "/castle", name: "Castle", draw: castle::draw, work: Some(castle::work), actions: castle::ACTIONS },
    Page { path: "/trainer", name: "Trainer", draw: trainer::draw, work: None, actions: trainer::ACTIONS },
    Page { path: "/wild", name: "Wild", draw: wild::draw, work: None, actions: wild::ACTIONS },
];

/// What a new game is played by.
struct Rules {
    pack: Pack,
    is_served: bool,
}

impl Rules {
    /// The pack that is being served, with its trial changes, if it `fits` the game; otherwise the built-in one.
    fn of(visit: &Visit, built_in: &str, fits: fn(&Pack) -> bool) -> Result<Rules> {
        // Of a pack that has never been without a mistake, nobody knows whether it fits.
        if fits(&visit.files.pack) || !visit.files.were_ever_good() {
            visit.files.mistake.clone().map_or(Ok(()), |mistake| Err(Problem::from(mistake)))?;
            return Ok(Rules { pack: visit.with_trials()?, is_served: true });
        }
        Ok(Rules { pack: tools::files::built_in(built_in)?, is_served: false })
    }

    fn name(&self) -> &'static str {
        match (self.is_served, self.pack.settings().is_empty()) {
            (false, _) => "the built-in rules",
            (true, true) => "this pack's rules",
            (true, false) => "this pack's rules, with your trial changes",
        }
    }

    /// Says what a new save will hold.
    fn note(&self, visit: &Visit) -> Markup {
        html! { p.quiet { "It is saved in " code { (save(visit).display()) } ", and keeps " (self.name()) " as they are now." } }
    }
}

/// The file that the game's command uses too, unless it is told otherwise.
fn save(visit: &Visit) -> PathBuf {
    visit.studio.saves.join(format!("{}.save", &visit.page.path[1..]))
}

fn has_save(visit: &Visit) -> bool {
    save(visit).symlink_metadata().is_ok()
}

/// Refuses a move whose odds were shown for something else. `what` ends in "has" or "have".
fn changed(what: &str) -> tiltyard_games::Error {
    tiltyard_games::Error::Refused {
        title: format!("{what} changed since the page was drawn, so there was no fight"),
        advice: "look at the new odds, and choose again".into(),
    }
}

/// Labelled figures in a row.
fn facts(facts: &[(&str, String)]) -> Markup {
    html! { dl.facts { @for (name, value) in facts { div { dt { (name) } dd { (value) } } } } }
}
