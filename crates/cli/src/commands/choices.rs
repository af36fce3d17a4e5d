//! `tiltyard choices`

use tiltyard::tools::model::Argument;
use tiltyard::{Outcome, Side};
use tiltyard_lab::choices::{Choices, Inquiry, Section};
use tiltyard_lab::digits;

use super::Done;
use crate::failure::{Commands, Failure};
use crate::show::table::Table;
use crate::show::{self, bold, colour_of, faint, painted, printable};
use crate::{arguments, files};

pub fn run(arguments: &arguments::Choices) -> Result<Done, Failure> {
    let (how, battle, commands) = (&arguments.how, &arguments.battle, Commands(&arguments.battle.pack));
    let (pack, lab) = (how.common.load(&battle.pack)?, how.analysis.lab()?);
    let inquiry = Inquiry {
        battle: battle.name.clone(),
        arguments: battle.arguments.iter().map(|text| Argument::written(text)).collect(),
        side: [Side::First, Side::Second].into_iter().find(|side| arguments.side.as_deref() == Some(side.name())),
        picture: arguments.picture.iter().map(|name| name.trim().into()).collect(),
        at: arguments.at.clone(),
    };
    let mut choices = lab.choices(&pack, &inquiry).map_err(|error| commands.failure(error))?;
    commands.fill_in_mistakes(&mut choices);
    files::plot(arguments.plot.as_deref(), || lab.captioned(choices.charts()))?;
    if how.common.json || how.csv {
        return how.done(&lab, &choices, |csv| csv.choices(&choices), String::new);
    }
    let heading = format!("{}\n{}", bold(&printable(&choices.battle)), show::players(&choices.players));
    Ok(Done::text(show::paragraphs([heading].into_iter().chain(parts(&choices, how.analysis.exact)))))
}

fn parts(choices: &Choices, tried_hardest: bool) -> Vec<String> {
    let mut parts = Vec::new();
    for side in choices.sides() {
        let mut skill = choices.skill_table(side);
        for (row, share) in skill.rows[1..].iter_mut().zip(choices.bars(side)) {
            row.pop();
            row.push(painted(colour_of(Outcome::Win), &digits::bar(share)));
        }
        parts.extend([table(&skill), table(&choices.options_table(side))]);
    }
    let findings: String = choices.findings.iter().map(|it| format!("  {}\n", printable(&it.text))).collect();
    parts.extend((!findings.is_empty()).then(|| format!("{}\n{findings}", bold("Noticed"))));
    let mistakes = choices.mistakes.iter().map(|mistake| {
        let [what, state] = choices.mistake_lines(mistake).map(|line| printable(&line));
        let command = mistake.command.iter().map(|command| format!("    {}\n", faint(&printable(command))));
        let state = if state.is_empty() { state } else { format!("    {state}\n") };
        format!("  {what}\n{state}{}", command.collect::<String>())
    });
    let (heading, about) = (bold("Where the rating goes wrong"), faint_lines(choices.about_ratings()));
    parts.push(format!("{heading}\n{}{about}", mistakes.collect::<String>()));
    let pictures = choices.pictures.iter().map(|it| (choices.picture_heading(it), show::chart::regions(it)));
    parts.extend(pictures.map(|(heading, picture)| format!("{}\n{picture}", bold(&printable(&heading)))));
    let hint = (choices.needs_more_effort && !tried_hardest).then(|| "--exact has a far larger budget.".into());
    parts.push(faint_lines(&Vec::from_iter(choices.last_lines().into_iter().chain(hint))));
    parts
}

fn faint_lines(lines: &[String]) -> String {
    lines.iter().filter(|line| !line.is_empty()).map(|line| format!("{}\n", faint(&printable(line)))).collect()
}

/// The last column is the program's own, and may be painted.
fn table(section: &Section) -> String {
    let figures = section.rows[0].len() - section.names - 1;
    let mut table = Table::aligned(&format!("{}{}l", "l".repeat(section.names), "r".repeat(figures)));
    table.row(section.rows[0].iter().map(|heading| faint(&printable(heading))));
    for (last, cells) in section.rows[1..].iter().filter_map(|row| row.split_last()) {
        table.row(cells.iter().map(|cell| printable(cell)).chain([last.clone()]));
    }
    let note = faint_lines(std::slice::from_ref(&section.note));
    format!("{}\n{table}{note}", bold(&printable(&section.heading)))
}
