//! Which battles to look at: the arguments that the user gave, and who takes the places of the others.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::suggest::{self, counted, grouped};
use tiltyard_lang::{Argument, Given, Parameter, Program, Table, Term, Type, Value, split_at_commas};

use crate::judge::{Judge, Memory};
use crate::lab::Sampling;
use crate::seating::{MOST_MATCHUPS, SEAT, Seat, Seating, is_seat};
use crate::{Chances, Error, Figure, Lab, LeftOut, Result};

/// As the user asks for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lineup {
    /// The pack's first, if none is named.
    pub battle: Option<String>,
    /// A `_` marks a seat. If there are too few, the last of the first two that take a table's rows are the seats.
    pub arguments: Vec<Argument>,
    /// Who takes the first seat, and who the second: each a table, a row, an expression, or several with commas between.
    pub rows: Vec<Argument>,
    pub columns: Vec<Argument>,
    /// What to measure, in place of the chance to win.
    pub metric: Option<String>,
}

/// Who takes a seat for which nobody is listed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Breadth {
    /// The first table of its type. There are two seats at most, and a later argument gets its table's first row.
    Grid,
    /// Every table of its type, but `foes` do not sit where there are `heroes` for a `hero` and a `foe` for them.
    Fitting,
    /// Every table of its type.
    Every,
}

/// What stands in one of a battle's places.
pub(crate) enum Place {
    /// An argument or a `_`.
    Given(Argument),
    Seat,
    /// An argument after the first two seats, which takes a table's rows too.
    Later,
}

/// What one battle comes to, or the mean of several.
#[derive(Clone, Debug)]
pub struct Bout {
    /// The metric, or else the chance to win.
    pub figure: Figure,
    pub chances: Option<Chances>,
}

/// What to measure of a pack, in all the battles of a seating. A metric may need no battle.
#[derive(Clone)]
pub(crate) struct Question<'q> {
    pub seating: Option<Seating>,
    pub metric: Option<&'q str>,
}

impl Lineup {
    /// The grid that was asked for, of any size.
    pub(crate) fn grid(&self, pack: &Pack) -> Result<Seating> {
        self.seating_of(pack, self.battle.as_deref(), Breadth::Grid)
    }

    /// The same, if it is within the limit, and it is clear which battle is meant.
    pub(crate) fn seating(&self, pack: &Pack) -> Result<Seating> {
        let seating = self.grid(pack)?;
        if self.battle.is_none() {
            pack.program().default_battle(|battle| self.seating_of(pack, Some(battle), Breadth::Grid).is_ok())?;
        }
        if seating.len() > MOST_MATCHUPS {
            let advice = format!(
                "the limit is {}; choose some with {}",
                grouped(MOST_MATCHUPS as u64),
                seating.rows_and_columns()
            );
            return Err(Error::plain(format!("that is {}", counted(seating.len(), "matchup")), advice));
        }
        Ok(seating)
    }

    /// With no battle named, it is of the first battle in any file that it fits.
    pub(crate) fn seating_of(&self, pack: &Pack, battle: Option<&str>, breadth: Breadth) -> Result<Seating> {
        let (program, first) = (pack.program(), self.seating_in(pack, battle, breadth));
        first.or_else(|error| {
            let later = program.first_battles().into_iter().skip(1).filter(|_| battle.is_none());
            let note = program.other_battles().filter(|_| battle.is_none());
            let mut later = later.filter_map(|battle| self.seating_in(pack, Some(battle), breadth).ok());
            later.next().ok_or_else(|| match note {
                Some(note) => tiltyard::tools::words::with_note(*error.cause, note).into(),
                None => error,
            })
        })
    }

