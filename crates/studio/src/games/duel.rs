//! The duel: choose two, and watch.

use maud::{Markup, html};
use tiltyard::tools::{self, PackTools};
use tiltyard::{Dice, Pack, PlayOptions};
use tiltyard_lab::digits;

use super::{Rules, new_seed};
use crate::address::Address;
use crate::art;
use crate::job::Job;
use crate::lab::battle::{ending, play};
use crate::lab::sides::Sides;
use crate::page::Visit;
use crate::problem::Result;
use crate::viewer::Viewer;
use crate::widgets::{heading, method};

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

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    if visit.address.get("seed").is_none() {
        let pack = Rules::of(visit, "duel", fits)?.pack;
        let odds = sides(&pack, &visit.address)?.call(&pack)?.odds(&job.options())?;
        let [win, loss] = [(odds.outcomes.win, odds.intervals.win), (odds.outcomes.loss, odds.intervals.loss)].map(
            |(share, (least, _))| {
                digits::chance(if least < 1.0 { share.min(1f64.next_down()) } else { share }, &odds.method)
            },
        );
        job.show(html! { p { "You win " strong { (win) } " of the time, and lose " strong { (loss) } "." } (method(&odds.method, "battle")) });
    }
    Ok(())
}

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (rules, address) = (Rules::of(visit, "duel", fits)?, &visit.address);
    let sides = sides(&rules.pack, address)?;
    let fight = address.without(&["step"]).with("seed", new_seed());
    let Some(seed) = address.number("seed")? else { return choosing(&rules, &sides, &fight) };

    let (played, health) = play(&rules.pack, &sides, &PlayOptions::new(Dice::Seeded { seed, number: 0 }))?;
    let (ending, step) = (ending(&sides, &played), address.number("step")?);
    Ok(html! {
        (heading("Duel", &format!("{} against {}.", sides.all[0].name(), sides.all[1].name())))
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
                        label.pick {
                            input type="radio" name=(seat) value=(argument) aria-label={(title) ": " (name)} checked[*argument == side.argument];
                            (art::fighter(name)) strong { (name) }
                            small { (stats(&fighter)) }
                        }
                    }
                }
            }
        }
        #fault {}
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
