//! Who makes the choices, on every page of the lab.

use maud::{Markup, html};
use tiltyard::Players;
use tiltyard::tools::{PackTools, live};

use super::sides::Sides;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{choices, select, text_field};

const COMPUTERS: [&str; 8] =
    ["best", "sloppy:10%", "sloppy:20%", "sloppy:50%", "rated", "random", "search:300", "search:3000"];
const PERSON: &str = "human";

impl Visit {
    fn seats_a_person(&self) -> bool {
        self.address.path == "/battle"
    }

    /// As the address has them, in one field or in two. Only in a battle can a person play; elsewhere best play does.
    fn player_names(&self) -> Vec<String> {
        let all = self.address.all("players");
        let names = all.iter().flat_map(|names| names.split(',')).map(str::trim).filter(|name| !name.is_empty());
        names.map(|name| if name == PERSON && !self.seats_a_person() { COMPUTERS[0] } else { name }.into()).collect()
    }

    /// `None` if the address names neither players nor a goal.
    pub fn players(&self) -> Result<Option<Players>> {
        let names = Some(self.player_names().join(",")).filter(|names| !names.is_empty());
        Ok(live::players(names.as_deref(), self.address.get("goal"))?)
    }
}

pub fn draw(visit: &Visit) -> Markup {
    let (pack, names) = (&visit.files.pack, visit.player_names());
    if !pack.program().has_choices(None) {
        return html! {};
    }
    let choosers = Sides::of(pack, &visit.address).and_then(|sides| Ok(sides.call(pack)?.choosers()?));
    // Claims and matchups may play other battles than this one.
    let choosers = choosers.ok().filter(|it| it.contains(&true) && pack.battles().len() == 1).unwrap_or([true; 2]);
    let person = visit.seats_a_person().then_some((PERSON, "you"));
    let all = choices(person.into_iter().chain(COMPUTERS.map(|name| (name, name))));
    html! {
        form.fields.players data-view data-clears="step dice choice pick" aria-label="Players" {
            @for (side, label) in ["First player", "Second player"].into_iter().enumerate() {
                @let name = names.get(side).or(names.first()).map_or(COMPUTERS[0], String::as_str);
                @if choosers[side] { (select("players", label, name, &all)) }
            }
            (text_field("goal", "Goal", visit.address.get("goal"), "to win"))
        }
    }
}
