//! Reads a pack's files: parses its rules, and finds each table and chart in its sheet.

use std::sync::Arc;

use encoding_rs::WINDOWS_1252;
use rustc_hash::FxHashMap;

use crate::encoding::{Undecodable, decode, unicode, with_newlines};
use crate::sheet::{Dialect, Format, Holds, Left, Shape, Sheet, Wanted, json, lay_out};
use crate::stored::{Contents, Origin};
use crate::syntax::ast::{Declaration, DeclarationKind, Rows, SheetName, TypeName};
use crate::syntax::parse_file;
use crate::{Diagnostic, Report, Sources, Span, limits};

/// A pack as it was written: parsed, but not yet checked.
#[derive(Debug, Default)]
pub(crate) struct Written {
    pub origin: Origin,
    /// Each `.tilt` file.
    pub rules: Vec<Span>,
    pub declarations: Vec<Declaration>,
    pub by_name: FxHashMap<String, usize>,
    /// The enums that have a value of each name.
    pub enums_by_value: FxHashMap<String, Vec<usize>>,
    pub tables: Vec<usize>,
    /// By the declaration of the table or the chart. One whose types are wrong has none.
    pub sheets: FxHashMap<usize, Sheet>,
}

/// Gives the bytes of the file with this name, or says why it cannot.
pub type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// One of a file's sheets: its name, if it is a workbook's, and its text.
type Page = (Option<String>, Arc<str>);

struct Reader<'r> {
    read_file: ReadFile<'r>,
    origin: Origin,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    /// By file. `None` for one that could not be read, which has been reported.
    files: FxHashMap<String, Option<Vec<Page>>>,
    bytes_left: usize,
    text_left: usize,
    left: Left,
    room: crate::sheet::workbook::Room,
}

pub(crate) fn read(rules: &[&str], origin: Origin, read_file: ReadFile) -> Result<(Written, Sources), Report> {
    whole(read_all_that_can_be(rules, origin, read_file))
}

/// The report has the sources, and the mistakes if there are any.
pub(crate) fn read_all_that_can_be(rules: &[&str], origin: Origin, read_file: ReadFile) -> (Written, Report) {
    read_with(rules, origin, read_file, |reader, name, table, shape| reader.sheet(name, table, shape))
}

fn whole((written, report): (Written, Report)) -> Result<(Written, Sources), Report> {
    if report.diagnostics.is_empty() { Ok((written, report.sources)) } else { Err(report) }
}

pub(crate) fn read_contents(contents: &Contents, origin: Origin) -> Result<(Written, Sources), Report> {
    let rules: Vec<&str> = contents.rules.keys().map(String::as_str).collect();
    whole(read_with(
        &rules,
        origin,
        &mut |name| Ok(contents.rules[name].clone().into()),
        |reader, name, table, shape| {
            let (columns, shape) = (contents.sheets.get(table).ok_or("it is not there"), shape?);
            let sheet = columns.and_then(|columns| Sheet::stored(columns, &shape, &mut reader.left));
            let damaged =
                |why| Diagnostic::error(format!("the stored sheet of `{table}` is damaged")).at(name.file.span, why);
            sheet.map_err(|why| reader.diagnostics.push(damaged(why))).ok()
        },
    ))
}

fn read_with(
    rules: &[&str],
    origin: Origin,
    read_file: ReadFile,
    sheet: impl Fn(&mut Reader, &SheetName, &str, Option<Shape>) -> Option<Sheet>,
) -> (Written, Report) {
    let mut reader = Reader {
        read_file,
        origin,
        sources: Sources::default(),
        diagnostics: Vec::new(),
        files: FxHashMap::default(),
        bytes_left: limits::PACK,
        text_left: limits::PACK,
        left: Left { rows: limits::ROWS, cells: limits::CELLS },
        room: Default::default(),
    };
    let mut written = reader.rules(rules);
    let too_many = written.too_many();
    let may_read_sheets = too_many.is_none();
    reader.diagnostics.extend(too_many);
    written.index();
    written.origin = origin;
    let (mut sheets, mut unread) = (FxHashMap::default(), Vec::new());
    for (id, declaration) in written.declarations.iter().enumerate().filter(|_| may_read_sheets) {
        let Some(name) = declaration.sheet() else { continue };
        let shape = written.shape(declaration);
        let has_shape = shape.is_some();
        let may_go_on = reader.diagnostics.len() < limits::MISTAKES;
        match may_go_on.then(|| sheet(&mut reader, name, &declaration.name.text, shape)).flatten() {
            Some(sheet) => _ = sheets.insert(id, sheet),
            None => unread.extend(has_shape.then_some(id)),
        }
    }
    unread.into_iter().for_each(|id| written.declarations[id].is_damaged = true);
    written.sheets = sheets;
    (written, Report::new(&reader.sources, reader.diagnostics))
}

