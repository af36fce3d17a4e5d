//! One battle, step by step.

use std::sync::Arc;

use maud::{Markup, html};
use tiltyard::tools::model::Value;
use tiltyard::tools::{self, PackTools};
use tiltyard::{Dice, Event, Outcome, Pack, PlayOptions, Played, PlayedBy};

use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::viewer::{Health, Viewer};
use crate::widgets::{heading, lines, text_field};

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, address) = (Sides::of(&visit.files.pack, &visit.address)?, &visit.address);
    Ok(html! {
        (heading("Battle", "What happens in one battle? Ask for an outcome, or for a test of the tracks such as `rounds > 6`."))
        form.fields data-view data-clears="number step dice choice pick" {
            (sides.fields(&[]))
            label.field {
                span { "Find one that is" }
                input name="until" list="endings" value=[address.get("until")] placeholder="any" autocomplete="off" spellcheck="false";
                datalist #endings { @for ending in ["win", "loss", "draw", "unfinished"] { option value=(ending) {} } }
            }
            .short { (text_field("seed", "Seed", address.get("seed"), "1")) }
        }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, address) = (visit.tried()?, &visit.address);
    let sides = Sides::of(&pack, address)?;
    let (call, seed) = (sides.call(&pack)?, address.number("seed")?.unwrap_or(1));
    let mut number = address.number("number")?.unwrap_or(0);
    let mut options = PlayOptions::new(Dice::Seeded { seed, number });
    (options.players, options.choices) =
        (visit.players()?, address.all("choice").into_iter().map(Into::into).collect());
    let has_a_person = call.choosers()?.into_iter().zip(job.options().players.humans()).any(|it| it == (true, true));
    if let Some(script) = address.get("dice") {
        let answers =
            script.split(',').filter(|it| !it.is_empty()).map(str::parse).collect::<std::result::Result<_, _>>();
        let unreadable = |()| Problem::new("The dice in this address cannot be read", "Choose the sides again.");
        options.dice = Dice::Scripted(answers.map_err(unreadable)?);
    } else if let Some(until) = address.get("until").filter(|_| !has_a_person) {
        let mut search = job.options();
        search.seed = seed;
        number = call.find(until, number, &search).map_err(|error| sides.blame(&pack, error))?;
        options.dice = Dice::Seeded { seed, number };
    }

    if has_a_person {
        return super::person::work(visit, job, &pack, &sides, &options);
    }
    job.show_more(None);
    let step = address.number("step")?;
    let show = |events: &[Event], health: Health, ending: Markup| {
        let viewer = Viewer { events, health, ending, step, ..Viewer::default() };
        let another = address.without(&["step", "dice", "choice"]).with("number", number.wrapping_add(1));
        job.show(html! {
            .card { (viewer) }
            p.buttons {
                a.button href=(another) { "Another battle" }
                @if address.get("dice").is_none() { span.quiet { "This is battle " (number) " of seed " (seed) "." } }
            }
        });
    };
    match play(&pack, &sides, &options) {
        Ok((played, health)) => show(&played.events, health, ending(&sides, &played)),
        Err(error) => show(error.events(), Health::of(error.events(), &[]), html! { (Problem::from(error.clone())) }),
    }
    Ok(())
}

/// All that its log and its tracks show, with a gap for each text.
fn numbers(played: &Played) -> impl Iterator<Item = Option<f64>> {
    played.events.iter().flat_map(|event| &event.values).chain(&played.tracks).map(|(_, value)| value.number())
}

/// Two sides with one name could not be told apart in the log, so the second gets another if that changes nothing.
pub fn play(
    pack: &Pack,
    sides: &Sides,
    options: &PlayOptions,
) -> std::result::Result<(Played, Health), tiltyard::Error> {
    let played = pack.battle(Some(&sides.battle), &sides.arguments())?.play(options)?;
    let own = sides.values(pack);
    let (mut values, mut renamed) = (own.clone(), None);
    if let [first, Value::Record(record, fields), ..] = &mut values[..]
        && let Some(at) = record.name_field().filter(|at| first.parts().get(*at) == Some(&fields[*at]))
    {
        Arc::make_mut(fields)[at] = Value::Text(format!("The other {first}").into());
        let arguments: Vec<_> = values.iter().map(|value| pack.program().fixed_argument(value)).collect();
        renamed = pack.call(Some(&sides.battle), &arguments).and_then(|call| call.play(options)).ok();
        renamed = renamed.filter(|it| it.outcome == played.outcome && numbers(it).eq(numbers(&played)));
    }
    let values = if renamed.is_some() { values } else { own };
    let played = renamed.unwrap_or(played);
    let health = Health::of(&played.events, &values.iter().map(tools::model::for_host).collect::<Vec<_>>());
    Ok((played, health))
}

pub fn ending(sides: &Sides, played: &Played) -> Markup {
    let text = match (played.outcome, sides.rivals()) {
        (Some(Outcome::Win), Some([name, _])) | (Some(Outcome::Loss), Some([_, name])) => format!("{name} wins."),
        (Some(Outcome::Win), _) => "The first side wins.".into(),
        (Some(Outcome::Loss), _) => "The first side loses.".into(),
        (Some(Outcome::Draw), _) => "It is a draw.".into(),
        _ => "It met the step limit, and may never end.".into(),
    };
    html! { strong { (text) } @for (name, value) in &played.tracks { " " span.chip { (name) " " (value) } } (lines(&Vec::from_iter(played.played_by.iter().flat_map(PlayedBy::lines)))) }
}
