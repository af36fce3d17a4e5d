//! Reads from a log who has how much HP. A line tells of a unit if it shows the unit's record, or its name and its HP.

use tiltyard::{Event, Value};

const MOST_GAUGES: usize = 24;

#[derive(Default)]
pub struct Health {
    pub gauges: Vec<Gauge>,
    /// For each event, the gauges that it tells of and what they stand at.
    pub readings: Vec<Vec<(usize, f64)>>,
}

pub struct Gauge {
    pub name: String,
    pub start: f64,
    pub full: f64,
    /// The event that first tells of it, unless it was one of the battle's arguments.
    pub enters: Option<usize>,
}

pub fn is_health(name: &str) -> bool {
    ["hp", "health"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

/// Each record in a value that has a name and HP.
fn units(value: &Value, found: &mut Vec<(String, f64)>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| units(item, found)),
        Value::Record(fields) => {
            let hp = fields.iter().find(|(name, _)| is_health(name)).and_then(|(_, hp)| hp.number());
            match value.field("name").zip(hp) {
                Some((name, hp)) => found.push((name.to_string(), hp)),
                None => fields.iter().for_each(|(_, field)| units(field, found)),
            }
        }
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
        arguments.iter().for_each(|argument| units(argument, &mut starters));
        // One bar for two units would mislead.
        let is_shared = |name: &str| starters.iter().filter(|(other, _)| other == name).count() > 1;
        let own = starters.iter().filter(|(name, _)| !is_shared(name)).take(MOST_GAUGES);
        health.gauges =
            own.map(|(name, hp)| Gauge { name: name.clone(), start: *hp, full: *hp, enters: None }).collect();
        for (count, event) in events.iter().enumerate() {
            let readings =
                sightings(event).into_iter().filter(|(name, _)| !is_shared(name)).filter_map(|(name, hp)| {
                    let gauges = &mut health.gauges;
                    let at = gauges.iter().position(|gauge| gauge.name == name).unwrap_or(gauges.len());
                    if at == gauges.len() && at < MOST_GAUGES {
                        gauges.push(Gauge { name, start: hp, full: hp, enters: Some(count) });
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
}
