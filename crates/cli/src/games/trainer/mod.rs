//! `tiltyard trainer`

mod economy;

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;
use tiltyard::{Outcome, Played};
use tiltyard_games::trainer::{Bunicorn, Fight, Fought, Offer, Start, Trainer, World, span};

use super::{Screen, Shown, chance, headed};
use crate::arguments::trainer::{self as arguments, Command};
use crate::commands::new_seed;
use crate::show::{self, bold, colour_of, faint, painted, printable};

pub fn run(arguments: &arguments::Trainer) -> Shown {
    let screen = Screen { game: "trainer", save: &arguments.save, now: arguments.now, is_json: arguments.json };
    let clock = arguments
        .now
        .unwrap_or_else(|| SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() as i64));
    let open = || World::open(&arguments.save);
    let Some(command) = &arguments.command else { return standing(screen, &mut open()?, clock) };
    match command {
        Command::Start { name, element, rules, seed } => {
            let start = Start { name, element, seed: seed.unwrap_or_else(new_seed), clock };
            let pack = rules.load("bunicorn")?;
            standing(
                screen,
                &mut crate::interrupt::uninterrupted(|| World::start(&arguments.save, &pack, start))?,
                clock,
            )
        }
        Command::Buy => {
            let (bunicorn, price) = open()?.act(clock, |camp| Ok((camp.buy_bunicorn()?, camp.bunicorn_price()?)))?;
            let text = || {
                format!(
                    "Bought bunicorn #{} for {price}.\n\n{}",
                    bunicorn.id,
                    bunicorns(std::slice::from_ref(&bunicorn))
                )
            };
            screen.show(&json!({"bunicorn": bunicorn, "price": price}), text)
        }
        Command::Enemies(stakes) => {
            let offer = open()?.act(clock, |camp| camp.look_over(stakes.bunicorn, stakes.stamina))?;
            let flags = [("with", stakes.bunicorn), ("stamina", stakes.stamina)].into_iter();
            let flags: String = flags.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect();
            screen.show(&offer, || {
                enemies(&offer) + &screen.hint("To fight", &format!("fight {}{flags}", offer.best_for_bur))
            })
        }
        Command::Fight { enemy, stakes } => {
            let fought = open()?.act(clock, |camp| camp.fight(*enemy, stakes.bunicorn, stakes.stamina))?;
            screen.show(&fought, || fight(&fought))
        }
        Command::Wait { time } => {
            let (waited, trainer) = open()?.act(clock, |camp| camp.wait(*time))?;
            screen.show(&json!({"waited": waited, "trainer": trainer}), || {
                format!("Waited {}. {}\n", span(waited), stamina(&trainer))
            })
        }
        Command::Ledger(last) => screen.ledger(&open()?.look(clock, |camp| camp.ledger(last.count.into()))?, moment),
        Command::Battles(last) => {
            let all = open()?.look(clock, |camp| camp.fights(last.count.into()))?;
            screen.show(&json!({"battles": all}), || fights(&all))
        }
        Command::Replay(replay) => {
            let replayed = open()?.look(clock, |camp| camp.replay(replay.battle.into()))?;
            let result = if replayed.played.outcome == Some(Outcome::Win) { "win" } else { "loss" };
            screen.replay(replay, &replayed, || format!("{}\nA {result}.\n", log(&replayed.played)))
        }
        Command::Simulate { players, visits, season } => economy::run(screen, season, *players, *visits),
    }
}

/// A time that is counted from the trainer's start.
fn moment(seconds: i64) -> String {
    format!("day {}, {:02}:{:02}", seconds / 86_400 + 1, seconds / 3600 % 24, seconds / 60 % 60)
}

fn stamina(trainer: &Trainer) -> String {
    let wait = match (trainer.ready_in, trainer.full_in) {
        (0, 0) => String::new(),
        (0, full) => format!(", full in {}", span(full)),
        (ready, _) => format!(", enough for a fight in {}", span(ready)),
    };
    format!("Stamina is {} of {}{wait}.", trainer.stamina, trainer.most_stamina)
}

fn progress(trainer: &Trainer) -> String {
    let xp = if trainer.next_level > 0 {
        format!(" with {} of {} XP", trainer.xp, trainer.next_level)
    } else {
        String::new()
    };
    format!("level {}{xp}, power {}, and has {}", trainer.level, trainer.power, trainer.bur)
}

