//! Excel's workbooks.

use rustc_hash::FxHashMap;

use super::grid::{Content, Grid, Spot};
use super::xml::{Part, append};
use super::{Package, Result, Room, Tab, damaged, part_name};
use crate::sheet::first_release;
use crate::stored::Origin;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Plain,
    Percentage,
    Percent,
    Date,
}

/// What all of a workbook's sheets share.
#[derive(Default)]
struct Book {
    texts: Vec<Box<str>>,
    /// By a cell's style.
    formats: Vec<Format>,
    /// Old Macs count days from 1904.
    counts_from_1904: bool,
    /// Programs that cannot calculate ask for this, and save 0 as each formula's value.
    awaits_calculation: bool,
    origin: Origin,
}

struct Link {
    kind: String,
    path: String,
}

/// The files that the one at `path` refers to, by their ids.
fn links(package: &mut Package, path: &str, room: &mut Room) -> Result<FxHashMap<String, Link>> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let mut links = FxHashMap::default();
    package.walk(&format!("{folder}_rels/{name}.rels"), |part| {
        let Part::Open("Relationship", tag) = part else { return Ok(()) };
        let [id, kind, target] = ["Id", "Type", "Target"].map(|name| tag.get(name).unwrap_or_default().into_owned());
        let path = part_name(&if target.starts_with(['/', '\\']) { target } else { format!("{folder}{target}") });
        room.take(1, 100 + id.len() + kind.len() + path.len())?;
        links.insert(id, Link { kind: kind.rsplit('/').next().unwrap_or_default().into(), path });
        Ok(())
    })?;
    Ok(links)
}

pub fn tabs(package: &mut Package, origin: Origin, room: &mut Room) -> Result<Vec<Tab>> {
    let main = links(package, "", room)?.into_values().find(|link| link.kind == "officeDocument");
    let main = main.ok_or_else(|| damaged("it has no list of sheets"))?.path;
    let (mut links, mut book, mut sheets) =
        (links(package, &main, room)?, Book { origin, ..Book::default() }, Vec::new());
    package.walk(&main, |part| {
        let Part::Open(name, tag) = part else { return Ok(()) };
        let is_on = |name| tag.get(name).is_some_and(|value| value == "1" || value == "true");
        match name {
            "workbookPr" => book.counts_from_1904 |= is_on("date1904"),
            "calcPr" => book.awaits_calculation = is_on("fullCalcOnLoad"),
            "sheet" => sheets.extend(
                tag.get("name")
                    .map(|name| if origin == Origin::Author { unescaped(&name) } else { name.into() })
                    .zip(tag.get("id").and_then(|id| links.remove(&*id))),
            ),
            _ => {}
        }
        Ok(())
    })?;
    let linked = |kind: &str| links.values().find(|link| link.kind == kind).map(|link| &link.path);
    linked("sharedStrings").into_iter().try_for_each(|path| book.read_texts(package, path, room))?;
    linked("styles").into_iter().try_for_each(|path| book.read_formats(package, path, room))?;
    let sheets = sheets.into_iter().filter(|(_, link)| link.kind == "worksheet");
    sheets.map(|(name, link)| Ok(Tab { name, text: book.grid(package, &link.path, room)?.text(room)? })).collect()
}

/// Gathers the pieces of a text, but not the notes on how to pronounce it.
#[derive(Default)]
struct Pieces {
    text: String,
    is_in_piece: bool,
    is_in_reading: bool,
    /// Whether the cell has its text inside it. Some programs give it a value as well, which says the same.
    is_inline: bool,
    origin: Origin,
}

impl Pieces {
    fn new(origin: Origin) -> Pieces {
        Pieces { origin, ..Pieces::default() }
    }

    fn see(&mut self, part: &Part) -> Result<()> {
        match part {
            Part::Open("is", _) if self.origin == Origin::Author => {
                *self = Pieces { is_inline: true, ..Pieces::default() }
            }
            Part::Open("v", _) if self.is_inline => {}
            Part::Open("t" | "v", _) | Part::Close("t" | "v") => self.is_in_piece = matches!(part, Part::Open(..)),
            Part::Open("rPh", _) | Part::Close("rPh") => self.is_in_reading = matches!(part, Part::Open(..)),
            Part::Text(text) if self.is_in_piece && !self.is_in_reading => append(&mut self.text, text)?,
            _ => {}
        }
        Ok(())
    }

    fn take(&mut self) -> String {
        let text = std::mem::replace(self, Pieces::new(self.origin)).text;
        match self.origin {
            _ if !text.contains("_x") => text,
            Origin::Author => unescaped(&text),
            Origin::FirstRelease => first_release::unescaped(&text),
        }
    }
}