    fn seating_in(&self, pack: &Pack, battle: Option<&str>, breadth: Breadth) -> Result<Seating> {
        let program = pack.program();
        let (battle, parameters) = program.parameters(battle)?;
        let places = self.places(program, &parameters, breadth);
        if places.len() != parameters.len() {
            let names = parameters.iter().map(|parameter| format!("{}: {}", parameter.name, parameter.ty));
            let title = format!("`{battle}` takes {}", counted(parameters.len(), "argument"));
            let advice = "give a value for each, or `_` where a table's rows should take turns";
            return Err(Error::plain(format!("{title}: {}", names.collect::<Vec<_>>().join(", ")), advice));
        }
        if self.arguments.iter().filter(|argument| is_seat(argument)).count() > 2 {
            return Err(Error::plain("at most two arguments can be `_`", "give a value for each of the others"));
        }
        let arguments = written(program, &parameters, &places, breadth);
        let positions: Vec<usize> = (0..arguments.len()).filter(|&at| is_seat(&arguments[at])).collect();
        let mut chosen = vec![(Term::Rows, &self.rows[..]), (Term::Columns, &self.columns)];
        if positions.len() == 1 && self.rows.is_empty() {
            chosen.remove(0);
        }
        if let Some((term, _)) = chosen.iter().skip(positions.len()).find(|(_, words)| !words.is_empty()) {
            return Err(Error::plain(
                format!("{} has no seat to fill", program.vocabulary().name(*term)),
                "write `_` in place of one of the arguments",
            ));
        }
        chosen.resize(positions.len(), (Term::Columns, &[]));
        let seats = positions.iter().zip(&chosen).map(|(&position, &list)| {
            let seat = seat(program, &parameters[position], position, list, breadth)?;
            Ok(Seat { is_asked_for: seat.is_asked_for || matches!(places[position], Place::Given(_)), ..seat })
        });
        let (seats, first) =
            (seats.collect::<Result<_>>()?, places.iter().position(|it| matches!(it, Place::Given(_))));
        let subject = first.filter(|&at| !is_seat(&arguments[at]));
        let seating = Seating {
            seats,
            battle,
            parameters,
            arguments,
            subject,
            varied: Vec::new(),
            sampled_from: None,
            vocabulary: program.vocabulary(),
        };

        // Every entrant that was listed is tried once, so that a slip in the last of them shows before any work is done.
        pack.call(Some(&seating.battle), &seating.arguments_of(0))?;
        for (seat, _) in seating.seats.iter().zip(chosen).filter(|(_, (_, words))| !words.is_empty()) {
            let mut arguments = seating.arguments_of(0);
            for entrant in &seat.entrants {
                arguments[seat.position] = entrant.clone();
                pack.call(Some(&seating.battle), &arguments)?;
            }
        }
        if let Some(metric) = &self.metric {
            program.metric(Some((&seating.battle, &seating.arguments_of(0))), metric)?;
        }
        Ok(seating)
    }

    /// Which of a battle's parameters each of its arguments is for, and which are the seats.
    pub fn positions(&self, program: &Program, parameters: &[Parameter]) -> [Vec<usize>; 2] {
        let places = self.places(program, parameters, Breadth::Grid);
        let those = |is_one: fn(&Place) -> bool| (0..places.len()).filter(|at| is_one(&places[*at])).collect();
        let is_open = |place: &Place| matches!(place, Place::Seat) || matches!(place, Place::Given(it) if is_seat(it));
        [those(|place| matches!(place, Place::Given(_))), those(is_open)]
    }

    /// A table with no names, such as a curve of levels, fills a seat only if the arguments are too few without it.
    pub(crate) fn places(&self, program: &Program, parameters: &[Parameter], breadth: Breadth) -> Vec<Place> {
        let by_name = self.places_by(parameters, breadth, &|ty| tables_of(program, ty).any(Table::has_names));
        match by_name.len() == parameters.len() {
            true => by_name,
            false => self.places_by(parameters, breadth, &|ty| tables_of(program, ty).next().is_some()),
        }
    }

