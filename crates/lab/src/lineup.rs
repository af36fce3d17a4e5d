//! Which battles to look at: a battle's arguments, with up to two *seats* that a table's rows take in turn.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard::{Pack, internal};
use tiltyard_lang::suggest::{self, counted, grouped};
use tiltyard_lang::{Parameter, Program, Table, Type};

use crate::judge::{Judge, Memory};
use crate::{Chances, Error, Figure, Lab, Result};

/// As the user asks for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lineup {
    /// The pack's first, if none is named.
    pub battle: Option<String>,
    /// A `_` marks a seat. If there are too few, the last of the first two that take a table's rows are the seats.
    pub arguments: Vec<String>,
    /// Who takes the first seat, and who the second: each a table, a row, an expression, or several with commas between.
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// What to measure, in place of the chance to win.
    pub metric: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Seating {
    pub battle: String,
    pub parameters: Vec<Parameter>,
    /// With `_` for each seat.
    pub arguments: Vec<String>,
    pub seats: Vec<Seat>,
}

#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub position: usize,
    /// Each as a battle's argument.
    pub entrants: Vec<String>,
    /// Each as people know it.
    pub names: Vec<String>,
}

/// What one battle comes to, or the mean of several.
#[derive(Clone, Debug)]
pub struct Bout {
    /// The metric, or else the chance to win.
    pub figure: Figure,
    pub chances: Option<Chances>,
}

/// What to measure of a pack, in all the battles of a seating. A metric may need no battle.
pub(crate) struct Question<'q> {
    pub seating: Option<Seating>,
    pub metric: Option<&'q str>,
}

const SEAT: &str = "_";
const MOST_MATCHUPS: usize = 250_000;

impl Lineup {
    pub(crate) fn seating(&self, pack: &Pack) -> Result<Seating> {
        let program = internal::program(pack);
        let (battle, parameters) = program.parameters(self.battle.as_deref())?;
        let arguments = self.filled_in(program, &parameters);
        let positions: Vec<usize> = (0..arguments.len()).filter(|&at| arguments[at] == SEAT).collect();
        if arguments.len() != parameters.len() {
            let names = parameters.iter().map(|parameter| format!("{}: {}", parameter.name, parameter.ty));
            let title = format!("`{battle}` takes {}", counted(parameters.len(), "argument"));
            let advice = "give a value for each, or `_` where a table's rows should take turns";
            return Err(Error::plain(format!("{title}: {}", names.collect::<Vec<_>>().join(", ")), advice));
        }
        if positions.len() > 2 {
            return Err(Error::plain("at most two arguments can be `_`", "give a value for each of the others"));
        }
        let mut chosen = vec![("--rows", &self.rows), ("--columns", &self.columns)];
        if positions.len() == 1 && self.rows.is_empty() {
            chosen.remove(0);
        }
        if let Some((flag, _)) = chosen.iter().skip(positions.len()).find(|(_, words)| !words.is_empty()) {
            return Err(Error::plain(
                format!("{flag} has no seat to fill"),
                "write `_` in place of one of the arguments",
            ));
        }
        let seats = positions
            .iter()
            .zip(chosen)
            .map(|(&position, (flag, words))| seat(program, &parameters[position], position, flag, words));
        let seating = Seating { seats: seats.collect::<Result<_>>()?, battle, parameters, arguments };
        if seating.len() > MOST_MATCHUPS {
            let advice =
                format!("the limit is {}; choose some with --rows and --columns", grouped(MOST_MATCHUPS as u64));
            return Err(Error::plain(format!("that is {}", counted(seating.len(), "matchup")), advice));
        }
        // Every entrant is tried once, so that a slip in the last of them shows before any work is done.
        let (rows, columns) = seating.shape();
        for cell in (0..columns).chain((1..rows).map(|row| row * columns)) {
            pack.battle(Some(&seating.battle), &seating.arguments_of(cell))?;
        }
        if let Some(metric) = &self.metric {
            program.metric(Some((&seating.battle, &seating.arguments_of(0))), metric)?;
        }
        Ok(seating)
    }

    /// The arguments with a `_` for each seat, and a table's first row for any other that is missing.
    pub fn filled_in(&self, program: &Program, parameters: &[Parameter]) -> Vec<String> {
        let mut given = self.arguments.iter().map(|argument| argument.trim().to_owned());
        if self.arguments.len() >= parameters.len() || self.arguments.iter().any(|argument| argument.trim() == SEAT) {
            return given.collect();
        }
        let table = |at: usize| table_of(program, &parameters[at].ty);
        let tabled: Vec<usize> = (0..parameters.len()).filter(|&at| table(at).is_some()).collect();
        let (seats, others) = tabled.split_at(tabled.len().min(2));
        let missing = parameters.len() - self.arguments.len();
        let seats = &seats[seats.len().saturating_sub(missing)..];
        let defaulted = &others[others.len().saturating_sub(missing - seats.len())..];
        let arguments = (0..parameters.len()).filter_map(|at| match at {
            _ if seats.contains(&at) => Some(SEAT.into()),
            _ if defaulted.contains(&at) => table(at).map(|table| program.argument(&table.rows[0])),
            _ => given.next(),
        });
        arguments.collect()
    }

