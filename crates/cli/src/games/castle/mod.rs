//! `tiltyard castle`

mod economy;
mod screens;

use serde_json::json;
use tiltyard::tools::words::counted;
use tiltyard_games::castle::{Realm, Team, Terms, Trainer, World};

use super::{Screen, Shown};
use crate::arguments::castle::{self as arguments, Castle, Command};
use crate::commands::new_seed;
use crate::failure::quoted;
use crate::show::{bold, printable};

type Answer<T> = tiltyard_games::Result<T>;

/// After a wait, this many of the attacks on the player's castle are listed.
const MOST_NEWS: i64 = 20;

pub fn run(castle: &Castle) -> Shown {
    let screen = Screen { game: "castle", save: &castle.save, now: None, is_json: castle.json };
    match &castle.command {
        Some(Command::Start { rules, computers, seed }) => {
            let seed = seed.unwrap_or_else(new_seed);
            let pack = rules.load("etheremon")?;
            let mut world =
                crate::interrupt::uninterrupted(|| World::start(&castle.save, &pack, seed, usize::from(*computers)))?;
            let hills = world.look(|realm| realm.hills())?;
            let built = hills.iter().filter(|hill| hill.castle.is_some()).count();
            screen.show(&json!({"seed": seed.to_string(), "computers": computers, "hills": hills}), || {
                let (trainers, hills) =
                    (counted(usize::from(*computers), "computer trainer"), counted(hills.len(), "hill"));
                let made = format!(
                    "Started a world in {}, with {trainers} and castles on {built} of its {hills}.",
                    castle.save.display()
                );
                format!("{made}\n{}", screen.hint("Next", "join NAME"))
            })
        }
        Some(Command::Simulate { players, attacks, season }) => economy::run(screen, season, *players, *attacks),
        command => play(screen, &mut World::open(&castle.save)?, castle.player.as_deref(), command.as_ref()),
    }
}

impl arguments::Team {
    /// The team that is named, if one is.
    fn chosen(&self, realm: Realm, player: &Trainer) -> Option<Answer<Team>> {
        (!self.battlers.is_empty()).then(|| realm.team(player, &self.battlers, &self.supporters))
    }
}

