//! Joining the world, and saying which of its trainers a browser is.

use maud::{Markup, html};
use tiltyard::tools::new_seed;
use tiltyard_games::castle::{self, Realm, World};

use super::{look, player};
use crate::address::Address;
use crate::art;
use crate::games::rules::Rules;
use crate::games::{has_save, save};
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{button, heading};

pub fn title() -> Markup {
    heading("Castle", "Attack other trainers' castles for EMON, or build your own and see how long it stands.")
}

fn joining(address: &Address, note: Markup) -> Markup {
    html! {
        form.card.starting data-key="join" method="post" action=(address.action("join")) {
            .parade { @for element in ["water", "leaf", "fire", "mystic"] { (art::monster(element, &[element])) } }
            .fields { label.field { span { "Your name" } input name="name" required maxlength="40"; } button.primary { "Join the world" } }
            (note)
        }
    }
}

/// Before there is a world.
pub fn first(visit: &Visit) -> Result<Markup> {
    Ok(html! { (title()) (joining(&visit.address, Rules::of(visit, "etheremon", castle::fits)?.note(visit))) })
}

pub fn draw(realm: Realm, address: &Address) -> Result<Markup> {
    let people: Vec<_> = realm.trainers()?.into_iter().filter(|trainer| !trainer.computer).collect();
    Ok(html! {
        (joining(address, html! {}))
        @if !people.is_empty() {
            section.card {
                h2 { "Or go on as one who has joined" }
                .buttons { @for it in people {
                    div data-key=(it.name) { (button(&address.action("play-as"), "", format!("Play as {}", it.name), &[("as", it.name.clone())])) }
                } }
                p.quiet { "This browser will remember it. A tab that is open already stays the trainer that it is." }
            }
        }
    })
}

/// In this tab, and in any that this browser opens from now on.
fn become_trainer(visit: &Visit, name: String) -> Address {
    visit.address.at(visit.page.path).with("as", visit.trainer.get_or_init(|| name))
}

pub fn join(visit: &Visit, form: &Address) -> Result<Address> {
    let start = || -> Result<World> {
        let pack = Rules::of(visit, "etheremon", castle::fits)?.pack;
        Ok(World::start(&save(visit), &pack, new_seed(), castle::USUAL_COMPUTERS.into())?)
    };
    // Another may start the world at the same moment.
    let mut world = match (!has_save(visit)).then(start) {
        Some(started) if started.is_ok() || !has_save(visit) => started?,
        _ => World::open(&save(visit))?,
    };
    let trainer = world.act(|realm| realm.join(form.get("name").unwrap_or_default()))?;
    Ok(become_trainer(visit, trainer.name))
}

pub fn play_as(visit: &Visit, form: &Address) -> Result<Address> {
    let trainer = look(visit, |realm| Ok(player(realm, form)?))?;
    Ok(become_trainer(visit, trainer.name))
}