    /// Whether the user has left it all to the defaults.
    pub(crate) fn is_default(&self) -> bool {
        self.battle.is_none() && self.arguments.is_empty() && self.rows.is_empty() && self.columns.is_empty()
    }

    pub(crate) fn question(&self, pack: &Pack) -> Result<Question<'_>> {
        let metric = self.metric.as_deref();
        let alone = metric.filter(|_| self.is_default()).map(|metric| internal::program(pack).metric(None, metric));
        let seating = match (alone, self.seating(pack)) {
            (Some(Ok(_)), _) => None,
            (Some(Err(report)), Err(_)) if Lineup::default().seating(pack).is_err() => return Err(report.into()),
            (_, seating) => Some(seating?),
        };
        Ok(Question { seating, metric })
    }
}

fn table_of<'p>(program: &'p Program, ty: &Type) -> Option<&'p Table> {
    program.tables().iter().find(|table| Type::Record(table.record.clone()) == *ty)
}

fn seat(program: &Program, parameter: &Parameter, position: usize, flag: &str, words: &[String]) -> Result<Seat> {
    let rows =
        |table: &Table| table.rows.iter().map(|row| (row.to_string(), program.argument(row))).collect::<Vec<_>>();
    let mut entrants = Vec::new();
    for word in words.iter().flat_map(|words| split_at_commas(words)) {
        match program.tables().iter().find(|table| table.names.table == word) {
            Some(table) => entrants.extend(rows(table)),
            None => {
                match word.split_once("..").and_then(|(a, b)| a.trim().parse::<i64>().ok().zip(b.trim().parse().ok())) {
                    Some((low, high)) => {
                        entrants.extend((low..=high).take(MOST_MATCHUPS + 1).map(|it| (it.to_string(), it.to_string())))
                    }
                    None => entrants.push((entrant_name(program, &parameter.ty, word), word.to_owned())),
                }
            }
        }
    }
    if words.is_empty() {
        entrants = match &parameter.ty {
            Type::Enum(of) => of.names().map(|name| (name.into(), name.into())).collect(),
            ty => table_of(program, ty).map(rows).unwrap_or_default(),
        };
    }
    if entrants.is_empty() {
        let tables = suggest::listed(program.tables().iter().map(|table| table.names.table.as_str()));
        let known = if tables.is_empty() { String::new() } else { format!("; the tables are {tables}") };
        let title = format!("there is nothing to take the place of `{}: {}`", parameter.name, parameter.ty);
        return Err(Error::plain(title, format!("list some values with {flag}{known}")));
    }
    let (mut names, entrants): (Vec<String>, _) = entrants.into_iter().unzip();
    let mut seen = rustc_hash::FxHashMap::default();
    for name in &mut names {
        if let count @ 2.. = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            *name += &format!(" ({count})");
        }
    }
    Ok(Seat { position, entrants, names })
}

/// A record that is written out, as in `Fighter(name: "Ogre", hp: 200)`, goes by its name.
fn entrant_name(program: &Program, ty: &Type, word: &str) -> String {
    let is_named = matches!(ty, Type::Record(record) if record.name_field().is_some());
    let value = (is_named && word.starts_with(&format!("{ty}("))).then(|| program.fixed_value("", word, ty).ok());
    value.flatten().map_or_else(|| word.into(), |value| value.to_string())
}

