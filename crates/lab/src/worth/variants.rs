//! The versions of a side that each lack one row of a table, or have one more.

use std::sync::Arc;

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::suggest::{self, counted, grouped, listed};
use tiltyard_lang::{Table, Term, Type, Value, split_at_commas};

use super::Rows;
use crate::cluster::Job;
use crate::family::Family;
use crate::lineup::Question;
use crate::parts::{self, Changed, Part, Unit};
use crate::reach::Version;
use crate::{Error, Lab, LeftOut, Lineup, Omission, Result};

pub(crate) struct Variants<'v> {
    pack: &'v Pack,
    pub question: Question<'v>,
    pub all: Arc<[Variant]>,
    pub left_out: Vec<LeftOut>,
}

pub(crate) struct Variant {
    /// The row's.
    pub name: String,
    /// Each list that changes, with its new items.
    changes: Vec<(Arc<Part>, Value)>,
}

const MOST_VARIANTS: usize = 100_000;

impl Variant {
    pub fn lists(&self) -> Vec<String> {
        self.changes.iter().map(|(list, _)| name_of(list).into()).collect()
    }

    /// How many items it takes out or puts in.
    pub fn copies(&self) -> usize {
        self.changes.iter().map(|(list, new)| list.value.parts().len().abs_diff(new.parts().len())).sum()
    }

    pub fn case<'q>(&self, pack: &Pack, question: &Question<'q>) -> Result<Changed<'q>> {
        parts::changed(
            pack,
            question,
            &self.changes.iter().map(|(list, new)| (&**list, new.clone())).collect::<Vec<_>>(),
        )
    }
}

/// As a setting names it, if one can.
fn name_of(list: &Part) -> &str {
    list.dial().map_or(&list.name, |dial| &dial.name)
}

/// Whether a list's items are rows of the table, or their names.
fn can_hold(table: &Table, list: &Value, ty: &Type) -> bool {
    let is_name = |item: &Value| matches!(item, Value::Text(name) if table.names.positions.contains_key(name));
    let are_names = || !list.parts().is_empty() && list.parts().iter().all(is_name);
    ty.as_list().is_some_and(|of| of.keys.is_none() && (of.item == table.item || are_names()))
}

/// A row as an item of this list.
fn item_for(list: &Part, row: &Value) -> Value {
    let has_names = list.ty.as_list().is_some_and(|of| of.item == Type::Text);
    row.name().filter(|_| has_names).cloned().map_or_else(|| row.clone(), Value::Text)
}

impl Rows {
    pub(super) fn term(&self) -> Term {
        if self.adds { Term::Adding } else { Term::Without }
    }

    fn table<'p>(&self, pack: &'p Pack) -> Result<&'p Table> {
        let tables = pack.program().all_tables();
        tables.iter().find(|table| table.names.table == self.table.trim()).ok_or_else(|| {
            let hint = suggest::hint(&self.table, tables.iter().map(|table| table.names.table.as_str()));
            Error::in_given(pack.program().vocabulary(), (self.term(), &self.table), "there is no such table", hint)
        })
    }

    /// Those that were named; or else the first argument's; or else all in the pack that the question can depend on.
    fn lists(&self, pack: &Pack, question: &Question, table: &Table) -> Result<Vec<Part>> {
        let (program, mut lists) = (pack.program(), Vec::new());
        for name in self.lists.iter().flat_map(|names| split_at_commas(names)) {
            let dials = program.dials(Term::Lists, name)?;
            if !dials.iter().any(|dial| can_hold(table, &dial.value, &dial.ty)) {
                let title = format!("this is no list of rows of `{}`", self.table);
                return Err(Error::in_given(
                    program.vocabulary(),
                    (Term::Lists, name),
                    title,
                    format!("it is `{}`", dials[0].ty),
                ));
            }
            lists.extend(dials.into_iter().map(Part::of_dial));
        }
        if let Some(unit) = Unit::of(pack, question).filter(|_| lists.is_empty()) {
            lists.extend(unit.places(&|value, ty| can_hold(table, value, ty)).iter().filter_map(|it| unit.part(it)));
        }
        if lists.is_empty() {
            let dials =
                program.all_dials().into_iter().filter(|it| it.is_tunable && can_hold(table, &it.value, &it.ty));
            lists.extend(dials.map(Part::of_dial).filter(|list| matters(pack, question, list, &table.rows)));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        lists.retain(|list| seen.insert(name_of(list).to_owned()));
        Ok(lists)
    }
}

