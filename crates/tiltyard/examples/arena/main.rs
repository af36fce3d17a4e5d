//! A hero fights one monster after another, by rules that are reloaded whenever they are saved.
//!
//! `cargo run --example arena`, and edit `rules/` beside this file. Enter strikes a blow; `q` quits.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tiltyard::{Error, Function, OddsOptions, Pack, Value};

#[derive(Clone, Serialize, Deserialize)]
struct Fighter {
    name: String,
    hp: i32,
    armour: i32,
    weapon: String,
}

/// The handles are found once for each load, so rules that lack one are refused before they are used.
struct Rules {
    next_monster: Function,
    rested: Function,
    strike: Function,
    fight: Function,
}

impl Rules {
    fn load(folder: &Path) -> Result<Rules, Error> {
        let pack = Pack::load(folder)?;
        Ok(Rules {
            next_monster: pack.function("next_monster")?,
            rested: pack.function("rested")?,
            strike: pack.function("strike")?,
            fight: pack.function("fight")?,
        })
    }
}

fn last_saved(folder: &Path) -> Option<SystemTime> {
    folder.read_dir().ok()?.filter_map(|file| file.ok()?.metadata().ok()?.modified().ok()).max()
}

struct Game {
    hero: Fighter,
    monster: Option<Fighter>,
    dice: fastrand::Rng,
}

impl Game {
    fn turn(&mut self, rules: &Rules) -> Result<(), Error> {
        let Some(monster) = self.monster.clone() else { return self.meet(rules) };
        let monster = self.strike(rules, &self.hero.clone(), &monster)?;
        if monster.hp <= 0 {
            self.hero.hp = rules.rested.call(&[self.hero.hp.into()])?.to()?;
            println!("The {} falls. You rest, and have {} HP.", monster.name, self.hero.hp);
        } else {
            self.hero = self.strike(rules, &monster, &self.hero.clone())?;
        }
        self.monster = Some(monster).filter(|monster| monster.hp > 0);
        Ok(())
    }

    fn meet(&mut self, rules: &Rules) -> Result<(), Error> {
        let played = rules.next_monster.play_with(&[], |low, high| self.dice.i64(low..=high))?;
        let Some(value) = played.value else { return Ok(()) };
        let monster: Fighter = value.to()?;
        let odds = rules.fight.with_arguments(&[Value::of(&self.hero)?, value])?.odds(&OddsOptions::default())?;
        println!("Here comes the {}. You win {:.1}% of such fights.", monster.name, 100.0 * odds.outcomes.win);
        self.monster = Some(monster);
        Ok(())
    }

    /// Gives the defender as the blow leaves them.
    fn strike(&mut self, rules: &Rules, attacker: &Fighter, defender: &Fighter) -> Result<Fighter, Error> {
        let arguments = [Value::of(attacker)?, Value::of(defender)?];
        let played = rules.strike.play_with(&arguments, |low, high| self.dice.i64(low..=high))?;
        played.events.iter().for_each(|event| println!("  {}", event.text));
        played.changed.first().map_or(Ok(defender.clone()), |(_, left)| left.to())
    }
}

fn main() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arena/rules");
    let folder = std::env::args_os().nth(1).map_or(own.into(), PathBuf::from);
    let (mut saved, mut rules) = (last_saved(&folder), Rules::load(&folder).unwrap_or_else(|error| quit(&error)));
    let hero = Fighter { name: "Hero".into(), hp: 40, armour: 1, weapon: "1d8+1".into() };
    let mut game = Game { hero, monster: None, dice: fastrand::Rng::new() };
    println!("Enter plays on, and q quits. The rules are in {}.", folder.display());

    for _ in std::io::stdin().lines().map_while(Result::ok).take_while(|line| line.trim() != "q") {
        if std::mem::replace(&mut saved, last_saved(&folder)) != saved {
            match Rules::load(&folder).map(|new| rules = new) {
                Ok(()) => println!("The rules have been reloaded."),
                Err(error) => println!("{error}\nThe old rules stand."),
            }
        }
        if let Err(error) = game.turn(&rules) {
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
