//! All that the pack says, kept where the world can read it every step.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard::Pack;

use crate::Result;
use crate::error::refuse;
use crate::rules::Rules;

pub const FUNCTIONS: &[&str] = &["body", "checked", "fed", "wound", "stands_ground", "would_hunt", "pace"];

macro_rules! numbers {
    ($($name:ident,)+) => {
        /// The pack's params of the same names, which say what each means.
        pub struct Numbers {
            $(pub $name: f64,)+
        }

        impl Numbers {
            fn read(rules: &Rules) -> Result<Numbers> {
                Ok(Numbers { $($name: rules.constant(stringify!($name))?,)+ })
            }
        }
    };
}

numbers! {
    side, scale, pond_spacing, pond_radius, drink_seconds, plants_a_hectare, harmful_share,
    graze_seconds, regrow_seconds, pickups_a_hectare, pickup_return_seconds, rot_seconds, smell, sense_range,
    windup_seconds, swing_seconds, recover_seconds, swing_degrees, rest_seconds, walking_rest, second_wind,
    hungry_below, day_hunger, thirsty_below, hurt_below, stealth, wariness, pounce,
    hunt_seconds, flight_seconds, leash, stroll, grazer_day, grazer_night, hunter_day,
    hunter_night, nap_seconds, first_share, birth_chance, infancy_seconds, day_seconds, light_share, checks_a_day,
    healing, pickup_times, pickup_seconds, plant_kg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Diet {
    Meat,
    Plants,
    Both,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Species {
    pub name: String,
    pub diet: Diet,
    pub day_sight: f64,
    pub night_sight: f64,
    /// In degrees.
    pub field: f64,
    pub count: u32,
}

/// A species at one level.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Body {
    pub weight: f64,
    /// From its middle to its edge.
    pub size: f64,
    pub speed: f64,
    pub walk: f64,
    pub stamina: f64,
    pub strength: f64,
    pub intelligence: i64,
    /// The food and the water that it can hold.
    pub capacity: f64,
    pub water: f64,
    pub bite: f64,
    pub reach: f64,
    pub paw: f64,
    /// The EXP at which the level starts.
    pub exp: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Vitals {
    pub level: u8,
    pub exp: f64,
    pub health: f64,
    pub food: f64,
    pub water: f64,
    /// The health that the last check took for lack of each.
    pub hunger: f64,
    pub thirst: f64,
}

/// An animal as another can judge it: its species, its level, and its health in twentieths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look(u16, u8, u8);

/// What one animal makes of another.
#[derive(Clone, Copy)]
pub struct Judgement {
    /// The health that its blow would cost the other.
    pub wound: f64,
    pub stands_ground: bool,
    pub would_hunt: bool,
}

const HEALTH_STEPS: f64 = 20.0;
const MOST_SPECIES: usize = 1000;
const MOST_ANIMALS: f64 = 1_000_000.0;
const MOST_PLANTS: f64 = 10_000_000.0;

pub struct Nature {
    pub rules: Rules,
    pub numbers: Numbers,
    pub species: Vec<Species>,
    pub adult: u8,
    /// By species and level.
    bodies: Vec<Vec<Body>>,
    /// By species: the cosine of half its field of sight.
    pub fields: Vec<f64>,
    /// By health.
    paces: Vec<f64>,
    judgements: FxHashMap<(Look, Look), Judgement>,
}

impl Look {
    pub fn healthy(species: u16, level: u8) -> Look {
        Look(species, level, HEALTH_STEPS as u8)
    }

    pub fn of(species: u16, vitals: &Vitals) -> Look {
        Look(species, vitals.level, (vitals.health.clamp(0.0, 1.0) * HEALTH_STEPS).ceil() as u8)
    }
}

impl Nature {
    pub fn of(pack: &Pack) -> Result<Nature> {
        let rules = Rules::new(pack.clone(), FUNCTIONS)?;
        let (numbers, species): (_, Vec<Species>) = (Numbers::read(&rules)?, rules.constant("species")?);
        let (adult, last_level): (u8, u8) = (rules.constant("adult")?, rules.constant("last_level")?);
        let animals = numbers.scale * species.iter().map(|kind| f64::from(kind.count)).sum::<f64>();
        let hectares = numbers.scale * numbers.side * numbers.side / 10_000.0;
        let things = hectares
            * (numbers.plants_a_hectare + numbers.pickups_a_hectare + 10_000.0 / numbers.pond_spacing.powi(2)).max(3.0);
        if species.len() > MOST_SPECIES || animals > MOST_ANIMALS || !(0.0..=MOST_PLANTS).contains(&things) {
            let advice = format!(
                "it has {} species, {animals:.0} animals and {things:.0} plants, and the limits are {MOST_SPECIES}, {MOST_ANIMALS} and {MOST_PLANTS}",
                species.len()
            );
            return refuse("this world is too large", advice);
        }
        if adult > last_level
            || numbers.checks_a_day < 1.0
            || numbers.day_seconds < numbers.checks_a_day
            || hectares <= 0.0
        {
            return refuse(
                "this world cannot run",
                "it needs some land, an `adult` level, and a second or more between checks",
            );
        }
        let bodies =
            species.iter().map(|kind| (0..=last_level).map(|level| rules.call("body", (&kind.name, level))).collect());
        let paces = (0..=HEALTH_STEPS as u8).map(|step| rules.call("pace", [f64::from(step) / HEALTH_STEPS]));
        let fields = species.iter().map(|kind| libm::cos(kind.field.to_radians() / 2.0)).collect();
        let (bodies, paces) = (bodies.collect::<Result<_>>()?, paces.collect::<Result<_>>()?);
        Ok(Nature { rules, numbers, species, adult, bodies, fields, paces, judgements: FxHashMap::default() })
    }

    pub fn levels(&self) -> usize {
        self.bodies.first().map_or(0, Vec::len)
    }

    /// Past the last level, that of the last.
    pub fn body(&self, species: u16, level: u8) -> &Body {
        let bodies = &self.bodies[usize::from(species)];
        &bodies[usize::from(level).min(bodies.len() - 1)]
    }

    pub fn kind(&self, species: u16) -> &Species {
        &self.species[usize::from(species)]
    }

    /// How many of a species the land holds.
    pub fn count(&self, species: u16) -> u32 {
        (f64::from(self.kind(species).count) * self.numbers.scale).ceil() as u32
    }

    pub fn pace(&self, Look(.., health): Look) -> f64 {
        self.paces[usize::from(health)]
    }

    pub fn judge(&mut self, own: Look, other: Look) -> Result<Judgement> {
        if let Some(known) = self.judgements.get(&(own, other)) {
            return Ok(*known);
        }
        let two = [own, other].map(|Look(species, level, health)| {
            json!({"species": self.kind(species).name, "level": level, "health": f64::from(health) / HEALTH_STEPS})
        });
        let (wound, stands_ground) = (self.rules.call("wound", &two)?, self.rules.call("stands_ground", &two)?);
        let judgement = Judgement { wound, stands_ground, would_hunt: self.rules.call("would_hunt", &two)? };
        self.judgements.insert((own, other), judgement);
        Ok(judgement)
    }

    pub fn checked(&self, species: u16, vitals: Vitals) -> Result<Vitals> {
        self.rules.call("checked", (&self.kind(species).name, vitals))
    }

    pub fn fed(&self, species: u16, vitals: Vitals, kg: f64, is_harmful: bool) -> Result<Vitals> {
        self.rules.call("fed", (&self.kind(species).name, vitals, kg, is_harmful))
    }
}
