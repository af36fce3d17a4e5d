//! A battle that a person plays. The address holds only their own picks, so it cannot give the computer's away.

use maud::{Markup, html};
use tiltyard::tools::{self, live};
use tiltyard::{Advice, Battle, OddsOptions, Pack, PlayOptions, Players, Side, Waiting};
use tiltyard_lab::chart::of_course;
use tiltyard_lab::{digits, means};

use super::battle::ending;
use super::odds::outcomes;
use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::viewer::{Health, Viewer};
use crate::widgets::{chart, lines, sentence};

struct Game<'g> {
    visit: &'g Visit,
    battle: Battle,
    /// The person's picks, and the battle as it stood before each.
    picks: Vec<(String, Battle)>,
    /// Why it has not got as far as the address says.
    hitch: Option<Markup>,
}

/// After so many picks in a row by the computer, nobody is still watching.
const MOST_IN_A_ROW: usize = 10_000;
const VEIL: &str = "hidden-";

pub fn work(visit: &Visit, job: &Job, pack: &Pack, sides: &Sides, start: &PlayOptions) -> Result<()> {
    let (call, mut options) = (sides.call(pack)?, job.options());
    let (players, choosers) = (options.players.clone(), call.choosers()?);
    let mut game = Game { visit, battle: call.start(start)?, picks: Vec::new(), hitch: None };
    game.hitch = game.catch_up(&options).err().map(|problem| html! { (problem) });
    let played_by = live::played_by(&game.battle, &options)?;
    let has_two_people = players.humans() == [true; 2] && choosers == [true; 2];

    let played = game.battle.played();
    let units: Vec<_> = sides.values(pack).iter().map(tools::model::for_host).collect();
    let viewer = Viewer {
        events: &played.events,
        health: Health::of(&played.events, &units).ending_as(&played.changed),
        ..Viewer::default()
    };
    let show = |odds: Markup, advice: Option<&Advice>| {
        job.show(html! {
            (odds)
            .card.turn {
                (game.hitch.clone().unwrap_or_default())
                @match game.battle.waiting().filter(|it| players.humans()[it.side as usize]) {
                    Some(waiting) => (game.question(waiting, advice, has_two_people)),
                    None => @if played.outcome.is_some() { p role="status" { (ending(sides, &played)) } },
                }
                (game.buttons(start))
                (lines(&played_by.lines()))
            }
            @if !played.events.is_empty() { .card { (viewer) } }
        });
    };

    options.players = live::advisers(&players);
    let is_solved = live::is_solved(&game.battle, &options).unwrap_or(false);
    if !is_solved {
        show(html! { .card.quiet { "Working out the odds…" } }, None);
    }
    // An error that lies ahead is no reason to end the game.
    let wants_advice = visit.address.get("worth").is_some() && game.battle.waiting().is_some();
    let advice = wants_advice.then(|| game.battle.advice(&options).ok()).flatten();
    let odds = match game.battle.odds(&options) {
        Ok(odds) if played.outcome.is_some() => html! { .card { (outcomes(None, sides, &odds)) } },
        Ok(odds) => {
            let how = [means::players(&odds), means::method(&odds)].concat();
            html! { .card { (outcomes(None, sides, &odds)) p.quiet { "The odds from here. " (sentence(&how.join(" "))) } } }
        }
        Err(error) => {
            html! { .card.quiet { "There are no odds, since the rules can meet an error: " (sentence(error.title())) "." } }
        }
    };
    show(odds, advice.as_ref());
    job.show_more(is_solved.then(|| game.course(&options)).flatten());
    Ok(())
}

/// The first side's edge where a battle stands, if it is solved.
fn edge(battle: &Battle, options: &OddsOptions) -> Option<f64> {
    let Some(waiting) = battle.waiting() else { return battle.odds(options).ok()?.edge.mean };
    let worths = battle.advice(options).ok()?.options.into_iter().map(|it| Some(it.worth? * it.share?));
    Some(worths.sum::<Option<f64>>()? * if waiting.side == Side::First { 1.0 } else { -1.0 })
}

/// A pick that the next person at the screen cannot read from the address.
fn veiled(position: usize, count: usize) -> String {
    let mut picks = (tools::new_seed()..).map(|number| format!("{VEIL}{number}"));
    picks.find(|pick| unveiled(pick, count) == Some(position)).expect("the numbers are endless")
}

