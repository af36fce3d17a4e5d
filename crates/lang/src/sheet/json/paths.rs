//! Finds each field's value in an object, by its name or by a path such as `speed.fly` or `params[2]`.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::values::Json;
use crate::sheet::columns::Wanted;
use crate::sheet::headings::{Match, Spellings, twice};
use crate::sheet::{Cell, shortened};
use crate::suggest::grouped;
use crate::{Diagnostic, limits};

/// What is wanted of one object.
pub struct Paths {
    /// For each key that is wanted.
    steps: Vec<Step>,
    spellings: Spellings,
    /// By key, since the objects of a list mostly have the same ones.
    known: RefCell<FxHashMap<Box<str>, Fits>>,
}

/// What [`Spellings::fields_for`] gives.
type Fits = Rc<[(usize, usize)]>;

enum Step {
    Field(usize),
    Inside(Paths),
}

/// Is given each key under its whole path, with its field and its value if it is read.
type Visit<'v, 't> = &'v mut dyn FnMut(&Cell, Option<(usize, Json<'t>)>) -> Result<(), Diagnostic>;

impl Paths {
    pub fn of(wanted: &[Wanted]) -> Paths {
        let paths: Vec<String> = wanted.iter().map(|it| it.heading().replace('[', ".").replace(']', "")).collect();
        Paths::to(paths.iter().map(String::as_str).zip(0..).collect(), limits::TYPE_DEPTH)
    }

    fn to(paths: Vec<(&str, usize)>, depth_left: usize) -> Paths {
        // A key may have a dot of its own, so the whole of each path is tried too.
        let (mut keys, mut steps): (Vec<&str>, Vec<Step>) =
            paths.iter().map(|(path, at)| (*path, Step::Field(*at))).unzip();
        let mut inner: Vec<(&str, Vec<(&str, usize)>)> = Vec::new();
        for (path, field) in paths.into_iter().filter(|_| depth_left > 0) {
            let Some((key, rest)) = path.split_once('.') else { continue };
            match inner.iter_mut().find(|(known, _)| *known == key) {
                Some((_, paths)) => paths.push((rest, field)),
                None => inner.push((key, vec![(rest, field)])),
            }
        }
        for (key, paths) in inner {
            keys.push(key);
            steps.push(Step::Inside(Paths::to(paths, depth_left - 1)));
        }
        Paths { steps, spellings: Spellings::new(keys.into_iter(), true), known: RefCell::default() }
    }

    fn steps_for(&self, key: &str) -> Fits {
        let mut known = self.known.borrow_mut();
        if known.len() > limits::COLUMNS {
            known.clear();
        }
        if !known.contains_key(key) {
            known.insert(key.into(), self.spellings.fields_for(key).into());
        }
        known[key].clone()
    }

    /// `above` is the path to the object, with a dot after it.
    pub fn follow<'t>(&self, object: Json<'t>, above: &str, visit: Visit<'_, 't>) -> Result<(), Diagnostic> {
        let (mut members, mut matches) = (Vec::new(), vec![None; self.steps.len()]);
        object.each_member(|key, value| {
            if members.len() == limits::COLUMNS {
                let label = format!("the limit is {} in one object", grouped(limits::COLUMNS as u64));
                return Err(Diagnostic::error("this object has too many keys").at(key.span, label));
            }
            self.steps_for(&key.text).iter().for_each(|(at, far)| Match::offer(&mut matches[*at], members.len(), *far));
            let key = if above.is_empty() { key } else { Cell::new(&format!("{above}{}", key.text), key.span) };
            members.push((key, value, false));
            Ok(())
        })?;
        for (step, found) in self.steps.iter().zip(matches) {
            let Some(found) = found else { continue };
            let (key, value, _) = &members[found.heading];
            match (step, found.rival) {
                (_, Some(rival)) => return Err(twice(&members[rival].0, key)),
                (Step::Field(field), _) => visit(key, Some((*field, *value)))?,
                (Step::Inside(_), _) if value.is_null() => {}
                (Step::Inside(paths), _) if value.is_object() || value.is_list() => {
                    paths.follow(*value, &format!("{}.", shortened(&key.text)), visit)?
                }
                (Step::Inside(_), _) => {
                    let title = format!("the rules read a part of `{}`, but here it has no parts", key.text);
                    return Err(Diagnostic::error(title).at(value.span, "make it an object, or `null`"));
                }
            }
            members[found.heading].2 = true;
        }
        let mut unread = members.iter().filter(|(.., is_read)| !is_read && object.is_object());
        unread.try_for_each(|(key, ..)| visit(key, None))
    }
}
