//! A move names what its page showed, and is refused if that has changed.

use std::fmt::Display;
use std::hash::BuildHasher;

use maud::{Markup, html};
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde_json::json;
use tiltyard_games::{Error, Result};

use crate::address::Address;

/// Stands for some things as they are now, in the world of one seed.
pub struct Mark(String);

impl Mark {
    pub fn of(seed: u64, things: impl Serialize) -> Mark {
        Mark(format!("{:x}", FxBuildHasher.hash_one((seed, json!(things).to_string()))))
    }

    /// A form that makes a move. If it stands for something new, it takes no click for a moment: see `.move` in the styles.
    pub fn form(&self, address: &Address, action: &str, fields: &[(&str, String)], inside: Markup) -> Markup {
        html! {
            form.move method="post" action=(address.action(action)) data-key=(self.0) {
                input type="hidden" name="seen" value=(self.0);
                @for (name, value) in fields { input type="hidden" name=(name) value=(value); }
                (inside)
            }
        }
    }

    pub fn button(
        &self,
        address: &Address,
        action: &str,
        fields: &[(&str, String)],
        class: &str,
        label: impl Display,
    ) -> Markup {
        self.form(address, action, fields, html! { button class=(class) { (label.to_string()) } })
    }
}

/// The thing that a form was drawn for, unless it is gone or has another mark now. `what` ends in "has" or "have".
pub fn as_seen<T>(form: &Address, what: &str, now: Result<T>, mark: impl FnOnce(&T) -> Mark) -> Result<T> {
    match now {
        Ok(thing) if form.get("seen") == Some(&mark(&thing).0) => Ok(thing),
        Ok(_) | Err(Error::Refused { .. }) => Err(Error::Refused {
            title: format!("{what} changed since this page was drawn, so nothing was done"),
            advice: "look at how things stand now, and choose again".into(),
        }),
        Err(other) => Err(other),
    }
}

/// Shows what cannot be undone, before it is done.
pub fn question(title: &str, about: Markup, yes: Markup, no: &Address) -> Markup {
    html! { section.card.question role="alertdialog" aria-label=(title) data-reveal {
        h2 { (title) } (about) .buttons { (yes) a.button href=(no) { "No, leave it" } }
    } }
}