    fn places_by(&self, parameters: &[Parameter], breadth: Breadth, has_table: &dyn Fn(&Type) -> bool) -> Vec<Place> {
        let has_choices = |ty: &Type| has_values(ty) || has_table(ty);
        let mut given = self.arguments.iter().cloned().map(Place::Given);
        if self.arguments.len() >= parameters.len() || self.arguments.iter().any(is_seat) {
            return given.collect();
        }
        let unfilled = parameters.iter().filter(|parameter| !has_choices(&parameter.ty)).count();
        if breadth != Breadth::Grid && unfilled == self.arguments.len() {
            let place = |it: &Parameter| if has_choices(&it.ty) { Some(Place::Seat) } else { given.next() };
            let has_lists = !self.rows.is_empty() || !self.columns.is_empty();
            let tabled = parameters.iter().filter(|it| has_table(&it.ty)).count();
            // Only where the tables alone are too few do an enum's values take turns too.
            if !has_lists && tabled + self.arguments.len() < parameters.len() {
                return parameters.iter().filter_map(place).collect();
            }
        }
        let is_tabled = |at: &usize| has_table(&parameters[*at].ty);
        let tabled: Vec<usize> = (0..parameters.len()).filter(is_tabled).collect();
        let (seats, others) = tabled.split_at(tabled.len().min(2));
        let missing = parameters.len() - self.arguments.len();
        let seats = &seats[seats.len().saturating_sub(missing)..];
        let later = &others[others.len().saturating_sub(missing - seats.len())..];
        let places = (0..parameters.len()).filter_map(|at| match at {
            _ if seats.contains(&at) => Some(Place::Seat),
            _ if later.contains(&at) => Some(Place::Later),
            _ => given.next(),
        });
        places.collect()
    }

    /// Whether the user has left it all to the defaults.
    pub(crate) fn is_default(&self) -> bool {
        self.battle.is_none() && self.arguments.is_empty() && self.rows.is_empty() && self.columns.is_empty()
    }

    /// Whether it asks for a metric that stands alone, such as `mean(loot())`.
    pub(crate) fn needs_no_battle(&self, pack: &Pack) -> bool {
        self.is_default() && self.metric.as_ref().is_some_and(|it| pack.program().metric(None, it).is_ok())
    }

    /// The grid that was asked for, or a sample of it if it is too large, unless the metric needs no battle.
    pub(crate) fn question(&self, pack: &Pack) -> Result<Question<'_>> {
        let metric = self.metric.as_deref();
        let alone = metric.filter(|_| self.is_default()).map(|metric| pack.program().metric(None, metric));
        let seating = match (alone, self.grid(pack)) {
            (Some(Ok(_)), _) => None,
            (Some(Err(report)), Err(_)) if Lineup::default().grid(pack).is_err() => return Err(report.into()),
            (_, seating) => Some(seating?.within_limit()),
        };
        Ok(Question { seating, metric })
    }
}

/// With a `_` for each seat.
pub(crate) fn written(
    program: &Program,
    parameters: &[Parameter],
    places: &[Place],
    breadth: Breadth,
) -> Vec<Argument> {
    let first_row = |at: usize| Some(program.row_argument(tables_of(program, &parameters[at].ty).next()?, 0));
    let word = |(at, place): (usize, &Place)| match place {
        Place::Given(text) => text.clone(),
        Place::Later if breadth == Breadth::Grid => first_row(at).unwrap_or(SEAT.into()),
        Place::Seat | Place::Later => SEAT.into(),
    };
    places.iter().enumerate().map(word).collect()
}

pub(crate) fn tables_of<'p>(program: &'p Program, ty: &Type) -> impl Iterator<Item = &'p Table> {
    program.all_tables().iter().filter(move |table| table.can_fill(ty))
}

fn has_values(ty: &Type) -> bool {
    matches!(ty, Type::Enum(_) | Type::Bool)
}

/// Whether there are rows or values that can take turns in an argument of this type.
pub(crate) fn has_choices(program: &Program, ty: &Type) -> bool {
    has_values(ty) || tables_of(program, ty).next().is_some()
}

/// As `heroes` is to `hero`, and `enemies` to `enemy`.
fn is_named_after(table: &Table, argument: &str) -> bool {
    let stem = argument.strip_suffix('y').unwrap_or(argument);
    table.names.table.strip_prefix(stem).is_some_and(|ending| ["s", "es", "ys", "ies"].contains(&ending))
}