/// A letter that XML cannot hold is written as `_x000A_`, by its units in UTF-16.
fn unescaped(text: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(letter) = rest.chars().next() {
        let digits = rest.get(..7).and_then(|escape| escape.strip_prefix("_x")?.strip_suffix('_'));
        let unit = digits.filter(|digits| !digits.starts_with('+')).and_then(|it| u16::from_str_radix(it, 16).ok());
        match unit {
            Some(unit) => units.push(unit),
            None => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
        }
        rest = &rest[if unit.is_some() { 7 } else { letter.len_utf8() }..];
    }
    String::from_utf16_lossy(&units)
}

#[derive(Default)]
struct Cell {
    kind: String,
    style: usize,
    formula: Option<String>,
    /// The cells that its formula fills, such as `B2:B9`, if it is an array's. The others do not have the formula.
    array: Option<String>,
    /// Even an empty one.
    has_value: bool,
}

impl Book {
    fn read_texts(&mut self, package: &mut Package, path: &str, room: &mut Room) -> Result<()> {
        let mut pieces = Pieces::new(self.origin);
        package.walk(path, |part| match part {
            Part::Close("si") => room.take(0, 16 + pieces.text.len()).map(|()| self.texts.push(pieces.take().into())),
            _ => pieces.see(&part),
        })
    }