fn unveiled(pick: &str, count: usize) -> Option<usize> {
    let number: u64 = pick.strip_prefix(VEIL)?.parse().ok()?;
    Some((number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % count)
}

impl Game<'_> {
    /// Plays the person's picks, and the computer's between them.
    fn catch_up(&mut self, options: &OddsOptions) -> Result<()> {
        let (mut picks, mut in_a_row) = (self.visit.address.all("pick").into_iter(), 0);
        while let Some(waiting) = self.battle.waiting().cloned() {
            if !options.players.humans()[waiting.side as usize] {
                if in_a_row == MOST_IN_A_ROW {
                    let title = "The computer has made 10,000 picks in a row, and may never stop";
                    return Err(Problem::new(title, "Take a move back, or give it another player."));
                }
                self.battle.choose(self.battle.suggest_unless(options)?)?;
                in_a_row += 1;
                continue;
            }
            let Some(pick) = picks.next() else { break };
            let position = live::position_by_name(&waiting.options, &pick.as_str().into());
            let Some(position) = position.or_else(|| unveiled(&pick, waiting.options.len())) else {
                let advice = "The rules or the numbers have changed, so the battle goes on from here.";
                return Err(Problem::new(format!("`{pick}` is no longer an option at this point"), advice));
            };
            let before = self.battle.clone();
            self.battle.choose(waiting.options[position].clone())?;
            self.picks.push((pick, before));
            in_a_row = 0;
        }
        Ok(())
    }

    /// This page with so many of the picks, and perhaps one more.
    fn after(&self, count: usize, more: Option<String>) -> String {
        let picks = self.picks[..count].iter().map(|(pick, _)| pick.clone());
        self.visit.address.without(&["step"]).with_all("pick", picks.chain(more)).to_string()
    }

    fn question(&self, waiting: &Waiting, advice: Option<&Advice>, has_two_people: bool) -> Markup {
        let is_held = has_two_people && waiting.side == Side::First && waiting.other_options.len() > 1;
        let who = if has_two_people { format!("The {} side's", waiting.side.name()) } else { "Your".into() };
        html! {
            p.state { @for (name, value) in live::summary(&self.battle, true) { span.chip { (name) " " strong { (value) } } " " } }
            h2 { (who) " choice: " (waiting.name) @if waiting.other_options.len() > 1 { ", while the other side chooses too" } }
            .options {
                @for (at, option) in waiting.options.iter().enumerate() {
                    @let worth = advice.map(|advice| (advice, &advice.options[at]));
                    a.button.best[worth.is_some_and(|(_, it)| it.share > Some(0.0))] href=(self.after(self.picks.len(), Some(if is_held { veiled(at, waiting.options.len()) } else { option.to_string() }))) {
                        (option)
                        @if let Some((advice, worth)) = worth {
                            @for text in digits::worth(worth, advice).iter().filter(|it| !it.is_empty()) { " " small { (text) } }
                        }
                    }
                }
            }
            @if let Some(advice) = advice { p.quiet { (sentence(&digits::advice(advice))) } }
        }
    }

    fn buttons(&self, start: &PlayOptions) -> Markup {
        let (address, shows_worths) = (&self.visit.address, self.visit.address.get("worth").is_some());
        let number = if let tiltyard::Dice::Seeded { number, .. } = start.dice { number.wrapping_add(1) } else { 0 };
        html! {
            p.buttons {
                @if let Some(count) = self.picks.len().checked_sub(1) { a.button href=(self.after(count, None)) { "Undo" } }
                a.button href=(address.with_all("worth", (!shows_worths).then_some("shown"))) {
                    @if shows_worths { "Hide the worths" } @else { "Show what each is worth" }
                }
                a.button href=(address.without(&["step", "dice", "choice", "pick"]).with("number", number)) { "Another battle" }
            }
        }
    }

    /// How the edge has gone, from one of the person's picks to the next.
    fn course(&self, options: &OddsOptions) -> Option<Markup> {
        let battles = self.picks.iter().map(|(_, before)| before).chain([&self.battle]);
        let edges: Vec<f64> = battles.map(|battle| edge(battle, options)).collect::<Option<_>>()?;
        (edges.len() > 1).then(|| chart(&[of_course(&edges, Players::goal(&options.players))]))
    }
}
