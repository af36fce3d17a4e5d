//! Which rules a game is played by.

use maud::{Markup, html};
use tiltyard::Pack;
use tiltyard::tools;
use tiltyard_games::are_alike;

use super::save;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::warnings;

/// What a new game is played by.
pub struct Rules {
    pub pack: Pack,
    is_served: bool,
}

/// Whether a pack is one for some game.
type Fits = fn(&Pack) -> bool;

impl Rules {
    /// The pack that is being served, with its trial changes, if it `fits` the game; otherwise the built-in one.
    pub fn of(visit: &Visit, built_in: &str, fits: Fits) -> Result<Rules> {
        // Of a pack that has never been without a mistake, nobody knows whether it fits.
        if fits(&visit.files.pack) || !visit.files.were_ever_good() {
            visit.files.mistake.clone().map_or(Ok(()), |mistake| Err(Problem::from(mistake)))?;
            return Ok(Rules { pack: visit.with_trials()?, is_served: true });
        }
        Ok(Rules { pack: tools::files::built_in(built_in)?, is_served: false })
    }

    pub fn name(&self) -> &'static str {
        match (self.is_served, self.pack.settings().is_empty()) {
            (false, _) => "the built-in rules",
            (true, true) => "this pack's rules",
            (true, false) => "this pack's rules, with your trial changes",
        }
    }

    /// Says what a new save will hold.
    pub fn note(&self, visit: &Visit) -> Markup {
        html! {
            p.quiet { "It is saved in " code { (save(visit).display()) } ", and keeps " (self.name()) " as they are now." }
            (warnings(&self.pack))
        }
    }
}

/// Says so if the pack that is being served is for this game, and is not the one that its save has `kept`.
pub fn outdated(visit: &Visit, kept: &Pack, fits: Fits) -> Markup {
    let served = fits(&visit.files.pack).then(|| visit.with_trials().ok()).flatten();
    html! { @if served.is_some_and(|served| are_alike(&served, kept).is_ok_and(|it| !it)) {
        p.warning {
            "This game keeps the rules that it was started with, and the pack or your trial changes now differ. To play by those, move or delete "
            code { (save(visit).display()) } ", and start again."
        }
    } }
}