fn standing(screen: Screen, world: &mut World, clock: i64) -> Shown {
    let (trainer, all, price) =
        world.look(clock, |camp| Ok((camp.trainer()?, camp.bunicorns()?, camp.bunicorn_price()?)))?;
    screen.show(&json!({"trainer": trainer, "bunicorns": all}), || {
        let heading =
            format!("{} ({}) is {}.", bold(&printable(&trainer.name)), printable(&trainer.element), progress(&trainer));
        let hints = screen.hint("To see the enemies", "enemies")
            + &screen.hint(&format!("For another bunicorn, at {price}"), "buy");
        format!("{heading}\n{}\n\n{}\n{hints}", stamina(&trainer), bunicorns(&all))
    })
}

fn bunicorns(all: &[Bunicorn]) -> String {
    let mut table = headed("rllrl", &["#", "element", "stars", "base power", "attributes"]);
    for bunicorn @ Bunicorn { id, traits, .. } in all {
        let bonus = (traits.bonus > 0).then(|| format!("bonus {}", traits.bonus));
        let attributes: Vec<String> =
            traits.attributes.iter().map(|it| format!("{} {}", it.element, it.value)).chain(bonus).collect();
        let stars = "★".repeat(traits.stars.clamp(0, 10) as usize);
        table.row([
            id.to_string(),
            printable(&traits.element),
            stars,
            bunicorn.whole_power().to_string(),
            printable(&attributes.join(", ")),
        ]);
    }
    table.to_string()
}

fn enemies(offer: &Offer) -> String {
    let mut table = headed("rlrrrrrl", &["", "element", "power", "you win", "XP", "BUR", "BUR on average"]);
    for (number, choice) in (1..).zip(&offer.enemies) {
        let best = match (number == offer.best_for_bur, number == offer.best_for_xp) {
            (true, true) => "the best pick",
            (true, false) => "the best pick for BUR",
            (false, true) => "the best pick for XP",
            _ => "",
        };
        let enemy = [
            number.to_string(),
            printable(&choice.enemy.element),
            choice.enemy.power.to_string(),
            chance(choice.win, &choice.method),
        ];
        let bur = [1.0, choice.win].map(|share| format!("{:.2}", share * choice.bur.coins()));
        table.row(enemy.into_iter().chain([choice.xp.to_string()]).chain(bur).chain([bold(best)]));
    }
    let least_sure = offer.enemies.iter().map(|choice| &choice.method).max_by(|a, b| a.error().total_cmp(&b.error()));
    let method = least_sure.map(|method| show::method(method, "fight", true)).unwrap_or_default();
    let heading = format!("With bunicorn #{}, for {} stamina:", offer.bunicorn.id, offer.stamina);
    format!(
        "{heading}\n\n{table}\n{method}{}\n",
        faint(&format!("They change after a fight, or in {}.", span(offer.changes_in)))
    )
}

fn log(played: &Played) -> String {
    show::log::events(&played.events, played.events_left_out, false)
}

fn fight(Fought { fight, levels_gained, trainer, played }: &Fought) -> String {
    let result = match fight.won {
        true => painted(colour_of(Outcome::Win).bold(), &format!("You win {} XP and {}.", fight.xp, fight.bur)),
        false => painted(colour_of(Outcome::Loss).bold(), "You lose."),
    };
    let (up, battle) =
        (if *levels_gained > 0 { " Level up!" } else { "" }, faint(&format!("(battle {})", fight.battle)));
    format!(
        "{}\n{result}{} {battle}\n{} is {}.\n{}\n",
        log(played),
        bold(up),
        printable(&trainer.name),
        progress(trainer),
        stamina(trainer)
    )
}

fn fights(all: &[Fight]) -> String {
    let mut table = headed("rlrlrrlrr", &["battle", "", "bunicorn", "enemy", "power", "stamina", "", "XP", "BUR"]);
    for Fight { battle, time, bunicorn, enemy, stamina, won, xp, bur } in all {
        let first = [
            battle.to_string(),
            moment(*time),
            format!("#{bunicorn}"),
            printable(&enemy.element),
            enemy.power.to_string(),
        ];
        let last = [
            stamina.to_string(),
            if *won { "won" } else { "lost" }.into(),
            xp.to_string(),
            format!("{:.2}", bur.coins()),
        ];
        table.row(first.into_iter().chain(last));
    }
    if all.is_empty() { "There have been no fights yet.\n".into() } else { table.to_string() }
}
