//! The exact odds of an attack, and the best team for it.
//!
//! A match's chance follows from its three bouts', and a bout's from one battler and the few supporters that help it.
//! So each monster is solved against each guard once for each set of helpers that makes it different, and the search
//! only looks those up. It tries battlers in order of the best that they could do, and stops where that cannot beat the
//! best team so far.

use std::collections::BTreeMap;

use serde::Serialize;
use tiltyard::{Dice, Method, Outcome, Value};

use super::hills::{BATTLERS, SUPPORTERS};
use super::{Castle, Monster, Realm, Team, Trainer};
use crate::Result;
use crate::error::refuse;
use crate::rules::arguments;

#[derive(Clone, Debug, Serialize)]
pub struct Forecast {
    #[serde(flatten)]
    pub method: Method,
    /// The challenger's chance to take the match.
    pub win: f64,
    /// And each bout. `None` if a changed pack's match does not follow from its bouts, on which the advice rests too.
    pub bouts: Option<Vec<f64>>,
    pub team: Team,
    pub castle: Castle,
}

/// A gain smaller than this is the solver's rounding.
const NO_GAIN: f64 = 1e-9;

/// One of the trainer's monsters as a battler.
struct Candidate {
    /// The species that change it when they support it.
    helpers: Vec<usize>,
    /// For each set of those that a team has room for: its chance against each guard.
    chances: BTreeMap<Vec<usize>, [f64; BATTLERS]>,
}

impl Candidate {
    fn best(&self, place: usize) -> f64 {
        self.chances.values().map(|chances| chances[place]).fold(0.0, f64::max)
    }

    fn chance(&self, place: usize, supporters: &[usize]) -> f64 {
        let helping: Vec<usize> = supporters.iter().copied().filter(|species| self.helpers.contains(species)).collect();
        self.chances[&helping][place]
    }
}

/// Every set of up to three of these, smallest first, each in their order.
fn sets(items: &[usize]) -> Vec<Vec<usize>> {
    let mut sets = vec![Vec::new()];
    let mut grown = 0;
    while let Some(set) = sets.get(grown).filter(|set| set.len() < SUPPORTERS).cloned() {
        let later = items.iter().filter(|item| set.last().is_none_or(|last| *item > last));
        sets.extend(later.map(|item| [&set[..], &[*item]].concat()));
        grown += 1;
    }
    sets
}

/// The monsters of each species, by their places in the list.
fn by_species(monsters: &[Monster]) -> Vec<Vec<usize>> {
    let mut kinds: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    monsters.iter().enumerate().for_each(|(at, monster)| kinds.entry(&monster.species).or_default().push(at));
    kinds.into_values().collect()
}

