//! Units that share a name cannot be told apart in a log, so all but the first get another.

use tiltyard::Value;

use super::health::unit;

/// The name of each of the arguments, and of each unit within them.
fn names(arguments: &mut [Value]) -> Vec<&mut String> {
    fn gather<'v>(value: &'v mut Value, is_argument: bool, found: &mut Vec<&'v mut String>) {
        let is_unit = unit(value).is_some();
        match value {
            Value::List(items) => items.iter_mut().for_each(|item| gather(item, false, found)),
            Value::Record(fields) => fields.iter_mut().for_each(|(field, value)| match value {
                Value::Text(name) => found.extend((field == "name" && (is_unit || is_argument)).then_some(name)),
                _ if !is_unit => gather(value, false, found),
                _ => {}
            }),
            _ => {}
        }
    }
    let mut found = Vec::new();
    arguments.iter_mut().for_each(|argument| gather(argument, true, &mut found));
    found
}

/// `None` if no two share a name.
pub fn told_apart(arguments: &[Value]) -> Option<Vec<Value>> {
    let mut renamed = arguments.to_vec();
    let old: Vec<String> = names(&mut renamed).into_iter().map(|name| name.clone()).collect();
    for (at, name) in names(&mut renamed).into_iter().enumerate() {
        let count = |among: &[String]| among.iter().filter(|other| **other == old[at]).count();
        match (count(&old[..at]), count(&old)) {
            (0, _) => {}
            (_, 2) => *name = format!("The other {name}"),
            (before, _) => *name = format!("{name} ({})", before + 1),
        }
    }
    (renamed != arguments).then_some(renamed)
}
