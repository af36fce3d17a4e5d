//! Letting days go by, and what has happened to a trainer on the others' turns.

use maud::{Markup, html};
use tiltyard_games::castle::{News, Realm, Trainer};

use super::{PASSING, act, done};
use crate::address::Address;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::button;

/// Earlier news is folded away.
const UNFOLDED: usize = 3;
const WAITS: [(i64, &str); 2] = [(1, "Wait a day"), (7, "Wait a week")];

pub fn waiting(realm: Realm, address: &Address) -> Result<Markup> {
    let today = realm.day()?.to_string();
    Ok(html! { .buttons { @for (days, label) in WAITS {
        (button(&address.action("wait"), "", label, &[("from", today.clone()), ("days", days.to_string())]))
    } } })
}

/// If two press it at once, the day goes by once.
pub fn wait(visit: &Visit, form: &Address) -> Result<Address> {
    let (from, days) = (form.number("from")?, form.number("days")?.unwrap_or(1));
    let news = act(visit, |realm, player| {
        if from != Some(realm.day()?) {
            return Ok(format!("It is day {} already: time has been let go by elsewhere.", realm.day()?));
        }
        let (before, had_castle) = (realm.last_battle()?, realm.hill_of(player)?.is_some());
        realm.wait(days)?;
        let was_quiet = had_castle && realm.matches(Some(player), before, 1)?.is_empty();
        Ok(format!("It is day {}.{}", realm.day()?, if was_quiet { " Nobody attacked your castle." } else { "" }))
    })?;
    done(visit, news)
}

pub fn draw(realm: Realm, address: &Address, player: &Trainer) -> Result<Markup> {
    let all = realm.news(player)?;
    let Some(last) = all.last() else { return Ok(html! {}) };
    let (earlier, latest) = all.split_at(all.len().saturating_sub(UNFOLDED));
    let list = |some: &[News]| {
        html! { ul { @for it in some.iter().rev() {
            li.(if it.good { "news" } else { "setback" }) data-key=(it.id) {
                small { "Day " (it.day) } " " (it.text) " "
                @match it.battle {
                    Some(battle) => a href=(address.without(&PASSING).with("match", battle)) { "Watch" },
                    None => a href=(address.without(&PASSING).with("tab", "market")) { "Go to the market" },
                }
            }
        } } }
    };
    Ok(html! {
        section.card #news aria-label="Your news" aria-live="polite" {
            .banner { h2 { "Your news" } (button(&address.action("read"), "", "Mark as read", &[("last", last.id.to_string())])) }
            (list(latest))
            @if !earlier.is_empty() { details { summary { "And " (earlier.len()) " earlier" } (list(earlier)) } }
        }
    })
}

pub fn read(visit: &Visit, form: &Address) -> Result<Address> {
    let last = form.number("last")?.unwrap_or(0);
    act(visit, |realm, player| realm.read_news(player, last)).map(|()| visit.address.clone())
}
