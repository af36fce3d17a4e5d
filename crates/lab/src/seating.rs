//! One battle's matchups: its arguments, and the *seats* among them that rows take in turn.

use tiltyard_lang::suggest::{counted, grouped};
use tiltyard_lang::{Argument, Parameter, Term, Type, Vocabulary};

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Seating {
    pub battle: String,
    pub parameters: Vec<Parameter>,
    /// With `_` for each seat.
    pub arguments: Vec<Argument>,
    /// A grid has at most two.
    pub seats: Vec<Seat>,
    /// The place of the first argument that the user gave, whose stats are weighed.
    pub subject: Option<usize>,
    /// The places of the arguments that are varied. Each holds one of its values.
    pub varied: Vec<usize>,
    /// If these matchups are a sample, how many they were taken from.
    pub sampled_from: Option<usize>,
    pub vocabulary: Vocabulary,
}

#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub position: usize,
    pub entrants: Vec<Argument>,
    /// Each as people know it.
    pub names: Vec<String>,
    /// The place of each among all that the seat had at first.
    pub numbers: Vec<usize>,
    /// Whether the user asked for it, with a `_` or a list.
    pub is_asked_for: bool,
    /// The tables whose rows could take it, and do not.
    pub other_tables: Vec<String>,
    /// The computed tables that filled it, each with what its rows were called.
    pub computed: Vec<(String, Vec<String>)>,
}

/// For each seat, the places of some of its entrants.
pub(crate) type Picks = Vec<Vec<usize>>;

pub(crate) const SEAT: &str = "_";
pub(crate) const MOST_MATCHUPS: usize = 250_000;
/// Of more than the most, at most this many are played.
const SAMPLE: usize = 2_500;

pub(crate) fn is_seat(argument: &Argument) -> bool {
    argument.as_written() == Some(SEAT)
}

/// Whether an argument of this type is someone or something in the battle, as against a level or a mode.
pub(crate) fn is_a_side(ty: &Type) -> bool {
    matches!(ty, Type::Record(_) | Type::List(_)) && !ty.is_dice()
}

/// At most so many of the numbers below `count`, spread evenly, with both ends among them.
pub(crate) fn spread(count: usize, most: usize) -> Vec<usize> {
    let kept = count.min(most);
    (0..kept).map(|at| at * (count - 1) / (kept - 1).max(1)).collect()
}

impl Seating {
    /// A setting may change which rows a computed table has, and the matchups are then no longer those that were asked for.
    pub fn refuse_other_rows(&self, program: &tiltyard_lang::Program) -> crate::Result<()> {
        let has_changed = |(name, labels): &&(String, Vec<String>)| {
            let table = program.all_tables().iter().find(|table| table.names.table == *name);
            table.is_some_and(|it| {
                it.rows.len() != labels.len() || (0..labels.len()).any(|at| it.label(at) != labels[at])
            })
        };
        let Some((name, _)) = self.seats.iter().flat_map(|seat| &seat.computed).find(has_changed) else {
            return Ok(());
        };
        let advice = format!("give `pick({name})` as the argument, for the mean of whatever rows it has");
        Err(crate::Error::plain(
            format!("this changes which rows `{name}` has, so they cannot take turns in a seat"),
            advice,
        ))
    }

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

    /// For the rows and then the columns: what the battle calls their argument, and their names.
    pub fn headings(&self) -> [(String, Vec<String>); 2] {
        [(self.sides().0, 0), (self.sides().1, 1)].map(|(seat, fixed)| match (seat, self.arguments.get(fixed)) {
            (Some(seat), _) => (self.parameters[seat.position].name.clone(), seat.names.clone()),
            (None, Some(argument)) => (self.parameters[fixed].name.clone(), vec![argument.to_string()]),
            (None, None) => (String::new(), vec![if fixed == 0 { self.title() } else { String::new() }]),
        })
    }

    pub fn len(&self) -> usize {
        self.seats.iter().fold(1, |count, seat| count.saturating_mul(seat.entrants.len()))
    }

    /// Who has each seat in a cell. The last seat changes fastest, so a grid's cells run along each row in turn.
    pub fn places_of(&self, mut cell: usize) -> Vec<usize> {
        let mut places = vec![0; self.seats.len()];
        for (place, seat) in places.iter_mut().zip(&self.seats).rev() {
            (*place, cell) = (cell % seat.entrants.len(), cell / seat.entrants.len());
        }
        places
    }

    pub fn arguments_of(&self, cell: usize) -> Vec<Argument> {
        self.arguments_at(&self.places_of(cell))
    }

    pub fn arguments_at(&self, places: &[usize]) -> Vec<Argument> {
        let mut arguments = self.arguments.clone();
        self.seats
            .iter()
            .zip(places)
            .for_each(|(seat, place)| arguments[seat.position] = seat.entrants[*place].clone());
        arguments
    }