impl Realm<'_> {
    /// A monster as it enters a bout.
    fn battler<'m>(self, monster: &Monster, supporters: impl IntoIterator<Item = &'m Monster>) -> Result<Value> {
        self.0
            .rules
            .call("battler", (monster.fighter(), supporters.into_iter().map(Monster::fighter).collect::<Vec<_>>()))
    }

    fn battlers(self, team: &Team) -> Result<Vec<Value>> {
        team.battlers.iter().map(|battler| self.battler(battler, &team.supporters)).collect()
    }

    fn bout_chance(self, guard: &Value, raider: &Value) -> Result<f64> {
        Ok(self.0.rules.chance("bout", (guard, raider), Outcome::Loss)?.0)
    }

    pub fn forecast(self, castle: Castle, team: Team) -> Result<Forecast> {
        let (win, method) = self.0.rules.chance("siege", (castle.team.fighters(), team.fighters()), Outcome::Loss)?;
        let (guards, raiders) = (self.battlers(&castle.team)?, self.battlers(&team)?);
        let bouts: Vec<f64> = guards
            .iter()
            .zip(&raiders)
            .map(|(guard, raider)| self.bout_chance(guard, raider))
            .collect::<Result<_>>()?;
        let from_bouts: f64 = self.0.rules.call("match_chance", [&bouts])?;
        let adds_up = (from_bouts - win).abs() <= 1e-6 + 4.0 * method.error();
        Ok(Forecast { method, win, bouts: adds_up.then_some(bouts), team, castle })
    }

    /// The lines of the log that tell of buffs: those of a whole match, or with no castle those from supporters alone.
    pub fn buffs(self, team: &Team, castle: Option<&Castle>) -> Result<Vec<String>> {
        let supporters: Vec<_> = team.supporters.iter().map(Monster::fighter).collect();
        let calls = match castle {
            Some(castle) => vec![("siege", arguments((castle.team.fighters(), team.fighters())))],
            None => team.battlers.iter().map(|it| ("battler", arguments((it.fighter(), &supporters)))).collect(),
        };
        let mut lines = Vec::new();
        for (name, arguments) in calls {
            // Not the save's own dice, which would give the match away.
            let events = self.0.rules.play(name, &arguments, Dice::Seeded { seed: 0, number: 0 })?.events;
            lines.extend(events.into_iter().filter(|event| event.kind == "buff").map(|event| event.text));
        }
        Ok(lines)
    }

    /// Strongest first, and enough for a team.
    pub(super) fn squad(self, owner: &Trainer) -> Result<Vec<Monster>> {
        let mut monsters = self.monsters(owner)?;
        if monsters.len() < BATTLERS {
            return refuse(
                format!("a team needs {BATTLERS} battlers"),
                format!("{} has {}; capture more", owner.name, monsters.len()),
            );
        }
        monsters.sort_by_key(|monster| -monster.card.power);
        Ok(monsters)
    }

    /// Which of these kinds of monster change a battler when they support it.
    fn helpers(self, battler: &Monster, monsters: &[Monster], kinds: &[Vec<usize>]) -> Result<Vec<usize>> {
        let (alone, mut helpers) = (self.battler(battler, [])?, Vec::new());
        for (kind, members) in kinds.iter().enumerate() {
            if self.battler(battler, [&monsters[members[0]]])? != alone {
                helpers.push(kind);
            }
        }
        Ok(helpers)
    }

    /// The three strongest, and the supporters that help most of them.
    pub fn usual_team(self, owner: &Trainer) -> Result<Team> {
        let mut battlers = self.squad(owner)?;
        let others = battlers.split_off(BATTLERS);
        let (kinds, mut helps) = (by_species(&others), BTreeMap::new());
        for battler in &battlers {
            self.helpers(battler, &others, &kinds)?.into_iter().for_each(|kind| *helps.entry(kind).or_insert(0) += 1);
        }
        let mut helpers: Vec<(usize, i32)> = helps.into_iter().collect();
        helpers.sort_by_key(|(_, count)| -count);
        let supporters = helpers.iter().take(SUPPORTERS).map(|(kind, _)| others[kinds[*kind][0]].clone()).collect();
        Ok(Team { battlers, supporters })
    }

    /// The battlers, their order and their supporters that are likeliest to beat this castle.
    pub fn best_team(self, owner: &Trainer, castle: &Castle) -> Result<Team> {
        Ok(self.best_of(&self.squad(owner)?, castle)?.0)
    }

    /// Of enough monsters for a team. With its chance, if a match follows from its bouts.
    pub(super) fn best_of(self, monsters: &[Monster], castle: &Castle) -> Result<(Team, f64)> {
        let (guards, kinds) = (self.battlers(&castle.team)?, by_species(monsters));
        let candidates = monsters.iter().map(|monster| self.candidate(monster, monsters, &kinds, &guards));
        let candidates = candidates.collect::<Result<Vec<_>>>()?;
        let ranked = [0, 1, 2].map(|place| {
            let mut ranked: Vec<(usize, f64)> = candidates.iter().map(|it| it.best(place)).enumerate().collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            ranked
        });
        let match_chance = |bouts: [f64; BATTLERS]| self.0.rules.call::<f64>("match_chance", [bouts]);

        let (mut most, mut best) = (-1.0, ([0, 1, 2], Vec::new()));
        for &(first, a) in &ranked[0] {
            for &(second, b) in ranked[1].iter().filter(|(second, _)| *second != first) {
                if match_chance([a, b, ranked[2][0].1])? <= most + NO_GAIN {
                    break;
                }
                for &(third, c) in ranked[2].iter().filter(|(third, _)| ![first, second].contains(third)) {
                    if match_chance([a, b, c])? <= most + NO_GAIN {
                        break;
                    }
                    let three = [first, second, third];
                    let spare = |kind: usize| kinds[kind].iter().rev().copied().find(|member| !three.contains(member));
                    let is_useful = |kind: &usize| {
                        spare(*kind).is_some() && three.iter().any(|it| candidates[*it].helpers.contains(kind))
                    };
                    for set in sets(&(0..kinds.len()).filter(is_useful).collect::<Vec<_>>()) {
                        let chance = match_chance([0, 1, 2].map(|place| candidates[three[place]].chance(place, &set)))?;
                        if chance > most + NO_GAIN {
                            (most, best) = (chance, (three, set.iter().filter_map(|kind| spare(*kind)).collect()));
                        }
                    }
                }
            }
        }
        let chosen = |places: &[usize]| places.iter().map(|at| monsters[*at].clone()).collect();
        Ok((Team { battlers: chosen(&best.0), supporters: chosen(&best.1) }, most))
    }

    fn candidate(
        self,
        monster: &Monster,
        monsters: &[Monster],
        kinds: &[Vec<usize>],
        guards: &[Value],
    ) -> Result<Candidate> {
        let helpers = self.helpers(monster, monsters, kinds)?;
        let (mut solved, mut chances) = (Vec::<(Value, [f64; BATTLERS])>::new(), BTreeMap::new());
        for set in sets(&helpers) {
            let raider = self.battler(monster, set.iter().map(|kind| &monsters[kinds[*kind][0]]))?;
            let at = solved.iter().position(|(known, _)| *known == raider).unwrap_or(solved.len());
            if at == solved.len() {
                let [a, b, c] = [0, 1, 2].map(|place| self.bout_chance(&guards[place], &raider));
                solved.push((raider, [a?, b?, c?]));
            }
            chances.insert(set, solved[at].1);
        }
        Ok(Candidate { helpers, chances })
    }
}