/// Freeing the declarations recurses as deep as they nest.
impl Drop for Written {
    fn drop(&mut self) {
        crate::stack::to_check(|| self.declarations.clear());
    }
}

impl Written {
    pub fn too_many(&self) -> Option<Diagnostic> {
        let declarations = self
            .declarations
            .get(limits::DECLARATIONS)
            .map(|it| (&it.name, "pack", "declarations", limits::DECLARATIONS));
        let fields = self.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Record(fields) => {
                Some((&fields.get(limits::FIELDS)?.name, "record", "fields", limits::FIELDS))
            }
            DeclarationKind::Function(function) => {
                Some((&function.parameters.get(limits::FIELDS)?.name, "function", "arguments", limits::FIELDS))
            }
            _ => None,
        });
        declarations.or(fields).map(|(name, whole, parts, limit)| {
            let label = format!("the limit is {}", crate::suggest::grouped(limit as u64));
            Diagnostic::error(format!("this {whole} has too many {parts}")).at(name.span, label)
        })
    }

    /// Of two declarations with one name, the first counts. The checker reports the second.
    fn index(&mut self) {
        for (id, Declaration { name, kind, .. }) in self.declarations.iter().enumerate() {
            if matches!(kind, DeclarationKind::Claim(_)) || *self.by_name.entry(name.text.clone()).or_insert(id) != id {
                continue;
            }
            match kind {
                DeclarationKind::Table { .. } => self.tables.push(id),
                DeclarationKind::Enum(values) => values.iter().for_each(|value| {
                    let enums = self.enums_by_value.entry(value.text.clone()).or_default();
                    enums.extend((enums.last() != Some(&id)).then_some(id));
                }),
                _ => {}
            }
        }
    }

    /// The values of a declared enum, or of a built-in one.
    fn enum_values(&self, name: &str) -> Option<Vec<&str>> {
        match self.by_name.get(name).map(|id| &self.declarations[*id].kind) {
            Some(DeclarationKind::Enum(values)) => Some(values.iter().map(|value| value.text.as_str()).collect()),
            None => Some(crate::EnumType::built_in_named(name)?.names().collect()),
            _ => None,
        }
    }

    fn holds(&self, ty: &TypeName) -> Holds<'_> {
        let name = match ty {
            TypeName::Named(name) => name.text.as_str(),
            TypeName::List { item, .. } => return Holds::List(Box::new(self.holds(item))),
            TypeName::Optional(inner, _) => return self.holds(inner),
            TypeName::Formula { .. } => return Holds::Other,
        };
        match name {
            "int" => Holds::Int,
            "float" => Holds::Float,
            "bool" => Holds::Bool,
            "text" => Holds::Text,
            "Dice" if !self.by_name.contains_key(name) => Holds::Other,
            name => self.enum_values(name).map_or(Holds::Name, |values| Holds::Enum(values.into())),
        }
    }

    fn shape<'w>(&'w self, declaration: &'w Declaration) -> Option<Shape<'w>> {
        let (sheet, origin) = (declaration.sheet()?, self.origin);
        match &declaration.kind {
            DeclarationKind::Table { row: TypeName::Named(row), .. } => {
                let DeclarationKind::Record(fields) = &self.declarations[*self.by_name.get(&row.text)?].kind else {
                    return None;
                };
                let columns = fields.iter().map(|field| Wanted {
                    name: &field.name.text,
                    span: field.name.span,
                    column: field.column.as_ref(),
                    holds: self.holds(&field.ty),
                    is_required: field.default.is_none(),
                    is_optional: matches!(field.ty, TypeName::Optional(..)),
                });
                Some(Shape { record: &row.text, columns: columns.collect(), rows: None, sheet, origin })
            }
            DeclarationKind::Chart { rows, columns, cell, .. } => {
                let (holds, span) = (self.holds(cell), columns.span);
                let wanted = |name| Wanted {
                    name,
                    span,
                    column: None,
                    holds: holds.clone(),
                    is_required: true,
                    is_optional: false,
                };
                let columns = self.enum_values(&columns.text)?.into_iter().map(wanted).collect();
                Some(Shape { record: "", columns, rows: Some(self.enum_values(&rows.text)?), sheet, origin })
            }
            _ => None,
        }
    }

    pub fn has_computed_tables(&self) -> bool {
        self.tables.iter().any(|table| self.is_computed(*table))
    }

    pub fn is_computed(&self, table: usize) -> bool {
        matches!(self.declarations[table].kind, DeclarationKind::Table { rows: Rows::Computed(_), .. })
    }

    /// In the order declared.
    pub fn all_sheets(&self) -> impl Iterator<Item = &Sheet> {
        (0..self.declarations.len()).filter_map(|id| self.sheets.get(&id))
    }
}