/// The tables whose rows take a seat for which nobody is listed, and the other tables of its type.
fn tables_for<'p>(program: &'p Program, parameter: &Parameter, breadth: Breadth) -> (Vec<&'p Table>, Vec<&'p Table>) {
    let mut all: Vec<&Table> = tables_of(program, &parameter.ty).collect();
    match breadth {
        Breadth::Grid => {
            let others = all.split_off(all.len().min(1));
            (all, others)
        }
        Breadth::Fitting if all.len() > 1 && all.iter().any(|table| is_named_after(table, &parameter.name)) => {
            let battles = program.battles().into_iter().filter_map(|it| program.parameters(Some(&it.name)).ok());
            let seats: Vec<Parameter> = battles.flat_map(|(_, all)| all).filter(|it| it.ty == parameter.ty).collect();
            let has_a_seat = |table: &Table| seats.iter().any(|seat| is_named_after(table, &seat.name));
            all.into_iter().partition(|table| is_named_after(table, &parameter.name) || !has_a_seat(table))
        }
        _ => (all, Vec::new()),
    }
}

fn seat(
    program: &Program,
    parameter: &Parameter,
    position: usize,
    (term, words): (Term, &[Argument]),
    breadth: Breadth,
) -> Result<Seat> {
    let mut computed = Vec::new();
    let mut rows = |table: &Table| {
        let labels = || (0..table.rows.len()).map(|at| table.label(at)).collect();
        computed.extend(table.is_computed.then(|| (table.names.table.clone(), labels())));
        (0..table.rows.len()).map(|at| (table.label(at), program.row_argument(table, at))).collect::<Vec<_>>()
    };
    let plain = |value: Value| (value.to_string(), Argument::plain(&value));
    let (mut entrants, mut other_tables, list) = (Vec::new(), Vec::new(), program.vocabulary().name(term));
    let split = |given: &Argument| match given.as_written() {
        Some(text) => split_at_commas(text).into_iter().map(Argument::written).collect(),
        None => vec![given.clone()],
    };
    for given in words.iter().flat_map(split) {
        let text = given.as_written().unwrap_or_default();
        let range = text.split_once("..").and_then(|(a, b)| a.trim().parse::<i64>().ok().zip(b.trim().parse().ok()));
        match (program.all_tables().iter().find(|table| table.names.table == text), range) {
            (Some(table), _) => entrants.extend(rows(table)),
            (_, Some((low, high))) => entrants.extend((low..=high).take(MOST_MATCHUPS + 1).map(Value::Int).map(plain)),
            _ => entrants.push((entrant_name(program, &parameter.ty, &given), given)),
        }
    }
    if entrants.len() > MOST_MATCHUPS {
        let advice = format!("the limit is {} matchups", grouped(MOST_MATCHUPS as u64));
        return Err(Error::plain(format!("{list} lists too many"), advice));
    }
    if words.is_empty() {
        let (tables, others) = tables_for(program, parameter, breadth);
        other_tables.extend(others.iter().map(|table| table.names.table.clone()));
        entrants = match &parameter.ty {
            Type::Enum(of) => (0..of.values.len()).map(|at| plain(Value::Enum(of.clone(), at))).collect(),
            Type::Bool => [false, true].map(Value::Bool).map(plain).into(),
            Type::Int if let Some(bounds) = &parameter.bounds => {
                let numbers = (bounds.low.word()..=bounds.high.word()).map(Value::Int).filter(|it| bounds.contains(it));
                numbers.take(MOST_MATCHUPS + 1).map(plain).collect()
            }
            _ => tables.into_iter().flat_map(rows).collect(),
        };
    }
    if entrants.is_empty() {
        let tables = suggest::listed(program.all_tables().iter().map(|table| table.names.table.as_str()));
        let known = if tables.is_empty() { String::new() } else { format!("; the tables are {tables}") };
        let title = format!("there is nothing to take the place of `{}: {}`", parameter.name, parameter.ty);
        return Err(Error::plain(title, format!("list some values with {list}{known}")));
    }
    let (mut names, entrants): (Vec<String>, _) = entrants.into_iter().unzip();
    let mut seen = rustc_hash::FxHashMap::default();
    for name in &mut names {
        if let count @ 2.. = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            *name += &format!(" ({count})");
        }
    }
    let numbers = (0..names.len()).collect();
    Ok(Seat { position, entrants, names, numbers, is_asked_for: !words.is_empty(), other_tables, computed })
}

