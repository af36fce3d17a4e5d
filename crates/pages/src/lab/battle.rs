//! One battle, step by step.

use maud::{Markup, html};
use tiltyard::tools;
use tiltyard::{Dice, Event, OddsOptions, Outcome, Pack, PlayOptions, Played, PlayedBy, Value};

use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::viewer::{Health, Viewer, told_apart};
use crate::widgets::{heading, lines, text_field};

/// So many lines of a stalemate are enough to see it.
const STALEMATE_LINES: usize = 12;

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, address) = (Sides::of(&visit.files.pack, &visit.address)?, &visit.address);
    Ok(html! {
        (heading("Battle", "What happens in one battle? Ask for an outcome, or for a test of the tracks such as `rounds > 6`."))
        form.fields data-view data-clears="number step dice choice pick" {
            (sides.fields(&[]))
            label.field {
                span { "Find one that is" }
                input name="until" list="endings" value=[address.get("until")] placeholder="any" autocomplete="off" spellcheck="false";
                datalist #endings { @for ending in ["win", "loss", "draw", "stalemate"] { option value=(ending) {} } }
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
        if until == "stalemate" && tools::intervals_if_cheap(&call, &search).is_some_and(|it| it.stalemate.1 == 0.0) {
            let advice = "Its exact chance is 0%. To look for a battle that is only very long, ask for `unfinished`.";
            return Err(Problem::new("These sides never reach a stalemate", advice));
        }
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
        Ok(Watchable { played, health, is_stalemate: false }) => show(&played.events, health, ending(&sides, &played)),
        Ok(Watchable { played, health, .. }) => show(&played.events, health, stalemate()),
        Err(error) => show(error.events(), Health::of(error.events(), &[]), html! { (Problem::from(error.clone())) }),
    }
    Ok(())
}

/// All that its log and its tracks show, with a gap for each text.
fn numbers(played: &Played) -> impl Iterator<Item = Option<f64>> {
    played.events.iter().flat_map(|event| &event.values).chain(&played.tracks).map(|(_, value)| value.number())
}

/// A battle that has been played to be watched.
pub struct Watchable {
    pub played: Played,
    pub health: Health,
    /// Whether it is proved that these sides never finish. Its log is then cut short.
    pub is_stalemate: bool,
}

pub fn play(pack: &Pack, sides: &Sides, options: &PlayOptions) -> std::result::Result<Watchable, tiltyard::Error> {
    let call = pack.battle(Some(&sides.battle), &sides.arguments())?;
    let plain = call.play(options)?;
    let mut players = OddsOptions::default();
    players.players = options.players.clone().unwrap_or_default();
    let is_stalemate = plain.outcome == Some(Outcome::Unfinished)
        && tools::intervals_if_cheap(&call, &players).is_some_and(|it| it.stalemate.0 == 1.0);

    // Played as a function, it also tells how it left its sides. Other names are taken only if they change nothing.
    let own: Vec<Value> = sides.values(pack).iter().map(tools::model::for_host).collect();
    let again = |arguments: Vec<Value>| {
        let played = pack.function(&sides.battle).ok()?.play(&arguments, options).ok()?;
        (played.outcome == plain.outcome && numbers(&played).eq(numbers(&plain))).then_some((played, arguments))
    };
    let better = told_apart(&own).and_then(again).or_else(|| (!call.has_choices()).then(|| again(own.clone()))?);
    let (mut played, arguments) = better.unwrap_or((plain, own));
    played.events.truncate(if is_stalemate { STALEMATE_LINES } else { usize::MAX });
    let health = Health::of(&played.events, &arguments).ending_as(&played.changed);
    Ok(Watchable { played, health, is_stalemate })
}

pub fn stalemate() -> Markup {
    html! { strong { "It is a stalemate." } " Neither side can ever win, so it goes on like this for ever." }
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