/// Whether changing a list of the pack's can reach the question.
fn matters(pack: &Pack, question: &Question, list: &Part, rows: &[Value]) -> bool {
    let (items, others) = (list.value.parts(), rows.iter().map(|row| item_for(list, row)));
    let other = others.into_iter().find(|other| Some(other) != items.first());
    let changed = Value::list(other.into_iter().chain(items.iter().skip(1).cloned()).collect());
    let reaches = |seating| {
        let new = parts::changed_pack(pack, &[(list, changed)]).ok()?;
        let reach = Version::of(pack, seating).ok()?.reach(&Version::of(&new, seating).ok()?, question.metric);
        Some(!reach.blocks().is_empty())
    };
    question.seating.as_ref().and_then(reaches).unwrap_or(true)
}

impl<'v> Variants<'v> {
    pub fn new(pack: &'v Pack, lineup: &'v Lineup, rows: &Rows) -> Result<Variants<'v>> {
        let (table, question, words) = (rows.table(pack)?, lineup.question(pack)?, pack.program().vocabulary());
        let error = |title: String, advice: String| Error::in_given(words, (rows.term(), &rows.table), title, advice);
        let (battle, mut left_out) = (question.seating.as_ref().map_or("", |it| &it.battle), question.left_out());
        let mut omit = |text: String, advice: String| {
            left_out.push(LeftOut::new(Omission::NotAsked, battle, None, text).advising(advice))
        };

        let has_room = |list: &Part| {
            list.ty.as_list().is_some_and(|of| !of.exact && (!rows.adds || list.value.parts().len() < of.capacity))
        };
        let (lists, fixed): (Vec<Part>, Vec<Part>) =
            rows.lists(pack, &question, table)?.into_iter().partition(has_room);
        let (fixed, why) =
            (listed(fixed.iter().map(name_of)), if rows.adds { "no room for more" } else { "a fixed length" });
        let declare = format!("A list that is declared as `[{}; ..20]` may have any length up to 20.", table.item);
        match (lists.is_empty(), fixed.is_empty()) {
            (true, true) => {
                let advice =
                    format!("for the best row in a cell that holds one, use `best` with {}", words.name(Term::Vary));
                return Err(error(format!("no list in this battle holds rows of `{}`", rows.table), advice));
            }
            (true, false) => return Err(error(format!("there is {why} in {fixed}"), declare)),
            (false, false) => omit(format!("There is {why} in {fixed}, which did not change."), declare),
            (false, true) => {}
        }
        if rows.adds && table.rows.len().saturating_mul(lists.len()) > MOST_VARIANTS {
            let title =
                format!("that is {} for each of {}", counted(table.rows.len(), "row"), counted(lists.len(), "list"));
            return Err(error(
                title,
                format!(
                    "the limit is {} in all; choose lists with {}",
                    grouped(MOST_VARIANTS as u64),
                    words.name(Term::Lists)
                ),
            ));
        }

        let (lists, mut all, mut unheld) =
            (lists.into_iter().map(Arc::new).collect::<Vec<_>>(), Vec::new(), Vec::new());
        for (at, row) in table.rows.iter().enumerate() {
            let changes = lists.iter().filter_map(|list| {
                let (item, mut items) = (item_for(list, row), list.value.parts().to_vec());
                if rows.adds {
                    items.push(item)
                } else {
                    items.retain(|own| *own != item)
                }
                (items.len() != list.value.parts().len()).then(|| (list.clone(), Value::list(items)))
            });
            match (changes.collect::<Vec<_>>(), table.label(at)) {
                (changes, name) if changes.is_empty() => unheld.push(name),
                (changes, name) if rows.adds => {
                    all.extend(changes.into_iter().map(|it| Variant { name: name.clone(), changes: vec![it] }))
                }
                (changes, name) => all.push(Variant { name, changes }),
            }
        }
        let (names, advice) =
            (listed(lists.iter().map(|list| name_of(list))), format!("{} takes other lists.", words.name(Term::Lists)));
        if all.is_empty() {
            return Err(error(format!("no row of `{}` is in {names}", rows.table), advice));
        } else if !unheld.is_empty() {
            omit(format!("Not in {names}, and so not weighed: {}.", listed(unheld.iter().map(String::as_str))), advice);
        }
        Ok(Variants { pack, question, all: all.into(), left_out })
    }

    pub fn family(&self) -> Arc<Family> {
        let (pack, seating, all) = (self.pack.clone(), self.question.seating.clone(), self.all.clone());
        Family::of_cases((self.pack, &self.question), vec![all.len()], move |point| {
            let case = all[point[0]].case(&pack, &Question { seating: seating.clone(), metric: None }).ok()?;
            Some((case.pack, case.question.seating))
        })
    }

    pub fn measure(&self, lab: &Lab, number: usize) -> Result<crate::Bout> {
        let case = self.all[number].case(self.pack, &self.question)?;
        lab.answer(&case.pack, &case.question)
    }

    /// A list that the designer never gave may well meet an error in the rules, and that spoils only its own figure.
    pub fn job(&self, lab: &Lab, number: usize) -> Result<Job> {
        self.measure(lab, number).map(Job::of).or_else(|_| lab.go_on().map(|()| Job::Broken))
    }
}
