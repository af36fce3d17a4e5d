//! The duel: choose two, and watch.

use maud::{Markup, html};
use tiltyard::tools::{self, PackTools, new_seed};
use tiltyard::{Dice, Outcome, Pack, PlayOptions, Played};
use tiltyard_lab::digits;

use super::facts;
use super::rules::Rules;
use crate::address::Address;
use crate::art;
use crate::job::Job;
use crate::lab::battle::{Watchable, play, stalemate};
use crate::lab::sides::Sides;
use crate::page::Visit;
use crate::problem::Result;
use crate::viewer::Viewer;
use crate::widgets::{heading, method, warnings};

const MOST_CLASSES: usize = 60;
const SEATS: [(&str, &str); 2] = [("you", "Your class"), ("foe", "Your opponent")];

fn fits(pack: &Pack) -> bool {
    let parameters = pack.program().parameters(Some("duel")).map(|(_, parameters)| parameters.len());
    parameters.is_ok_and(|count| count == 2)
        && pack.rows().iter().any(|(table, rows)| table == "fighters" && !rows.is_empty())
}

fn sides(pack: &Pack, address: &Address) -> Result<Sides> {
    let duel = Address::of(address.path, "battle=duel");
    let usual = Sides::of(pack, &duel)?.arguments();
    let chosen = SEATS.iter().zip(&usual).map(|((seat, _), usual)| address.get(seat).unwrap_or(usual));
    Sides::of(pack, &duel.with_all("arg", chosen))
}

pub fn settle(visit: &mut Visit) {
    let chosen = Rules::of(visit, "duel", fits).and_then(|rules| sides(&rules.pack, &visit.address));
    for ((seat, _), side) in SEATS.iter().zip(chosen.iter().flat_map(|sides| &sides.all)) {
        visit.address = visit.address.with(seat, &side.argument);
    }
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    if visit.address.get("seed").is_some() {
        return Ok(());
    }
    let pack = Rules::of(visit, "duel", fits)?.pack;
    let odds = sides(&pack, &visit.address)?.call(&pack)?.odds(&job.options())?;
    let chance = |outcome| html! { strong { (digits::chance(tools::chance_of(&odds, outcome), &odds.method)) } };
    job.show(html! {
        @if odds.intervals.stalemate.0 == 1.0 {
            p { strong { "This is a stalemate." } " Neither can ever win, so the fight would never end." }
        } @else {
            p {
                "You win " (chance(Outcome::Win)) " of the time, and lose " (chance(Outcome::Loss)) "."
                @if odds.outcomes.draw > 0.0 { " You draw " (chance(Outcome::Draw)) "." }
                @if odds.outcomes.stalemate > 0.0 { " Another " (chance(Outcome::Stalemate)) " are stalemates, which never end." }
                @if odds.outcomes.unfinished > 0.0 { " Another " (chance(Outcome::Unfinished)) " go on too long to finish." }
            }
        }
        (method(&odds.method, "battle"))
    });
    Ok(())
}

/// With each track in plain words, as in "HP left".
fn ending(sides: &Sides, played: &Played) -> Markup {
    let in_words =
        |name: &str| name.split('_').map(|it| if it == "hp" { "HP" } else { it }).collect::<Vec<_>>().join(" ");
    let tracks: Vec<_> = played.tracks.iter().map(|(name, value)| (in_words(name), value.to_string())).collect();
    let (class, text) = match played.outcome {
        Some(Outcome::Win) => ("news", format!("Your {} wins.", sides.all[0].name())),
        Some(Outcome::Loss) => ("setback", format!("Their {} wins.", sides.all[1].name())),
        Some(Outcome::Draw) => ("note", "It is a draw.".into()),
        _ => ("note", "It goes on too long to finish, and may be a stalemate.".into()),
    };
    html! { .banner.(class) { strong { (text) } (facts(&Vec::from_iter(tracks.iter().map(|(name, value)| (name.as_str(), value.clone()))))) } }
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (rules, address) = (Rules::of(visit, "duel", fits)?, &visit.address);
    let sides = sides(&rules.pack, address)?;
    let fight = address.without(&["step"]).with("seed", new_seed());
    let Some(seed) = address.number("seed")? else { return choosing(&rules, &sides, &fight) };

    let Watchable { played, health, is_stalemate } =
        play(&rules.pack, &sides, &PlayOptions::new(Dice::Seeded { seed, number: 0 }))?;
    let (ending, step) = (
        if is_stalemate {
            html! {}
        } else {
            ending(&sides, &played)
        },
        address.number("step")?,
    );
    Ok(html! {
        (heading("Duel", &format!("Your {} against their {}.", sides.all[0].name(), sides.all[1].name())))
        (warnings(&rules.pack))
        @if is_stalemate { p.note { (stalemate()) } }
        .card { (Viewer { events: &played.events, health, ending, step, show: Some(&art::fighter), scene: None }) }
        .buttons {
            a.button.primary href=(fight) { "Fight again" }
            a.button href=(address.without(&["seed", "step"])) { "Choose others" }
        }
    })
}

fn choosing(rules: &Rules, sides: &Sides, fight: &Address) -> Result<Markup> {
    let program = rules.pack.program();
    Ok(html! {
        (heading("Duel", &format!("Two fighters strike at once until one falls. It is played by {}.", rules.name())))
        form data-view {
            @for ((seat, title), side) in SEATS.iter().zip(&sides.all) {
                fieldset.picks {
                    legend { (title) }
                    @for (argument, name) in side.choices.iter().take(MOST_CLASSES) {
                        @let fighter = tools::model::for_host(&program.fixed_value(None, &argument.as_str().into(), &side.parameter.ty)?);
                        label.pick data-key=(argument) {
                            input type="radio" name=(seat) value=(argument) aria-label={(title) ": " (name)} checked[*argument == side.argument] autocomplete="off";
                            (art::fighter(name)) strong { (name) }
                            small { (stats(&fighter)) }
                        }
                    }
                }
            }
        }
        (warnings(&rules.pack)) #fault {}
        .card.banner {
            a.button.primary.large href=(fight) { "Fight" }
            #result {}
        }
    })
}

/// Those that are not 0.
fn stats(fighter: &tiltyard::Value) -> String {
    let tiltyard::Value::Record(fields) = fighter else { return String::new() };
    let numbers = fields.iter().filter(|(_, value)| value.number().is_some_and(|number| number != 0.0));
    numbers.map(|(name, value)| format!("{name}\u{a0}{value}")).collect::<Vec<_>>().join(", ")
}
