//! The trial changes: listed against the files, undone, and written back.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{number_literal, split_setting};
use tiltyard::tools::words::Term;
use tiltyard::tools::words::listed;

use super::dials::{is_percent, written};
use super::spelling;
use crate::address::Address;
use crate::page::{Home, Visit};
use crate::problem::{Problem, Result};
use crate::widgets::{button, good_news, sentence};

pub fn draw(visit: &Visit) -> Markup {
    let (settings, program) = (visit.address.all("set"), visit.files.pack.program());
    let refused = visit.tried_in_part().1;
    let dials = |name: &str| program.dials(Term::Setting, name).unwrap_or_default();
    let in_files = |name: &str| match &dials(name)[..] {
        [only] => Some(match is_percent(program, only) {
            true => number_literal(&only.value, true),
            false => program.cell_text(&only.value, &only.ty),
        }),
        _ => None,
    };
    html! {
        @if !settings.is_empty() {
            section.trials aria-label="Trial changes" {
                h2 { "Trial changes" }
                ul {
                    @for setting in &settings {
                        @let (name, value) = split_setting(setting).unwrap_or((setting, ""));
                        @let others = visit.address.with_all("set", settings.iter().filter(|other| *other != setting));
                        li data-key=(name) {
                            code { (name) }
                            span { del { (in_files(name).unwrap_or("?".into())) } " → " ins { (value) } }
                            a href={(others) "#dials"} aria-label={"Undo " (name)} { "Undo" }
                            @if refused.contains(setting) {
                                small.refused { "The rules do not take this one." }
                            } @else if dials(name).iter().any(|dial| written(program, dial).is_none()) {
                                small { "This one can only be tried. To keep it, change the file by hand." }
                            }
                        }
                    }
                }
                .buttons {
                    @if !matches!(visit.files.home, Home::BuiltIn(_)) {
                        (button(&visit.address.action("write"), "primary", "Write to the files", &[("version", visit.files.version.clone())]))
                    }
                    a.button href=(visit.address.without(&["set"])) data-drops="set" { "Undo all" }
                }
                (built_in_advice(visit))
            }
        }
    }
}

fn built_in_advice(visit: &Visit) -> Markup {
    let Home::BuiltIn(name) = &visit.files.home else { return html! {} };
    html! { p.quiet { "A built-in pack has no files to write to. Make a copy with " code { "tiltyard new my-game --from " (name) } "." } }
}

/// Has `write` put the trial changes that are in the address into the files, and name those that it changed. Gives where
/// to go next, and what to say there.
pub fn write(
    visit: &Visit,
    form: &Address,
    write: impl FnOnce(&[String]) -> tiltyard_lab::Result<Vec<String>>,
) -> Result<(Address, Markup)> {
    let files = &visit.files;
    if files.mistake.is_some() {
        return Err(Problem::new("Nothing was written, because the files have a mistake", "Mend it first."));
    } else if form.get("version").unwrap_or_default() != files.version {
        return Err(Problem::new(
            "Nothing was written, because the files have changed since this page showed them",
            "The changes are now listed against the new files. Look them over, and write again.",
        ));
    }
    let written = write(&spelling::settings(visit)).map_err(|error| {
        Problem::from(error).and(html! { "Undo any trial change that is named here, and write again." })
    })?;
    let news = good_news(match &written[..] {
        [] => html! { "The files have these values already." },
        names => sentence(&format!("Wrote {}.", listed(names.iter().map(String::as_str)))),
    });
    Ok((visit.address.without(&["set", "run"]), news))
}
