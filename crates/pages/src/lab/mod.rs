//! The lab's pages. All of them work on the pack as its files have it, with the trial changes in the address.

pub mod battle;
mod best;
mod choices;
mod claims;
mod curves;
pub mod dials;
mod histogram;
mod matchups;
mod odds;
mod person;
pub mod players;
mod rules;
pub mod sides;
pub mod spelling;
mod sweep;
pub mod trials;
mod tuner;
mod weights;

use maud::{Markup, html};
use tiltyard::tools::model::Wording;
use tiltyard::{Dice, Pack};
use tiltyard_lab::{Lab, LeftOut, Showing};

use crate::address::Address;
use crate::page::{Page, Visit, Work};
use crate::problem::{Problem, Result};
use crate::widgets::{sentence, text_field};

const fn page(path: &'static str, name: &'static str, draw: fn(&Visit) -> Result<Markup>, work: Work) -> Page {
    Page { path, name, settle, draw, work }
}

pub static PAGES: [Page; 11] = [
    page("/odds", "Odds", odds::draw, odds::work),
    page("/matchups", "Matchups", matchups::draw, matchups::work),
    Page { settle: sweep::settle, ..page("/sweep", "Sweep", sweep::draw, sweep::work) },
    page("/curves", "Curves", curves::draw, curves::work),
    page("/best", "Best", best::draw, best::work),
    page("/weights", "Weights", weights::draw, weights::work),
    page("/choices", "Choices", choices::draw, choices::work),
    page("/claims", "Claims", claims::draw, claims::work),
    page("/tuner", "Tuner", tuner::draw, tuner::work),
    page("/battle", "Battle", battle::draw, battle::work),
    page("/rules", "Rules", rules::draw, rules::work),
];

pub fn page_at(path: &str) -> Option<&'static Page> {
    PAGES.iter().find(|page| page.path == path)
}

/// Names the battle and the sides, since a new row or battle would change which are the first.
fn settle(visit: &mut Visit) {
    visit.address = visit.address.with_all("set", spelling::settings(visit));
    // The only battle is the same one under a new name.
    if let [only] = &visit.files.pack.battles()[..] {
        visit.address = visit.address.with("battle", &only.name);
    }
    if let Ok(sides) = sides::Sides::of(&visit.files.pack, &visit.address) {
        visit.address = visit.address.with("battle", &sides.battle).with_all("arg", sides.arguments());
    }
}

impl Visit {
    /// The pack with those of the trial changes that it takes, and the others.
    fn tried_in_part(&self) -> (Pack, Vec<String>) {
        let each = |(pack, mut refused): (Pack, Vec<String>), setting: String| {
            let tried = pack.with_settings(&[&setting]).inspect_err(|_| refused.push(setting));
            (tried.unwrap_or(pack), refused)
        };
        let one_by_one = |_| self.address.all("set").into_iter().fold((self.files.pack.clone(), Vec::new()), each);
        self.with_trials().map_or_else(one_by_one, |pack| (pack, Vec::new()))
    }

    /// The pack with the trial changes, or what to do about one that it does not take.
    fn tried(&self) -> Result<Pack> {
        let advice = html! { "Undo this trial change, or give it another value." };
        self.with_trials().map_err(|error| Problem::from(error).and(advice))
    }
}

/// The page that shows a battle or an expression of the lab's.
fn address_of(visit: &Visit, showing: &Showing) -> Address {
    let address = visit.address.with_all("set", &showing.settings);
    let players = showing.dice.as_ref().map_or(showing.players.as_ref(), |options| options.players.as_ref());
    let address = address.with_players(players);
    match &showing.wording {
        Wording::Expression(text) => address.at("/rules").with("eval", text),
        Wording::Battle { name, arguments } => {
            let address = address.at("/battle").with_all("battle", name).with_all("arg", arguments);
            let address = address.with_all("choice", showing.dice.iter().flat_map(|options| &options.choices));
            match showing.dice.as_ref().map(|options| &options.dice) {
                Some(Dice::Seeded { seed, number }) => address.with("seed", seed).with("number", number),
                Some(Dice::Scripted(answers)) => {
                    address.with("dice", answers.iter().map(|answer| format!("{answer},")).collect::<String>() + ",")
                }
                _ => address.with_all("until", showing.until),
            }
        }
    }
}

/// An error that the rules met while they ran, with the way to watch it happen.
pub fn with_link(visit: &Visit, mut problem: Problem) -> Problem {
    match problem.showing.take() {
        Some(showing) => problem.and(html! { a href=(address_of(visit, &showing)) { "Watch it happen" } }),
        None => problem,
    }
}

/// What has been typed into the fields of one name.
fn typed(address: &Address, name: &str) -> Vec<String> {
    address.all(name).into_iter().filter(|text| !text.trim().is_empty()).collect()
}

/// A field for each of those, and an empty one for the next.
fn growing_fields(address: &Address, name: &str, [first, later]: [&str; 2], example: &str) -> Markup {
    let all = typed(address, name).into_iter().map(Some).chain([None]);
    html! { @for (count, text) in all.enumerate() {
        .long data-key={(name) (count)} { (text_field(name, if count == 0 { first } else { later }, text.as_deref(), example)) }
    } }
}

/// What a result leaves out.
fn left_out(all: &[LeftOut]) -> Markup {
    html! { @if !all.is_empty() { .card { h2 { "Left out" } ul { @for it in all { li { (sentence(&it.text)) } } } } } }
}

/// Why anything was simulated, and whatever else the lab has to say of its work.
fn remarks(lab: &Lab) -> Markup {
    let reason = lab.reason_to_simulate().map(|why| format!("Not solved exactly, because {why}."));
    html! { @for remark in lab.players().lines().into_iter().chain(reason).chain(lab.remarks()) { p.quiet { (sentence(&remark)) } } }
}
