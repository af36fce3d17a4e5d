//! The values that are listed for something to go through: one by one, as a table's rows, or as a list that Tilt works out.

use tiltyard_lang::suggest::{self, counted, grouped};
use tiltyard_lang::{Argument, Combinations, Program, Type, Value, limits, split_at_commas};

use super::{LARGEST, Values, Varied};
use crate::Result;

/// A list with no room takes any length, as a battle's argument may.
fn has_any_length(ty: &Type) -> bool {
    ty.as_list().is_some_and(|list| list.capacity == 0)
}

/// The two arguments of `combinations(xs, n)`, if that is the whole text.
fn as_combinations<'t>(program: &Program, text: &'t str) -> Option<[&'t str; 2]> {
    let inside = text.strip_prefix("combinations(")?.strip_suffix(')').filter(|_| !program.declares("combinations"))?;
    let mut depths = inside.chars().scan(0, |depth, letter| {
        *depth += i32::from(letter == '(') - i32::from(letter == ')');
        Some(*depth)
    });
    split_at_commas(inside).try_into().ok().filter(|_| depths.all(|depth| depth >= 0))
}

impl Varied {
    pub(super) fn listed(&self, program: &Program, items: &[Argument], ty: &Type) -> Result<Values> {
        if let [only] = items
            && let Some((given, list)) = only.as_written().and_then(|it| as_combinations(program, it)).zip(ty.as_list())
        {
            return self.combinations(program, given, (ty, &list.item));
        }
        let mut values = Vec::new();
        for item in items {
            values.extend(self.one_or_many(program, item, ty)?);
        }
        if values.is_empty() {
            return Err(self.error(format!("there is nothing for `{}` to be", self.name), "this list is empty"));
        }
        if ty.is_number() {
            values.sort_by(Value::compare);
            values.dedup();
        }
        Ok(Values::List(values))
    }

    fn one_or_many(&self, program: &Program, given: &Argument, ty: &Type) -> Result<Vec<Value>> {
        let roomy = ty
            .as_list()
            .filter(|_| has_any_length(ty))
            .map(|it| Type::list(it.item.clone(), limits::LIST_CAPACITY, false));
        let as_one = match program.fixed_value(Some(self.request.term()), given, roomy.as_ref().unwrap_or(ty)) {
            Ok(value) => return Ok(vec![value]),
            Err(report) => report,
        };
        let Some(text) = given.as_written() else { return Err(as_one.into()) };
        let tables =
            || program.all_tables().iter().filter(|table| table.can_fill(ty)).map(|it| it.names.table.as_str());
        match (program.fixed_items(self.request.term(), text, ty), program.expression(text)) {
            (Ok(values), _) => Ok(values),
            (Err(as_many), Ok(query)) if query.function.result.as_list().is_some() && ty.as_list().is_none() => {
                Err(as_many.into())
            }
            (Err(_), Ok(ref query))
                if let Some((own, wanted)) = query.function.result.as_list().zip(ty.as_list())
                    && own.item == wanted.item =>
            {
                let advice = format!(
                    "to try every {} of them, write `combinations({text}, {0})`",
                    wanted.capacity.min(own.capacity)
                );
                Err(self.error(
                    format!("`{}` takes {}, but this is `{}`", self.name, ty.described(), query.function.result),
                    advice,
                ))
            }
            _ if let Some(meant) = suggest::nearest(text, tables()).filter(|meant| *meant != text) => {
                Err(self.error(format!("there is no row or table `{text}`"), format!("did you mean `{meant}`?")))
            }
            _ => Err(as_one.into()),
        }
    }

    fn combinations(&self, program: &Program, [list, taken]: [&str; 2], (ty, item): (&Type, &Type)) -> Result<Values> {
        let items = program.fixed_items(self.request.term(), list, item)?;
        let taken = program.fixed_value(Some(self.request.term()), &taken.into(), &Type::Int)?.word();
        let all = Combinations { of: items.len(), taken: usize::try_from(taken).unwrap_or(usize::MAX) };
        let fits = || has_any_length(ty) || Type::list(item.clone(), all.taken, true).fits(ty);
        let (title, advice) = match all.count() {
            _ if taken < 1 => (format!("`combinations` cannot take {taken} items"), "take 1 or more".into()),
            0 => (
                format!("there is nothing for `{}` to be", self.name),
                format!("`{list}` has only {}", counted(all.of, "item")),
            ),
            _ if !fits() => {
                (format!("`{}` cannot hold {}", self.name, counted(all.taken, "item")), format!("it is `{ty}`"))
            }
            count if count as f64 > LARGEST => (
                "these combinations are too many".into(),
                format!("the limit is {}; take fewer, or from fewer", grouped(LARGEST as u64)),
            ),
            _ => return Ok(Values::Taken(items, all)),
        };
        Err(self.error(title, advice))
    }
}