    /// All that one of the battle's arguments is in turn.
    pub fn values_at(&self, position: usize) -> &[Argument] {
        let seat = self.seats.iter().find(|seat| seat.position == position);
        seat.map_or(&self.arguments[position..=position], |seat| &seat.entrants)
    }

    pub fn values_at_mut(&mut self, position: usize) -> &mut [Argument] {
        let seat = self.seats.iter_mut().find(|seat| seat.position == position);
        seat.map_or(&mut self.arguments[position..=position], |seat| &mut seat.entrants)
    }

    /// With one of its entrants fixed in the first seat.
    pub fn of_row(&self, row: usize) -> Seating {
        let mut seating = self.clone();
        let mut seat = seating.seats.remove(0);
        seating.arguments[seat.position] = seat.entrants.swap_remove(row);
        Seating { subject: Some(seat.position), ..seating }
    }

    pub fn narrowed(&self, picks: &Picks) -> Seating {
        fn picked<T: Clone>(all: &[T], picks: &[usize]) -> Vec<T> {
            picks.iter().map(|at| all[*at].clone()).collect()
        }
        let seats = self.seats.iter().zip(picks).map(|(seat, picks)| Seat {
            computed: seat.computed.clone(),
            entrants: picked(&seat.entrants, picks),
            names: picked(&seat.names, picks),
            numbers: picked(&seat.numbers, picks),
            other_tables: seat.other_tables.clone(),
            ..*seat
        });
        let Seating { battle, parameters, arguments, .. } = self;
        let (battle, parameters, arguments) = (battle.clone(), parameters.clone(), arguments.clone());
        Seating { battle, parameters, arguments, seats: seats.collect(), varied: self.varied.clone(), ..*self }
    }

    /// With at most so many entrants in each seat, spread evenly through it.
    pub fn thinned(&self, most: usize) -> Seating {
        let thin = self.narrowed(&self.seats.iter().map(|seat| spread(seat.entrants.len(), most)).collect());
        Seating { sampled_from: self.sampled_from.or((thin.len() < self.len()).then_some(self.len())), ..thin }
    }

    /// All of it, or a sample if it has too many matchups. Only the longest seats are thinned.
    pub fn within_limit(self) -> Seating {
        if self.len() <= MOST_MATCHUPS {
            return self;
        }
        let size = |most: usize| self.seats.iter().fold(1, |size, it| it.entrants.len().min(most).saturating_mul(size));
        self.thinned((1..=SAMPLE).rfind(|most| size(*most) <= SAMPLE).unwrap_or(1))
    }

    /// The same cells, with the battle's first two arguments of one type changing places.
    pub fn swapped(&self) -> Result<Seating> {
        let (rows, columns) = self.sides();
        let (first, second) = (rows.map_or(0, |seat| seat.position), columns.map_or(1, |seat| seat.position));
        if self.parameters.get(second).is_none_or(|parameter| parameter.ty != self.parameters[first].ty) {
            let title = format!("the two sides of `{}` cannot change seats", self.battle);
            return Err(Error::plain(
                title,
                format!("{} needs two arguments of one type", self.vocabulary.name(Term::BothSeats)),
            ));
        }
        let mut swapped = self.clone();
        swapped.arguments.swap(first, second);
        swapped.seats.iter_mut().for_each(|seat| seat.position = first + second - seat.position);
        Ok(swapped)
    }

    /// What the user gives to say who plays.
    pub fn rows_and_columns(&self) -> String {
        format!("{} and {}", self.vocabulary.name(Term::Rows), self.vocabulary.name(Term::Columns))
    }

    /// Whether the user has had a say in who plays.
    pub fn is_chosen(&self) -> bool {
        self.seats.len() < self.arguments.len() || self.seats.iter().any(|seat| seat.is_asked_for)
    }

    /// Whether the rows and the columns are the same units.
    pub fn is_round_robin(&self) -> bool {
        matches!(&self.seats[..], [rows, columns] if rows.entrants == columns.entrants)
            && self.parameters[self.seats[0].position].ty == self.parameters[self.seats[1].position].ty
    }

    /// Such as `duel(Warrior, b)`, with the battle's own name for each seat that several take.
    pub fn title(&self) -> String {
        let named = self.parameters.iter().enumerate().map(|(position, parameter)| {
            match self.seats.iter().find(|seat| seat.position == position) {
                None if self.varied.contains(&position) => &*parameter.name,
                None => &*self.arguments[position],
                Some(Seat { names, is_asked_for: false, .. }) if names.len() == 1 => &names[0],
                Some(_) => &parameter.name,
            }
        });
        format!("{}({})", self.battle, named.collect::<Vec<_>>().join(", "))
    }

    /// Such as "36 matchups", or "a sample of 2,500 of 251,001 matchups".
    pub fn counted(&self) -> String {
        match self.sampled_from {
            Some(all) => format!("a sample of {} of {}", grouped(self.len() as u64), counted(all, "matchup")),
            None => counted(self.len(), "matchup"),
        }
    }
}
