//! A live battle's state in a few words, for a person who plays it in a terminal.

use tiltyard_lang::{Program, Value};

use super::Battle;

/// Each of the battle's variables, with its value. Of a record that has a name, only what can change is shown.
/// `leaves_out_options` is for where they are listed beside it.
pub fn summary(battle: &Battle, leaves_out_options: bool) -> Vec<(String, String)> {
    let (program, game) = (&battle.call().pack.program, &battle.course.live.game);
    let (table, waiting) = (&battle.course.table, battle.waiting().filter(|_| leaves_out_options));
    let options = waiting.map(|_| table.options(game, table.offers().1));
    let is_news = |value: &Value| !matches!(value, Value::List(items) if options.as_ref() == Some(items));
    let variables = battle.course.variables().into_iter().filter(|(_, value, _)| is_news(value));
    let each = variables.map(|(variable, value, _)| {
        let note = if battle.course.live.hidden.is_in(variable) { " (order hidden)" } else { "" };
        (variable.name.clone(), brief(&value, program) + note)
    });
    each.collect()
}

fn brief(value: &Value, program: &Program) -> String {
    match value.present().unwrap_or(value) {
        Value::Record(record, fields) if record.has_own_fields() => {
            let name = record.name_field();
            let shown = (0..fields.len()).filter(|&at| name.is_none() || program.changes_field(record, at));
            let shown: Vec<_> =
                shown.map(|at| format!("{} {}", record.fields[at].name, brief(&fields[at], program))).collect();
            let shown = (!shown.is_empty()).then(|| format!("({})", shown.join(", ")));
            name.map(|at| fields[at].to_string()).into_iter().chain(shown).collect::<Vec<_>>().join(" ")
        }
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(|item| brief(item, program)).collect();
            let has_names = matches!(value.parts().first(), Some(Value::Record(..) | Value::Enum(..) | Value::Text(_)));
            let runs = items.chunk_by(|a, b| a == b && has_names).map(|run| match run {
                [only] => only.clone(),
                _ => format!("{} ×{}", run[0], run.len()),
            });
            format!("[{}]", runs.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
