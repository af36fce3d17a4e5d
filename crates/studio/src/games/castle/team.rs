//! Choosing the battlers and the supporters for a hill.

use maud::{Markup, html};
use tiltyard_games::castle::{Hill, Realm, Team, Trainer};

use crate::address::Address;
use crate::problem::Result;
use crate::widgets::{choices, select};

pub const PLACES: [&str; 2] = ["battler", "supporter"];

/// The ids of the battlers and of the supporters, in an address or a form.
pub fn named(fields: &Address) -> Result<[Vec<i64>; 2]> {
    Ok([fields.numbers(PLACES[0])?, fields.numbers(PLACES[1])?])
}

/// As a form names them.
pub fn fields(team: &Team) -> Vec<(&'static str, String)> {
    let sides = PLACES.into_iter().zip([&team.battlers, &team.supporters]);
    sides.flat_map(|(place, side)| side.iter().map(move |monster| (place, monster.id.to_string()))).collect()
}

/// A team is kept until one of its monsters is traded or transformed.
pub fn settle(realm: Realm, address: Address, player: &Trainer) -> Result<Address> {
    let own = realm.monsters(player)?;
    let is_whole = named(&address)?.concat().iter().all(|id| own.iter().any(|monster| monster.id == *id));
    Ok(if is_whole { address } else { address.without(&PLACES) })
}

/// The one in the address, or else the best for this hill.
pub fn picked(realm: Realm, address: &Address, player: &Trainer, hill: &Hill) -> Result<[Vec<i64>; 2]> {
    if address.get(PLACES[0]).is_some() {
        return named(address);
    }
    let team =
        hill.castle.as_ref().map_or_else(|| realm.usual_team(player), |castle| realm.best_team(player, castle))?;
    Ok([team.battlers, team.supporters].map(|side| side.iter().map(|monster| monster.id).collect()))
}

pub fn draw(realm: Realm, address: &Address, player: &Trainer, hill: &Hill) -> Result<Markup> {
    let ([battlers, supporters], monsters) = (picked(realm, address, player, hill)?, realm.monsters(player)?);
    let own = || monsters.iter().map(|it| (it.id.to_string(), it.name()));
    let (anyone, optional) = (choices(own()), choices([("".into(), "nobody".into())].into_iter().chain(own())));
    let id = |ids: &[i64], at: usize| ids.get(at).map(i64::to_string).unwrap_or_default();
    Ok(html! {
        form.trio data-view data-swaps {
            @for at in 0..3 { (select(PLACES[0], &format!("Battler {}", at + 1), &id(&battlers, at), &anyone)) }
            @for at in 0..3 { (select(PLACES[1], &format!("Supporter {}", at + 1), &id(&supporters, at), &optional)) }
        }
        p.quiet {
            @if address.get(PLACES[0]).is_some() {
                a href={(address.without(&PLACES)) "#hill"} { "Choose my best team" }
            } @else if hill.castle.is_some() { "This is your best team against it." } @else { "These are your strongest." }
        }
    })
}