fn too_large(what: &str, limit: usize) -> String {
    format!("it is too large: the limit is {} MB for {what}", limit >> 20)
}

impl Reader<'_> {
    fn bytes(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let bytes = (self.read_file)(name)?;
        let left = std::mem::take(&mut self.bytes_left).checked_sub(bytes.len());
        self.bytes_left = left.ok_or_else(|| too_large("all of a pack's files", limits::PACK))?;
        if bytes.len() > limits::FILE { Err(too_large("a file", limits::FILE)) } else { Ok(bytes) }
    }

    fn text(&mut self, name: &str, bytes: &[u8]) -> Option<String> {
        let decoded = decode(bytes).map_err(|Undecodable { good }| {
            let end = self.sources.add(name, &with_newlines(&good)).part(good.len(), good.len());
            let title = match crate::ONLY_PLAYS {
                true => format!("`{name}` is not UTF-8, which is all that `tiltyard/play` reads"),
                false => format!("`{name}` is not text, or is damaged"),
            };
            self.diagnostics.push(Diagnostic::error(title).at(end, "from here on; save it as UTF-8"));
        });
        decoded.ok().map(|decoded| with_newlines(&decoded.text))
    }

    fn rules(&mut self, names: &[&str]) -> Written {
        let (mut written, mut size) = (Written::default(), 0);
        for name in names {
            let bytes = self.bytes(name).and_then(|bytes| {
                size += bytes.len();
                if size > limits::RULES {
                    Err(too_large("all of a pack's .tilt files", limits::RULES))
                } else {
                    Ok(bytes)
                }
            });
            match bytes.map(|bytes| self.text(name, &bytes)) {
                Ok(Some(text)) => {
                    let span = self.sources.add(name, &text);
                    written.rules.push(span);
                    written.declarations.extend(parse_file(&text, span, &mut self.diagnostics));
                }
                Ok(None) => {}
                Err(why) => {
                    self.diagnostics.push(Diagnostic::error(format!("cannot read `{name}`")).note(why));
                    break;
                }
            }
        }
        written
    }

    fn pages(&mut self, file: &str) -> Result<Option<Vec<Page>>, String> {
        match extension(file).as_str() {
            "csv" | "tsv" | "txt" | "json" => match self.bytes(file)? {
                bytes if bytes.starts_with(b"PK\x03\x04") => {
                    Err("it is a workbook; rename it, or save it as CSV".into())
                }
                bytes => Ok(self.text(file, &bytes).map(|text| vec![(None, text.into())])),
            },
            _ if is_workbook(file) => {
                let tabs = crate::sheet::workbook::tabs(&self.bytes(file)?, self.origin, &mut self.room)?;
                Ok(Some(tabs.into_iter().map(|tab| (Some(tab.name), tab.text.into())).collect()))
            }
            _ => Err("save the sheet as a .csv, .tsv, .xlsx, .ods or .json file".into()),
        }
    }

    fn sheet(&mut self, name: &SheetName, table: &str, shape: Option<Shape>) -> Option<Sheet> {
        let file = &name.file.text;
        let cannot_read = |span: Span, why: String| Diagnostic::error(format!("cannot read `{file}`")).at(span, why);
        if !self.files.contains_key(file) {
            let pages = self.pages(file).map_err(|why| self.diagnostics.push(cannot_read(name.file.span, why)));
            self.files.insert(file.clone(), pages.ok().flatten());
        }
        let (pages, is_json) = (self.files[file].as_ref()?, extension(file) == "json");
        let page = if is_json { Ok(&pages[0]) } else { chosen_page(pages, name, table) };
        let page = page.cloned().and_then(|page| {
            let left = std::mem::take(&mut self.text_left).checked_sub(page.1.len());
            self.text_left = left.ok_or_else(|| too_large("the text of all of a pack's tables", limits::PACK))?;
            Ok(page)
        });
        let span = name.tab.as_ref().unwrap_or(&name.file).span;
        let (tab, text) = page.map_err(|why| self.diagnostics.push(cannot_read(span, why))).ok()?;
        let (whole, shape) = (self.sources.next_span(&text), shape?);
        let usual = Dialect {
            separator: if extension(file) == "tsv" { b'\t' } else { b',' },
            format: if tab.is_some() { Format::Workbook } else { Format::Text },
        };
        let (dialect, sheet) = match is_json {
            true => (json::DIALECT, json::read(&text, whole, &shape, table, &mut self.left)),
            false => lay_out(&text, whole, usual, &shape, &mut self.left),
        };
        self.sources.add_sheet(tab.map_or(file.clone(), |tab| format!("{file}[{tab}]")), text, dialect);
        sheet.map_err(|diagnostic| self.diagnostics.push(diagnostic)).ok()
    }
}