    fn read_formats(&mut self, package: &mut Package, path: &str, room: &mut Room) -> Result<()> {
        let (mut custom, mut is_in_styles) = (FxHashMap::default(), false);
        package.walk(path, |part| {
            let id =
                |tag: super::xml::Attributes| tag.get("numFmtId").and_then(|id| id.parse::<u32>().ok()).unwrap_or(0);
            match part {
                Part::Open("cellXfs", _) | Part::Close("cellXfs") => is_in_styles = matches!(part, Part::Open(..)),
                Part::Open("numFmt", tag) => {
                    room.take(0, 16)?;
                    let code = tag.get("formatCode").unwrap_or_default();
                    let code = if self.origin == Origin::Author { without_padding(&code) } else { code.into() };
                    custom.entry(id(tag)).or_insert(format_of(&code));
                }
                Part::Open("xf", tag) if is_in_styles => {
                    self.formats.push(custom.get(&id(tag)).copied().unwrap_or(match id(tag) {
                        9 | 10 => Format::Percentage,
                        14..=22 | 27..=36 | 45..=47 | 50..=58 => Format::Date,
                        _ => Format::Plain,
                    }))
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn grid(&self, package: &mut Package, path: &str, room: &mut Room) -> Result<Grid> {
        let (mut grid, mut cell, mut pieces) = (Grid::default(), Cell::default(), Pieces::new(self.origin));
        // A row or a cell that does not say where it is follows the last.
        let (mut next_row, mut at, mut is_in_formula) = (0u32, (0, 0u32), false);
        package.walk(path, |part| {
            match part {
                Part::Open("row", tag) => {
                    at = (tag.get("r").and_then(|row| row.parse::<u32>().ok()?.checked_sub(1)).unwrap_or(next_row), 0);
                    next_row = at.0.saturating_add(1);
                }
                Part::Open("c", tag) => {
                    (cell, pieces) = (Cell::default(), Pieces::new(self.origin));
                    for (name, value) in tag.each() {
                        match name {
                            "r" => at = spot(&value)?,
                            "t" => cell.kind = value.into(),
                            "s" => cell.style = value.parse().unwrap_or(0),
                            _ => {}
                        }
                    }
                }
                Part::Open("f", tag) => {
                    (cell.formula, is_in_formula) = (Some("=".into()), true);
                    cell.array = tag.get("ref").filter(|_| tag.get("t").as_deref() != Some("shared")).map(String::from);
                }
                Part::Open("v" | "is", _) => {
                    cell.has_value = true;
                    pieces.see(&part)?;
                }
                Part::Close("f") => is_in_formula = false,
                Part::Text(text) if is_in_formula => append(cell.formula.get_or_insert_default(), text)?,
                Part::Close("c") => {
                    let value = pieces.take();
                    grid.put(at, &self.written(&cell, &value)?, room)?;
                    // What stands in the rest of an array is no more worked out than its first cell.
                    if let Some((_, last)) = cell.array.as_ref().and_then(|array| array.split_once(':'))
                        && self.origin == Origin::Author
                        && self.is_unsaved(&cell, &value)
                    {
                        grid.merge(at, spot(last)?, room)?;
                    }
                    at.1 = at.1.saturating_add(1);
                }
                Part::Open("mergeCell", tag) => {
                    if let Some((first, last)) = tag.get("ref").unwrap_or_default().split_once(':') {
                        grid.merge(spot(first)?, spot(last)?, room)?;
                    }
                }
                _ => pieces.see(&part)?,
            }
            Ok(())
        })?;
        Ok(grid)
    }

    /// Whether a formula in this cell has never been worked out.
    fn is_unsaved(&self, cell: &Cell, value: &str) -> bool {
        let is_empty_text = cell.kind == "str" && (cell.has_value || self.origin == Origin::FirstRelease);
        (value.is_empty() && !is_empty_text) || (value == "0" && self.awaits_calculation && cell.kind != "b")
    }

    fn written(&self, cell: &Cell, value: &str) -> Result<String> {
        match (&cell.formula, &*cell.kind, self.formats.get(cell.style)) {
            (Some(formula), ..) if self.is_unsaved(cell, value) => Content::Other(formula),
            _ if value.is_empty() => Content::Text(""),
            (_, "s", _) => {
                let text = value.trim().parse().ok().and_then(|at: usize| self.texts.get(at));
                Content::Text(text.ok_or_else(|| damaged("a cell's text is missing"))?)
            }
            (_, "str" | "inlineStr", _) => Content::Text(value),
            (_, "b", _) => Content::Other(if matches!(value.trim(), "0" | "false") { "FALSE" } else { "TRUE" }),
            (_, "e", _) if !crate::sheet::error_code(value) => Content::Other("#ERROR!"),
            (_, "e" | "d", _) => Content::Other(value),
            (.., Some(Format::Date)) => return Content::Other(&self.date(value)?).written(),
            (.., Some(Format::Percentage)) => Content::Percentage(value),
            (.., Some(Format::Percent)) => Content::Percent(value),
            _ => Content::Number(value),
        }
        .written()
    }

    /// Such as `2026-03-04`, by Howard Hinnant's way from days to the calendar.
    fn date(&self, serial: &str) -> Result<String> {
        let serial: f64 = serial.trim().parse().map_err(|_| damaged("a date is not one"))?;
        let (days, minutes) = (serial.clamp(0.0, 3e6) as i64, (serial.rem_euclid(1.0) * 1440.0).round() as i64);
        let time = format!("{:02}:{:02}", minutes / 60, minutes % 60);
        // Excel takes 1900 for a leap year.
        let since_march_of_0 = days + if self.counts_from_1904 { 695_361 } else { 693_899 + i64::from(days < 60) };
        let (era, day) = (since_march_of_0 / 146_097, since_march_of_0 % 146_097);
        let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
        let day = day - (365 * year + year / 4 - year / 100);
        let month = (5 * day + 2) / 153;
        let (year, month, day) =
            (400 * era + year + i64::from(month > 9), (month + 2) % 12 + 1, day - (153 * month + 2) / 5 + 1);
        Ok(match (days, minutes) {
            (0, _) => time,
            (_, 0) => format!("{year}-{month:02}-{day:02}"),
            _ => format!("{year}-{month:02}-{day:02} {time}"),
        })
    }
}

/// In a format's code, `_)` leaves a blank as wide as a bracket, which may come after its `%`.
fn without_padding(code: &str) -> String {
    let (mut letters, mut plain, mut is_quoted) = (code.chars(), String::new(), false);
    while let Some(letter) = letters.next() {
        is_quoted ^= letter == '"';
        match letter {
            '_' | '*' if !is_quoted => _ = letters.next(),
            '\\' if !is_quoted => {
                plain.extend(letters.next().filter(|it| *it != ' ').into_iter().flat_map(|it| ['\\', it]))
            }
            _ => plain.push(letter),
        }
    }
    plain
}

/// By the letters of a format's code that are not in quotes or brackets, or escaped.
fn format_of(code: &str) -> Format {
    let mut letters = code.chars();
    while let Some(letter) = letters.next() {
        match letter.to_ascii_lowercase() {
            '"' => drop(letters.find(|letter| *letter == '"')),
            '[' if matches!(letters.as_str().split(']').next(), Some("h" | "hh" | "m" | "mm" | "s" | "ss")) => {
                return Format::Date;
            }
            '[' => drop(letters.find(|letter| *letter == ']')),
            '\\' | '_' | '*' => drop(letters.next()),
            '%' => return Format::Percentage,
            'y' | 'm' | 'd' | 'h' | 's' => return Format::Date,
            _ => {}
        }
    }
    if code.split(';').next().is_some_and(|code| code.trim_end_matches(['"', ' ']).ends_with('%')) {
        Format::Percent
    } else {
        Format::Plain
    }
}

/// Reads `B3`.
fn spot(name: &str) -> Result<Spot> {
    let (letters, digits) = name.split_at(name.bytes().take(3).take_while(u8::is_ascii_alphabetic).count());
    let column =
        letters.bytes().fold(0, |column, letter| 26 * column + u32::from(letter.to_ascii_uppercase() - b'A' + 1));
    let row = digits.parse::<u32>().ok().and_then(|row| row.checked_sub(1));
    row.zip(column.checked_sub(1)).ok_or_else(|| damaged("a cell's place makes no sense"))
}

#[test]
fn a_percent_sign_scales_a_number_only_outside_quotes() {
    let formats = ["0.0%", "0\"%\"", "0\\%", "0\" %\";-0", "\"% \"0"].map(format_of);
    assert!(formats == [Format::Percentage, Format::Percent, Format::Percent, Format::Percent, Format::Plain]);
    for padded in ["0\"%\"_)", "0\\%_ ;\\-0\\%_ ", "0\\%\\ "] {
        assert!(format_of(&without_padding(padded)) == Format::Percent, "{padded}");
    }
}
