//! The four games, on the same saves as their commands.

mod castle;
mod duel;
mod moves;
mod rules;
mod trainer;
pub mod wild;

use std::path::PathBuf;

use maud::{Markup, html};

use crate::Studio;
use crate::page::{Page, Visit};
use crate::watch::version_of;

pub static PAGES: [Page; 4] = [
    Page { path: "/duel", name: "Duel", settle: duel::settle, draw: duel::draw, work: Some(duel::work), actions: &[] },
    Page {
        path: "/castle",
        name: "Castle",
        settle: castle::settle,
        draw: castle::draw,
        work: Some(castle::work),
        actions: castle::ACTIONS,
    },
    Page {
        path: "/trainer",
        name: "Trainer",
        settle: trainer::settle,
        draw: trainer::draw,
        work: None,
        actions: trainer::ACTIONS,
    },
    Page { path: "/wild", name: "Wild", settle: |_| {}, draw: wild::draw, work: None, actions: wild::ACTIONS },
];

/// A page that shows the clock is drawn again this often.
const CLOCK_SECONDS: i64 = 5;

/// The file that the game's command uses too, unless it is told otherwise.
fn save_in(studio: &Studio, path: &str) -> PathBuf {
    studio.saves.join(format!("{}.save", &path[1..]))
}

fn save(visit: &Visit) -> PathBuf {
    save_in(&visit.studio, visit.page.path)
}

fn has_save(visit: &Visit) -> bool {
    save(visit).symlink_metadata().is_ok()
}

/// Changes with all that a page follows besides the pack's files.
pub fn version(studio: &Studio, page: &Page) -> String {
    let of_save = || version_of(&save_in(studio, page.path));
    match page.path {
        "/castle" | "/wild" => of_save(),
        "/trainer" => format!("{} {}", of_save(), trainer::clock() / CLOCK_SECONDS),
        _ => String::new(),
    }
}

/// Labelled figures in a row.
fn facts(facts: &[(&str, String)]) -> Markup {
    html! { dl.facts { @for (name, value) in facts { div { dt { (name) } dd { (value) } } } } }
}
