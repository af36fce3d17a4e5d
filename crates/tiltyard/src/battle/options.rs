//! What a choice's options are called, and which one a host or a person means.
//!
//! A save and a replay hold an option as the text of its [`for_host`], so that must stay as it is.

use std::collections::HashMap;

use tiltyard_lang::{Program, Type, Value as Tilt};

use crate::Value;

/// No two have the same text.
pub fn for_host(options: &[Tilt], program: &Program) -> Vec<Value> {
    if !matches!(options[0], Tilt::Record(..) | Tilt::List(_) | Tilt::Float(_)) {
        return options.iter().map(Value::from_tilt).collect();
    }
    let is_named = matches!(&options[0], Tilt::Record(record, _) if record.name_field().is_some());
    let plain = |option: &Tilt| {
        if is_named { Value::Text(option.to_string()) } else { Value::with_rows_named(option, program) }
    };
    let mut values: Vec<Value> = options.iter().map(plain).collect();
    for alike in namesakes(&values).into_iter().filter(|_| is_named) {
        let Tilt::Record(record, first) = &options[alike[0]] else { continue };
        let differs = |&field: &usize| alike.iter().any(|&at| options[at].parts()[field] != first[field]);
        let telling: Vec<usize> = (0..first.len()).filter(differs).collect();
        for &at in &alike {
            let fields =
                telling.iter().map(|&field| format!("{}: {}", record.fields[field].name, options[at].parts()[field]));
            values[at] = Value::Text(format!("{} ({})", values[at], fields.collect::<Vec<_>>().join(", ")));
        }
    }
    while let Some(alike) = namesakes(&values).into_iter().min() {
        (1..).zip(alike).for_each(|(count, at)| values[at] = Value::Text(format!("{} #{count}", values[at])));
    }
    values
}

/// The positions of each group of options that have one text.
fn namesakes(options: &[Value]) -> Vec<Vec<usize>> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    options.iter().enumerate().for_each(|(at, option)| groups.entry(option.to_string()).or_default().push(at));
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// The option that is this value, or that has its text, or failing that the only one that has it in another case.
pub fn position_by_name(options: &[Value], given: &Value) -> Option<usize> {
    options.iter().position(|option| option == given).or_else(|| {
        let (given, texts) = (given.to_string(), Vec::from_iter(options.iter().map(Value::to_string)));
        let mut alike = (0..texts.len()).filter(|&at| texts[at].to_lowercase() == given.trim().to_lowercase());
        texts.iter().position(|text| *text == given).or_else(|| alike.next().filter(|_| alike.next().is_none()))
    })
}

/// The same for an option that is given whole, as a record is by its fields.
pub fn position_by_value(options: &[Tilt], given: &Value, ty: &Type, program: &Program) -> Option<usize> {
    let given = given.as_tilt(ty, program).ok()?;
    options.iter().position(|option| option.equals(&given))
}

/// Options with commas between them. One that could be misread there is in quotes.
pub fn joined_options(options: &[Value]) -> String {
    let each = options.iter().map(Value::to_string).map(|text| {
        let is_plain = split_options(&format!("{text},x")) == [text.as_str(), "x"];
        if is_plain { text } else { serde_json::Value::String(text).to_string() }
    });
    each.collect::<Vec<_>>().join(",")
}

/// The other way.
pub fn split_options(text: &str) -> Vec<String> {
    let each = tiltyard_lang::split_at_commas(text).into_iter();
    each.map(|option| serde_json::from_str(option).unwrap_or_else(|_| option.into())).collect()
}