fn play(screen: Screen, world: &mut World, name: Option<&str>, command: Option<&Command>) -> Shown {
    let Some(command) = command else { return standing(screen, world, name, "") };
    let whose = |realm: Realm, is_all: bool| (!is_all).then(|| realm.player(name)).transpose();
    match command {
        Command::Start { .. } | Command::Simulate { .. } => unreachable!("these need no world"),
        Command::Join { name } => {
            world.act(|realm| realm.join(name))?;
            standing(screen, world, Some(name), &format!("\n{}", screen.hint("Next", "hills")))
        }
        Command::Species => {
            let species = world.look(|realm| realm.species())?;
            screen.show(&json!({"species": species}), || screens::species(&species))
        }
        Command::Capture { species, pay } => {
            let (monster, price) = world.act(|realm| realm.capture(&realm.player(name)?, species, pay.currency))?;
            let text =
                || format!("Captured {} for {price}.\n\n{}", printable(&monster.name()), screens::monsters([&monster]));
            screen.show(&json!({"monster": monster, "price": price}), text)
        }
        Command::Monsters { trainer } => {
            let owner =
                |realm: Realm| trainer.as_ref().map_or_else(|| realm.player(name), |other| realm.trainer(other));
            let monsters = world.look(|realm| realm.monsters(&owner(realm)?))?;
            screen.show(&json!({"monsters": monsters}), || screens::monsters(&monsters))
        }
        Command::Transform { monster } => {
            let new = world.act(|realm| realm.transform(&realm.player(name)?, *monster))?;
            let text = || {
                format!("#{monster} has transformed into {}.\n\n{}", printable(&new.name()), screens::monsters([&new]))
            };
            screen.show(&json!({"monster": new}), text)
        }
        Command::Trade { monster, price, wanted, to } => {
            let terms = Terms { price: *price, wanted: *wanted, buyer: to.clone() };
            let (offer, is_done) = world.act(|realm| realm.offer(&realm.player(name)?, *monster, &terms))?;
            let text = || format!("{} {}.\n", if is_done { "Traded" } else { "Offered" }, screens::deal(&offer));
            screen.show(&json!({"offer": offer, "done": is_done}), text)
        }
        Command::Market => {
            let offers = world.look(|realm| realm.offers())?;
            screen.show(&json!({"offers": offers}), || screens::market(&offers))
        }
        Command::Accept { monster } => {
            let offer = world.act(|realm| realm.accept(&realm.player(name)?, *monster))?;
            screen.show(&json!({"offer": offer, "done": true}), || {
                format!("{} is yours, for {}.\n", printable(&offer.monster.name()), screens::terms(&offer))
            })
        }
        Command::Withdraw { monster } => {
            let offer = world.act(|realm| realm.withdraw(&realm.player(name)?, *monster))?;
            screen.show(&json!({"offer": offer, "done": false}), || {
                format!("{} is no longer on offer.\n", printable(&offer.monster.name()))
            })
        }
        Command::Hills => {
            let hills = world.look(|realm| realm.hills())?;
            screen.show(&json!({"hills": hills}), || {
                format!("{}\n{}", screens::hills(&hills), screen.hint("Your chances", "odds HILL"))
            })
        }
        Command::Build { hill, bricks, pay, team } => {
            let (castle, cost) = world.act(|realm| {
                let player = realm.player(name)?;
                let team = team.chosen(realm, &player).unwrap_or_else(|| realm.usual_team(&player))?;
                realm.build(&player, *hill, &team, bricks.map_or_else(|| realm.least_bricks(), Ok)?, pay.currency)
            })?;
            screen.show(&json!({"castle": castle, "cost": cost}), || {
                let built = format!(
                    "Built a castle of {} on hill {}, for {cost}.",
                    counted(castle.bricks as usize, "brick"),
                    castle.hill
                );
                format!(
                    "{built}\n{}\n{}",
                    screens::team(&castle.team),
                    screen.hint("To let the others attack it", "wait")
                )
            })
        }
        Command::Odds { hill, team } => {
            let forecast = world.look(|realm| {
                let player = realm.player(name)?;
                let castle = realm.target(&player, *hill)?;
                let team = team.chosen(realm, &player).unwrap_or_else(|| realm.best_team(&player, &castle))?;
                realm.forecast(castle, team)
            })?;
            screen.show(&forecast, || screens::forecast(screen, &forecast, team.battlers.is_empty(), name))
        }
        Command::Attack { hill, team } => {
            let attack = world.act(|realm| {
                let player = realm.player(name)?;
                let team = team
                    .chosen(realm, &player)
                    .unwrap_or_else(|| realm.best_team(&player, &realm.target(&player, *hill)?))?;
                realm.attack(&player, *hill, &team)
            })?;
            screen.show(&attack, || screens::attack(&attack))
        }
        Command::TakeDown => {
            let castle = world.act(|realm| realm.take_down(&realm.player(name)?))?;
            screen.show(&json!({"castle": castle}), || {
                format!("The castle on hill {} is down, and its guards are free.\n", castle.hill)
            })
        }
        Command::Wait { days } => {
            let (day, news) = world.act(|realm| {
                // Nobody need have joined for time to pass.
                let (player, before) = (
                    realm.player(name).map(Some).or_else(|error| name.map_or(Ok(None), |_| Err(error)))?,
                    realm.last_battle()?,
                );
                realm.wait(i64::from(*days))?;
                Ok((realm.day()?, player.map(|player| realm.matches(Some(&player), before, MOST_NEWS)).transpose()?))
            })?;
            screen.show(&json!({"day": day, "battles": news}), || match &news {
                Some(news) if !news.is_empty() => {
                    format!("It is day {day}. The latest attacks on your castle:\n{}", screens::matches(news))
                }
                Some(_) => format!("It is day {day}. Nobody attacked a castle of yours.\n"),
                None => format!("It is day {day}.\n"),
            })
        }
        Command::News => {
            let news = world.act(|realm| {
                let player = realm.player(name)?;
                let news = realm.news(&player)?;
                realm.read_news(&player, i64::MAX).map(|()| news)
            })?;
            screen.show(&json!({"news": news}), || screens::news(&news))
        }
        Command::Ledger { all, last } => {
            let ledger = world.look(|realm| realm.ledger(whose(realm, *all)?.as_ref(), last.count.into()))?;
            screen.ledger(&ledger, |day| format!("day {day}"))
        }
        Command::Ranking => {
            let ranking = world.look(|realm| realm.ranking())?;
            screen.show(&json!({"ranking": ranking}), || screens::ranking(&ranking))
        }
        Command::Battles { all, last } => {
            let matches = world.look(|realm| realm.matches(whose(realm, *all)?.as_ref(), 0, last.count.into()))?;
            screen.show(&json!({"battles": matches}), || screens::matches(&matches))
        }
        Command::Replay(replay) => {
            let replayed = world.look(|realm| realm.replay(replay.battle.into()))?;
            screen.replay(replay, &replayed, || screens::log(&replayed.played))
        }
    }
}

fn standing(screen: Screen, world: &mut World, name: Option<&str>, last_words: &str) -> Shown {
    let (player, day, purse, monsters, hills, ended, news) = world.look(|realm| {
        let player = realm.player(name)?;
        Ok((
            player.clone(),
            realm.day()?,
            realm.purse(&player)?,
            realm.monsters(&player)?,
            realm.hills()?,
            realm.last_castle_ended(&player)?,
            realm.news(&player)?,
        ))
    })?;
    let castle = hills.into_iter().filter_map(|hill| hill.castle).find(|castle| castle.owner == player);
    screen.show(
        &json!({"name": player.name, "day": day, "purse": purse, "castle": castle, "monsters": monsters}),
        || {
            let castle = castle
                .as_ref()
                .map_or(ended.map_or("no castle".into(), |day| format!("no castle since day {day}")), |it| {
                    format!("a castle of {} on hill {}", counted(it.bricks as usize, "brick"), it.hill)
                });
            let heading = format!(
                "{} has {}, {} and {castle}, on day {day}.",
                bold(&printable(&player.name)),
                purse[0],
                purse[1]
            );
            let words = name.map_or("news".into(), |name| format!("news --as {}", quoted(name)));
            let news =
                if news.is_empty() { String::new() } else { format!("\n{}", screen.hint("You have news", &words)) };
            format!("{heading}\n\n{}{news}{last_words}", screens::monsters(&monsters))
        },
    )
}
