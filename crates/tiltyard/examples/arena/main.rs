//! You fight one monster after another, which the computer plays, by rules that are reloaded whenever they are saved.
//!
//! `cargo run --example arena`, and edit `rules/` beside this file. Type a blow or its number; `q` quits.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tiltyard::{Battle, Error, Function, OddsOptions, Outcome, Pack, PlayOptions, Players, Side, Value};

#[derive(Serialize, Deserialize)]
struct Fighter {
    name: String,
    hp: i32,
    armour: i32,
    weapon: String,
}

/// What the game reads of a battle's state.
#[derive(Deserialize)]
struct Fighters {
    hero: Fighter,
    monster: Fighter,
}

/// The handles are found once for each load, so rules that lack one are refused before they are used.
struct Rules {
    next_monster: Function,
    rested: Function,
    fight: Function,
}

impl Rules {
    fn load(folder: &Path) -> Result<Rules, Error> {
        let pack = Pack::load(folder)?;
        Ok(Rules {
            next_monster: pack.function("next_monster")?,
            rested: pack.function("rested")?,
            fight: pack.function("fight")?,
        })
    }
}

fn last_saved(folder: &Path) -> Option<SystemTime> {
    folder.read_dir().ok()?.filter_map(|file| file.ok()?.metadata().ok()?.modified().ok()).max()
}

struct Game {
    hero: Fighter,
    /// It keeps the rules that it started with.
    battle: Option<Battle>,
    dice: fastrand::Rng,
}

impl Game {
    /// Plays on after a line that the person has typed, up to their next choice.
    fn turn(&mut self, rules: &Rules, typed: &str) -> Result<(), Error> {
        let Some(battle) = &mut self.battle else { return self.meet(rules) };
        let mut numbered = (1..).zip(battle.waiting().into_iter().flat_map(|waiting| &waiting.options));
        let by_number = numbered.find(|(number, _)| typed.parse() == Ok(*number)).map(|(_, option)| option);
        let mut events = battle.choose(by_number.cloned().unwrap_or(typed.into()))?;
        while battle.waiting().is_some_and(|waiting| waiting.side == Side::Second) {
            events.extend(battle.choose(battle.suggest(&Players::named("search:500")?)?)?);
        }
        events.iter().filter(|event| event.kind != "choice").for_each(|event| println!("  {}", event.text));
        self.show(rules)
    }

    fn meet(&mut self, rules: &Rules) -> Result<(), Error> {
        let played = rules.next_monster.play_with(&[], |low, high| self.dice.i64(low..=high))?;
        let Some(monster) = played.value else { return Ok(()) };
        let (name, mut options) = (monster.to::<Fighter>()?.name, OddsOptions::default());
        let fight = rules.fight.with_arguments(&[Value::of(&self.hero)?, monster])?;
        options.players = Players::named("rated")?;
        println!("Here comes the {name}. You win {:.1}% of such fights.", 100.0 * fight.odds(&options)?.outcomes.win);
        self.battle = Some(fight.start(&PlayOptions::seeded(self.dice.u64(..)))?);
        self.show(rules)
    }

    /// Asks the person's choice, or ends the battle.
    fn show(&mut self, rules: &Rules) -> Result<(), Error> {
        let Some(battle) = &self.battle else { return Ok(()) };
        let Fighters { hero, monster } = battle.state().to()?;
        self.hero = hero;
        if let Some(waiting) = battle.waiting() {
            println!(
                "You have {} HP, and the {} has {}. Which {}?",
                self.hero.hp, monster.name, monster.hp, waiting.name
            );
            (1..).zip(&waiting.options).for_each(|(number, option)| println!("  {number}) {option}"));
        } else if self.battle.take().and_then(|battle| battle.outcome()) == Some(Outcome::Win) {
            self.hero.hp = rules.rested.call(&[self.hero.hp.into()])?.to()?;
            println!("The {} falls. You rest, and have {} HP. Enter goes on.", monster.name, self.hero.hp);
        }
        Ok(())
    }
}

fn main() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arena/rules");
    let folder = std::env::args_os().nth(1).map_or(own.into(), PathBuf::from);
    let (mut saved, mut rules) = (last_saved(&folder), Rules::load(&folder).unwrap_or_else(|error| quit(&error)));
    let hero = Fighter { name: "Hero".into(), hp: 40, armour: 1, weapon: "1d8+1".into() };
    let mut game = Game { hero, battle: None, dice: fastrand::Rng::new() };
    println!("Enter starts, and q quits. The rules are in {}.", folder.display());

    for line in std::io::stdin().lines().map_while(Result::ok).take_while(|line| line.trim() != "q") {
        if std::mem::replace(&mut saved, last_saved(&folder)) != saved {
            match Rules::load(&folder).map(|new| rules = new) {
                Ok(()) => println!("The rules have been reloaded, and hold from the next fight."),
                Err(error) => println!("{error}\nThe old rules stand."),
            }
        }
        if let Err(error) = game.turn(&rules, line.trim()) {
            println!("{error}");
        }
        if game.hero.hp <= 0 {
            return println!("You fall.");
        }
    }
}

fn quit(error: &Error) -> ! {
    eprintln!("{error}");
    std::process::exit(2)
}
