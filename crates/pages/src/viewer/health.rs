//! Reads from a log who has how much HP. A line tells of a unit if it shows the unit's record, or its name and its HP.

use tiltyard::{Event, Value};

const MOST_GAUGES: usize = 24;

#[derive(Default)]
pub struct Health {
    pub gauges: Vec<Gauge>,
    /// For each event, the gauges that it tells of and what they stand at.
    pub readings: Vec<Vec<(usize, f64)>>,
    /// The gauges that end at other HP than the log last told, with that HP.
    pub untold: Vec<(usize, f64)>,
    /// The name of each of the battle's arguments that has units, if any has several.
    pub teams: Vec<String>,
}

pub struct Gauge {
    pub name: String,
    pub start: f64,
    pub full: f64,
    /// The event that first tells of it, unless it was one of the battle's arguments.
    pub enters: Option<usize>,
    /// Which of [`Health::teams`] it is in.
    pub team: Option<usize>,
}

pub fn is_health(name: &str) -> bool {
    ["hp", "health"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

/// A record's name and HP, if it has both.
pub fn unit(value: &Value) -> Option<(String, f64)> {
    let Value::Record(fields) = value else { return None };
    let hp = fields.iter().find(|(name, _)| is_health(name))?.1.number()?;
    Some((value.field("name")?.to_string(), hp))
}

/// Each unit in a value.
fn units(value: &Value, found: &mut Vec<(String, f64)>) {
    match (unit(value), value) {
        (Some(unit), _) => found.push(unit),
        (_, Value::List(items)) => items.iter().for_each(|item| units(item, found)),
        (_, Value::Record(fields)) => fields.iter().for_each(|(_, field)| units(field, found)),
        _ => {}
    }
}

fn sightings(event: &Event) -> Vec<(String, f64)> {
    let shown = |source: &str| event.values.iter().find(|(own, _)| own == source).map(|(_, value)| value);
    let mut found = Vec::new();
    for (source, value) in &event.values {
        units(value, &mut found);
        let owner = match source.rsplit_once('.') {
            Some((owner, field)) if is_health(field) => {
                shown(&format!("{owner}.name")).or_else(|| shown(owner)?.field("name")).map(Value::to_string)
            }
            None if source.split('_').any(is_health) && !source.contains([' ', '(']) => Some(source.clone()),
            _ => None,
        };
        found.extend(owner.zip(value.number()));
    }
    found
}

impl Health {
    pub fn of(events: &[Event], arguments: &[Value]) -> Health {
        let (mut starters, mut health) = (Vec::new(), Health::default());
        let mut teams = Vec::new();
        for (count, argument) in (1..).zip(arguments) {
            units(argument, &mut starters);
            if starters.len() > teams.len() {
                teams.resize(starters.len(), health.teams.len());
                health.teams.push(argument.field("name").map_or(format!("Side {count}"), Value::to_string));
            }
        }
        let has_teams = health.teams.len() < starters.len();
        health.teams.retain(|_| has_teams);
        // One bar for two units would mislead.
        let is_shared = |name: &str| starters.iter().filter(|(other, _)| other == name).count() > 1;
        let own = starters.iter().zip(teams).filter(|((name, _), _)| !is_shared(name)).take(MOST_GAUGES);
        let gauges = own.map(|((name, hp), team)| Gauge {
            name: name.clone(),
            start: *hp,
            full: *hp,
            enters: None,
            team: has_teams.then_some(team),
        });
        health.gauges = gauges.collect();
        for (count, event) in events.iter().enumerate() {
            let readings =
                sightings(event).into_iter().filter(|(name, _)| !is_shared(name)).filter_map(|(name, hp)| {
                    let gauges = &mut health.gauges;
                    let at = gauges.iter().position(|gauge| gauge.name == name).unwrap_or(gauges.len());
                    if at == gauges.len() && at < MOST_GAUGES {
                        gauges.push(Gauge { name, start: hp, full: hp, enters: Some(count), team: None });
                    }
                    let gauge = gauges.get_mut(at)?;
                    gauge.full = gauge.full.max(hp);
                    Some((at, hp))
                });
            let readings = readings.collect();
            health.readings.push(readings);
        }
        if health.readings.iter().all(Vec::is_empty) {
            health.gauges.clear();
        }
        health
    }

    /// Rules can change HP and log nothing. `changed` has the battle's `var` arguments as it left them.
    pub fn ending_as(mut self, changed: &[(String, Value)]) -> Health {
        let mut left = Vec::new();
        changed.iter().for_each(|(_, value)| units(value, &mut left));
        let untold = self.gauges.iter().enumerate().filter_map(|(at, gauge)| {
            let told = self.readings.iter().flatten().rfind(|(own, _)| *own == at).map_or(gauge.start, |it| it.1);
            let mut own = left.iter().filter(|(name, _)| *name == gauge.name).map(|(_, hp)| (at, *hp));
            own.next().filter(|(_, hp)| hp.max(0.0) != told.max(0.0) && own.next().is_none())
        });
        self.untold = untold.collect();
        self
    }
}
