//! What best play says about a battle's choices.

use maud::{Markup, html};
use tiltyard_lab::choices::Inquiry;

use super::address_of;
use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::Result;
use crate::widgets::{chart, heading, lines, text_field};

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, address) = (Sides::of(&visit.files.pack, &visit.address)?, &visit.address);
    Ok(html! {
        (heading("Choices", "How much does skill matter, and is each option worth taking?"))
        form.fields data-view {
            (sides.fields(&[]))
            (text_field("picture", "Picture of", address.get("picture"), "as in hp, foe_hp"))
            (text_field("at", "Only where", address.get("at"), "as in potions=0"))
        }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab) = (visit.tried()?, job.lab()?);
    let sides = Sides::of(&pack, &visit.address)?;
    if !sides.call(&pack)?.has_choices() {
        job.show(html! {
            .card {
                p { "Nobody has a choice to make in this battle. Add a line like this to its rules:" }
                pre { "let action = choose(first, \"action\", [strike, guard])" }
            }
        });
        job.show_more(None);
        return Ok(());
    }
    let list = |name| visit.address.get(name).iter().flat_map(|it| it.split(',')).map(|it| it.trim().into()).collect();
    let (battle, arguments) = (Some(sides.battle.clone()), sides.lineup(&[], None).arguments);
    let choices =
        lab.choices(&pack, &Inquiry { battle, arguments, side: None, picture: list("picture"), at: list("at") })?;
    let tables = choices.in_page(|mistake| {
        html! { @if let Some(showing) = &mistake.showing { a href=(address_of(visit, showing)) { "Play it from there" } } }
    });
    job.show(html! { .card.choices { (lines(&choices.players)) (tables) } });
    job.show_more(Some(html! { @for it in choices.charts() { (chart(&[it])) } }));
    Ok(())
}