/// The files that these rules take sheets from, for a host that must fetch them first.
pub fn sheets_named(rules: &[u8]) -> Vec<String> {
    let text = decode(rules).ok().filter(|_| rules.len() <= limits::RULES).map(|it| with_newlines(&it.text));
    crate::stack::to_check(|| {
        let declarations = parse_file(&text.unwrap_or_default(), Span::default(), &mut Vec::new());
        declarations.iter().filter_map(|it| Some(it.sheet()?.file.text.clone())).collect()
    })
}

fn extension(file: &str) -> String {
    file.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

pub(crate) fn is_workbook(file: &str) -> bool {
    matches!(extension(file).as_str(), "xlsx" | "xlsm" | "ods")
}

/// The one that is named, or else the only one, or else the one with the table's name.
fn chosen_page<'p>(pages: &'p [Page], name: &SheetName, table: &str) -> Result<&'p Page, String> {
    let names = || pages.iter().filter_map(|(name, _)| name.as_deref());
    let named = |wanted: &str| {
        let like = |spelling: fn(&str) -> String| {
            pages.iter().find(|(name, _)| name.as_deref().map(spelling) == Some(spelling(wanted)))
        };
        like(str::to_owned).or_else(|| like(crate::spelling::simplified))
    };
    match (pages, &name.tab) {
        ([], _) => Err("all its sheets are empty".into()),
        ([only], None) => Ok(only),
        ([(None, _)], Some(_)) => Err("only a workbook has sheets with names; leave this out".into()),
        (_, Some(tab)) => named(&tab.text).ok_or_else(|| {
            format!("it has no such sheet with anything in it; {}", crate::suggest::hint(&tab.text, names()))
        }),
        (_, None) => named(table).ok_or_else(|| {
            let (all, first) = (crate::suggest::listed(names()), names().next().unwrap_or_default());
            format!("it has the sheets {all}; name one after it, as in `sheet \"{first}\"`")
        }),
    }
}

/// A file that Tiltyard 0.1.0 stored. It knew one code page, so text that is not Unicode is Windows-1252.
pub fn as_first_decoded(name: &str, bytes: Vec<u8>) -> Vec<u8> {
    match !is_workbook(name) && unicode(&bytes).is_none() {
        true => WINDOWS_1252.decode_without_bom_handling(&bytes).0.into_owned().into(),
        false => bytes,
    }
}
