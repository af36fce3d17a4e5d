//! Tells the two things that a `%` can be in an `.ods` file's number format.
//!
//! A percent format shows 0.05 as 5%. The format `0"%"` only puts a sign after the number, and shows 5 as 5%. The cell's
//! own type does not say which it has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::xml::Part;
use super::{Result, Room};
use crate::sheet::{first_release, number};
use crate::stored::Origin;

/// A style may take its format from its parent. This many generations are looked through.
const ANCESTORS: usize = 20;

#[derive(Default)]
pub struct Formats {
    /// Each cell style's number format, and its parent.
    styles: FxHashMap<String, [Option<String>; 2]>,
    /// The number formats that show a number as it is.
    plain: FxHashSet<String>,
    /// A format for texts that has just begun. Numbers are shown by the first format that it maps them to.
    open: Option<String>,
    origin: Origin,
}

impl Formats {
    pub fn new(origin: Origin) -> Formats {
        Formats { origin, ..Formats::default() }
    }

    pub fn see(&mut self, part: &Part, room: &mut Room) -> Result<()> {
        let Part::Open(kind @ ("style" | "number-style" | "text-style" | "map"), tag) = part else {
            return Ok(());
        };
        let [name, format, parent, section] = ["name", "data-style-name", "parent-style-name", "apply-style-name"]
            .map(|attribute| tag.get(attribute).map(String::from));
        room.take(0, [&name, &format, &parent].into_iter().flatten().map(|text| 100 + text.len()).sum())?;
        match *kind {
            "style" => self.styles.extend(name.clone().map(|name| (name, [format, parent]))),
            "number-style" => self.plain.extend(name.clone()),
            "map" if section.is_some_and(|section| self.plain.contains(&section)) => {
                self.plain.extend(self.open.take())
            }
            _ => {}
        }
        self.open = name.filter(|_| *kind == "text-style");
        Ok(())
    }

    /// Whether a number that is shown with a `%` was not multiplied by 100 for it. Its digits tell, unless they are all 0.
    pub fn only_adds_sign(&self, number: &str, shown: &str, style: Option<&str>) -> bool {
        if self.origin == Origin::FirstRelease {
            return first_release::only_adds_sign(number, shown);
        }
        // Blanks or an accountant's bracket may follow the sign.
        let shown = shown.trim_end_matches([' ', ')']);
        let Some(number) = number.parse::<f64>().ok().filter(|number| *number != 0.0 && shown.ends_with('%')) else {
            return false;
        };
        let shown = shown.trim_start_matches(|letter: char| !letter.is_ascii_digit() && !".,".contains(letter));
        let shows =
            |share: f64| [false, true].into_iter().any(|by_comma| number::could_show(shown, by_comma, share..=share));
        match (shows(number.abs() / 100.0), shows(number.abs())) {
            (as_it_is, scaled) if as_it_is != scaled => as_it_is,
            _ => {
                let first = style.and_then(|style| self.styles.get(style));
                let family = std::iter::successors(first, |[_, parent]| self.styles.get(parent.as_ref()?));
                family.take(ANCESTORS).find_map(|[format, _]| format.as_ref()).is_some_and(|it| self.plain.contains(it))
            }
        }
    }
}