/// A record that is written out, as in `Fighter(name: "Ogre", hp: 200)`, goes by its name.
fn entrant_name(program: &Program, ty: &Type, given: &Argument) -> String {
    let is_named = matches!(ty, Type::Record(record) if record.name_field().is_some());
    let is_new = matches!(given.given(), Given::Record(_)) || given.starts_with(&format!("{ty}("));
    let value = (is_named && is_new).then(|| program.fixed_value(None, given, ty).ok());
    value.flatten().map_or_else(|| given.to_string(), |value| value.to_string())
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
            Some(seating) => format!("{metric} in {}, the mean of {}", seating.title(), seating.counted()),
        }
    }

    /// What its matchups leave out.
    pub fn left_out(&self) -> Vec<LeftOut> {
        self.seating.iter().flat_map(|it| [LeftOut::by_sampling(it), LeftOut::other_tables(it)]).flatten().collect()
    }

    /// Such as `duel(Warrior, b)`, unless it needs no battle.
    pub fn battle(&self) -> Option<String> {
        self.seating.as_ref().map(Seating::title)
    }
}

impl Lab {
    /// One cell of a question. With a metric, the chances are found only if they are wanted.
    pub(crate) fn bout(&self, pack: &Pack, question: &Question, cell: usize, wants_chances: bool) -> Result<Bout> {
        self.bout_with((pack, question), cell, wants_chances, self.sampling())
    }

    fn bout_with(
        &self,
        (pack, question): (&Pack, &Question),
        cell: usize,
        wants_chances: bool,
        sampling: Sampling,
    ) -> Result<Bout> {
        let program = pack.program();
        question.seating.iter().filter(|_| cell == 0).try_for_each(|seating| seating.refuse_other_rows(program))?;
        let battle = question.seating.as_ref().map(|seating| (seating.battle.as_str(), seating.arguments_of(cell)));
        let (mut memory, mut chances) = (Memory::default(), None);
        if let Some((name, arguments)) = battle.as_ref().filter(|_| wants_chances || question.metric.is_none()) {
            let trial = Arc::new(program.battle(Some(name), arguments)?);
            let reading = self.read(pack, &trial, sampling)?;
            let found = chances.insert(reading.chances());
            if question.metric.is_none() {
                return Ok(Bout { figure: found.win.clone(), chances });
            }
            memory.insert(trial.fingerprint(), Ok(Arc::new(reading)));
        }
        let battle = battle.as_ref().map(|(name, arguments)| (*name, &arguments[..]));
        let metric = program.metric(battle, question.metric.unwrap_or_default())?;
        let figure = Judge::new(self, pack, &metric, sampling, &mut memory).run().map_err(|error| {
            let battle = battle.map(|(name, arguments)| format!("{name}({})", arguments.join(", ")));
            error.noting(&battle.into_iter().chain(pack.settings().iter().cloned()).collect::<Vec<_>>().join(", "))
        })?;
        Ok(Bout { figure, chances })
    }

    /// The mean of all a question's cells, on one thread.
    pub(crate) fn answer(&self, pack: &Pack, question: &Question) -> Result<Bout> {
        self.answer_with(pack, question, self.sampling())
    }

    pub(crate) fn answer_with(&self, pack: &Pack, question: &Question, sampling: Sampling) -> Result<Bout> {
        let bouts = (0..question.len()).map(|cell| self.bout_with((pack, question), cell, false, sampling));
        Ok(Bout::mean(&bouts.collect::<Result<Vec<_>>>()?))
    }

    /// The same on all threads.
    pub(crate) fn answer_at_once(&self, task: &str, pack: &Pack, question: &Question) -> Result<Bout> {
        self.answer_at_once_with(task, (pack, question), self.sampling())
    }

    pub(crate) fn answer_at_once_with(&self, task: &str, case: (&Pack, &Question), sampling: Sampling) -> Result<Bout> {
        Ok(Bout::mean(&self.all(task, case.1.len(), |cell| self.bout_with(case, cell, false, sampling))?))
    }
}