/// Splits at the commas that are outside brackets and quotes, and drops what is blank.
pub(crate) fn split_at_commas(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let parts = text.split(|letter| {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

impl Seating {
    /// How many rows and columns it has.
    pub fn shape(&self) -> (usize, usize) {
        let (rows, columns) = self.sides();
        let count = |seat: Option<&Seat>| seat.map_or(1, |seat| seat.entrants.len());
        (count(rows), count(columns))
    }

    /// The rows' seat and the columns'. A lone seat is the columns' if the first argument is fixed.
    pub fn sides(&self) -> (Option<&Seat>, Option<&Seat>) {
        match &self.seats[..] {
            [only] if only.position > 0 => (None, Some(only)),
            seats => (seats.first(), seats.get(1)),
        }
    }

    pub fn len(&self) -> usize {
        self.seats.iter().fold(1, |count, seat| count.saturating_mul(seat.entrants.len()))
    }

    /// Cells are numbered along each row in turn.
    pub fn arguments_of(&self, cell: usize) -> Vec<&str> {
        let mut arguments: Vec<&str> = self.arguments.iter().map(String::as_str).collect();
        let ((rows, columns), (_, width)) = (self.sides(), self.shape());
        for (seat, number) in rows.zip(Some(cell / width)).into_iter().chain(columns.zip(Some(cell % width))) {
            arguments[seat.position] = &seat.entrants[number];
        }
        arguments
    }

    /// With one of its entrants fixed in the first seat.
    pub fn of_row(&self, row: usize) -> Seating {
        let mut seating = self.clone();
        let mut seat = seating.seats.remove(0);
        seating.arguments[seat.position] = seat.entrants.swap_remove(row);
        seating
    }

    /// The same cells, with the battle's first two arguments of one type changing places.
    pub fn swapped(&self) -> Result<Seating> {
        let (rows, columns) = self.sides();
        let (first, second) = (rows.map_or(0, |seat| seat.position), columns.map_or(1, |seat| seat.position));
        if self.parameters.get(second).is_none_or(|parameter| parameter.ty != self.parameters[first].ty) {
            let title = format!("the two sides of `{}` cannot change seats", self.battle);
            return Err(Error::plain(title, "--both-seats needs two arguments of one type"));
        }
        let mut swapped = self.clone();
        swapped.arguments.swap(first, second);
        swapped.seats.iter_mut().for_each(|seat| seat.position = first + second - seat.position);
        Ok(swapped)
    }

    /// Whether the rows and the columns are the same units.
    pub fn is_round_robin(&self) -> bool {
        matches!(&self.seats[..], [rows, columns] if rows.entrants == columns.entrants)
            && self.parameters[self.seats[0].position].ty == self.parameters[self.seats[1].position].ty
    }

    /// Such as `duel(Warrior, b)`, with the battle's own name for each seat.
    pub fn title(&self) -> String {
        let named =
            self.arguments.iter().zip(&self.parameters).map(|(it, own)| if it == SEAT { &own.name[..] } else { it });
        format!("{}({})", self.battle, named.collect::<Vec<_>>().join(", "))
    }
}

impl Bout {
    pub(crate) fn mean(bouts: &[Bout]) -> Bout {
        let chances: Option<Vec<&Chances>> = bouts.iter().map(|bout| bout.chances.as_ref()).collect();
        // A matchup with no value, such as the length of a stalemate, is left out.
        let figures = bouts.iter().map(|bout| &bout.figure).filter(|figure| bouts.len() == 1 || !figure.is_missing());
        Bout { figure: Figure::mean(figures), chances: chances.map(|all| Chances::mean(&all)) }
    }
}

impl Question<'_> {
    pub fn len(&self) -> usize {
        self.seating.as_ref().map_or(1, Seating::len)
    }

    /// What is measured, and of what.
    pub fn title(&self) -> String {
        let metric = self.metric.unwrap_or("win").trim();
        match &self.seating {
            None => metric.into(),
            Some(seating) if seating.len() == 1 => format!("{metric} in {}", seating.title()),
            Some(seating) => {
                format!("{metric} in {}, the mean of {}", seating.title(), counted(seating.len(), "matchup"))
            }
        }
    }
}

impl Lab {
    /// One cell of a question. With a metric, the chances are found only if they are wanted.
    pub(crate) fn bout(&self, pack: &Pack, question: &Question, cell: usize, wants_chances: bool) -> Result<Bout> {
        let program = internal::program(pack);
        let battle = question.seating.as_ref().map(|seating| (seating.battle.as_str(), seating.arguments_of(cell)));
        let (mut memory, mut chances) = (Memory::default(), None);
        if let Some((name, arguments)) = battle.as_ref().filter(|_| wants_chances || question.metric.is_none()) {
            let trial = Arc::new(program.battle(Some(name), arguments)?);
            let reading = self.read(pack, &trial, self.sampling())?;
            let found = chances.insert(reading.chances());
            if question.metric.is_none() {
                return Ok(Bout { figure: found.win.clone(), chances });
            }
            memory.insert(trial.function.fingerprint(), Ok(Arc::new(reading)));
        }
        let battle = battle.as_ref().map(|(name, arguments)| (*name, &arguments[..]));
        let metric = program.metric(battle, question.metric.unwrap_or_default())?;
        let figure = Judge::new(self, pack, &metric, self.sampling(), &mut memory).run().map_err(|error| {
            let battle = battle.map(|(name, arguments)| format!("{name}({})", arguments.join(", ")));
            error.noting(&battle.into_iter().chain(pack.settings().iter().cloned()).collect::<Vec<_>>().join(", "))
        })?;
        Ok(Bout { figure, chances })
    }

    /// The mean of all a question's cells, on one thread.
    pub(crate) fn answer(&self, pack: &Pack, question: &Question) -> Result<Bout> {
        let bouts = (0..question.len()).map(|cell| self.bout(pack, question, cell, false));
        Ok(Bout::mean(&bouts.collect::<Result<Vec<_>>>()?))
    }

    /// The same on all threads.
    pub(crate) fn answer_at_once(&self, task: &str, pack: &Pack, question: &Question) -> Result<Bout> {
        Ok(Bout::mean(&self.all(task, question.len(), |cell| self.bout(pack, question, cell, false))?))
    }
}
