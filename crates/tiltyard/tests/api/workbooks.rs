//! Workbooks. The fixtures are ours, as LibreOffice saves them.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};
use zip::write::SimpleFileOptions;

use crate::sheets::read;

const FIXTURES: [(&str, &[u8]); 2] =
    [("u.xlsx", include_bytes!("../fixtures/units.xlsx")), ("u.ods", include_bytes!("../fixtures/units.ods"))];

fn units(name: &str, tab: &str, bytes: &[u8]) -> Result<Json, String> {
    let fields =
        "name: text, max_hp: int, crit: float = 0, element: Element = none, flies: bool = true, notes: text = \"\"";
    let rules = format!(
        "enum Element {{ none, fire, water }}\nrecord Unit {{ {fields} }}\ntable it: Unit from \"{name}\" {tab}"
    );
    read(&rules, name, bytes).map(|(rows, _)| rows)
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// With the headings `name` and `max_hp`, and then these rows.
fn xlsx(settings: &str, rows: &str, after: &str) -> Vec<u8> {
    let link = |kind: &str, to: &str| {
        format!("<Relationships><Relationship Id='a' Type='x/{kind}' Target='{to}'/></Relationships>")
    };
    let text = |text: &str| {
        format!("<x:c t='inlineStr'><x:is><x:r><x:t>{text}</x:t></x:r><x:rPh><x:t>?</x:t></x:rPh></x:is></x:c>")
    };
    let sheet = format!("<x:s><x:row>{}{}</x:row>{rows}{after}</x:s>", text("name"), text("max_hp"));
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/book.xml")),
        ("xl/_rels/book.xml.rels", &link("worksheet", "/xl/one.xml")),
        ("xl/book.xml", &format!("<book><sheet name='One' r:id='a'/>{settings}</book>")),
        ("xl/one.xml", &sheet),
    ])
}

#[test]
fn formulas_percentages_merged_cells_and_dates_read_as_they_show() {
    for (name, bytes) in FIXTURES {
        let wanted = json!([
            {"name": "Imp", "max_hp": 110, "crit": 0.125, "element": "fire", "flies": true, "notes": "a & b <c>"},
            {"name": "Zoë", "max_hp": 1200, "crit": 0.05, "element": "fire", "flies": false, "notes": "2026-03-04"},
            {"name": "Old  Oak", "max_hp": 70, "crit": 0.0, "element": "water", "flies": true, "notes": ""},
        ]);
        assert_eq!(units(name, "sheet \"units\"", bytes), Ok(wanted));
        assert!(units(name, "", bytes).unwrap_err().contains("it has the sheets `Read me`, `Units` and `Broken`"));
        assert!(units(name, "sheet \"Unit\"", bytes).unwrap_err().contains("did you mean `Units`?"));
        let errors = units(name, "sheet \"Broken\"", bytes).unwrap_err();
        for (row, (error, words)) in
            (2..).zip(errors.split("\n\n").zip(["#DIV/0!", "into a date", "round it", "take the % away"]))
        {
            let place = [format!("{name}[Broken]:{row}"), format!("in row {row}, column B")];
            assert!(error.contains(words) && place.iter().all(|it| error.contains(it)), "{error}");
        }
        assert_eq!(errors.matches("error: ").count(), 4);
    }
}

#[test]
fn a_formula_that_was_never_worked_out_is_no_blank_and_no_zero() {
    let row = |value: &str| format!("<row><c><v>7</v></c><c><f>1+1</f>{value}</c></row>");
    assert_eq!(units("u.xlsx", "", &xlsx("", &row("<v>110.00000000000001</v>"), "")).unwrap()[0]["max_hp"], 110);
    assert_eq!(units("u.xlsx", "", &xlsx("", &row("<v>0</v>"), "")).unwrap()[0]["name"], "7");
    for (settings, value) in [("", ""), ("", "<v/>"), ("<calcPr fullCalcOnLoad='1'/>", "<v>0</v>")] {
        assert!(units("u.xlsx", "", &xlsx(settings, &row(value), "")).unwrap_err().contains("no saved value"));
    }
    let text = |value: &str| {
        hp(&xlsx("", &(row("<v>2</v>") + &format!("<row><c><v>8</v></c><c t='str'><f>A1</f>{value}</c></row>")), ""))
    };
    assert!(text("").unwrap_err().contains("no saved value"));
    assert_eq!(text("<v/>"), Ok(json!([2, 100])));
}

fn hp(book: &[u8]) -> Result<Json, String> {
    let rules = "record R { name: text, max_hp: int = 100 }\ntable it: R from \"u.xlsx\" keep all";
    read(rules, "u.xlsx", book)
        .map(|(rows, _)| rows.as_array().unwrap().iter().map(|row| row["max_hp"].clone()).collect())
}

#[test]
fn the_rest_of_an_array_formula_is_no_more_worked_out_than_its_first_cell() {
    let book = |settings: &str, first: &str, rest: &str| {
        let first = format!("<row><c t='str'><v># A</v></c><c><f t='array' ref='B2:B3'>C2:C3</f>{first}</c></row>");
        xlsx(settings, &format!("{first}<row><c t='str'><v>B</v></c>{rest}</row>"), "")
    };
    let (waits, zero) = ("<calcPr fullCalcOnLoad='1'/>", "<c><v>0</v></c>");
    for book in [book(waits, "<v>0</v>", zero), book("", "<v/>", "")] {
        assert!(hp(&book).unwrap_err().contains("no saved value"));
    }
    assert_eq!(hp(&book(waits, "<v>5</v>", zero)), Ok(json!([0])));
}

#[test]
fn a_text_is_read_once_and_without_its_escapes() {
    for (cell, wanted) in [
        ("<v>Imp</v><is><t>Imp</t></is>", "Imp"),
        ("<is><t>Imp</t></is><v>0</v>", "Imp"),
        ("<v>Imp</v>", "Imp"),
        ("<is><t>Old_x0020_Oak_x000D__x000a_Zo_x00EB_ _xD83D__xDC09_</t></is>", "Old Oak\nZoë 🐉"),
        ("<is><t>_x005F_x0041_ a_x12_b _x+041_</t></is>", "_x0041_ a_x12_b _x+041_"),
    ] {
        let book = xlsx("", &format!("<row><c t='inlineStr'>{cell}</c><c><v>1</v></c></row>"), "");
        assert_eq!(units("u.xlsx", "", &book).unwrap()[0]["name"], wanted);
    }
}

#[test]
fn a_workbook_s_parts_are_found_in_any_case_and_with_either_slash() {
    let spellings: [fn(&str) -> String; 2] = [str::to_uppercase, |name| name.replace('/', "\\")];
    for ((name, bytes), respelt) in FIXTURES.into_iter().flat_map(|book| spellings.map(|respelt| (book, respelt))) {
        let (mut old, mut new) =
            (zip::ZipArchive::new(Cursor::new(bytes)).unwrap(), zip::ZipWriter::new(Cursor::new(Vec::new())));
        for at in 0..old.len() {
            let part = old.by_index_raw(at).unwrap();
            let part_name = respelt(&part.name().unwrap());
            new.raw_copy_file_rename(part, part_name).unwrap();
        }
        let wanted = units(name, "sheet \"Units\"", bytes).unwrap();
        assert_eq!(units(name, "sheet \"Units\"", new.finish().unwrap().get_ref()), Ok(wanted));
    }
}

#[test]
fn a_password_is_not_taken_for_damage() {
    let old = b"\xd0\xcf\x11\xe0".to_vec();
    let manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>";
    for (name, bytes, words) in [
        (
            "u.xlsx",
            [&old[..], &"EncryptedPackage".bytes().flat_map(|it| [it, 0]).collect::<Vec<_>>()].concat(),
            "password",
        ),
        ("u.ods", zipped(&[("content.xml", "<\u{1}"), ("META-INF/manifest.xml", manifest)]), "password"),
        ("u.ods", zipped(&[("encrypted-package", "?")]), "password"),
        ("u.xlsx", old, "old format"),
    ] {
        let error = units(name, "", &bytes).unwrap_err();
        assert!(error.contains(words) && !error.contains("damaged"), "{error}");
    }
}

#[test]
fn a_text_fills_its_merged_cells_and_a_list_is_not_taken_for_one_number() {
    let read = |fields: &str, row: &str, after: &str| {
        let rules = format!("record R {{ {fields} }}\ntable it: R from \"u.xlsx\"");
        read(&rules, "u.xlsx", &xlsx("", &format!("<row>{row}</row>"), after))
    };
    let (text, number) = ("<c t='str'><v>A</v></c>", "<c r='C2'><v>1</v></c>");
    let merged = read("name: text, max_hp: text", &format!("{text}{number}"), "<mergeCell ref='A2:B2'/>");
    assert_eq!(merged.unwrap().0, json!([{"name": "A", "max_hp": "A"}]));
    let joined = read("name: text, max_hp: [int; ..3]", &format!("{text}<c><v>100200</v></c>"), "");
    assert!(joined.unwrap_err().contains("run a list's items together"));
    assert!(read("name: text", "<c t='d'><v>2026-03-01</v></c>", "").unwrap().1.contains("this name is a date"));
}

#[test]
fn a_number_that_shows_as_a_percentage_is_read_as_it_shows() {
    let rows = [("a", "string", "a"), ("0.5", "float", "50%"), ("50", "float", "50 %"), ("0.001", "float", "0%")].map(
        |(value, kind, shown)| {
            format!(
                "<table-row><table-cell value-type='{kind}' value='{value}'><p>{shown}</p></table-cell></table-row>"
            )
        },
    );
    let book = zipped(&[("content.xml", &format!("<table>{}</table>", rows.concat()))]);
    let (rows, _) = read("record R { a: float }\ntable it: R from \"u.ods\"", "u.ods", &book).unwrap();
    assert_eq!(rows, json!([{"a": 0.5}, {"a": 0.5}, {"a": 0.001}]));

    // The format `0"%"` shows 0.4 and 0.004 alike, and a percent format shows the second so too.
    let styles = "<number-style name='N1'/><percentage-style name='N2'/><style name='sign' data-style-name='N1'/>
        <style name='bold' parent-style-name='sign'/><style name='share' data-style-name='N2'/>";
    let rows = [("0.4", ""), ("0.004", ""), ("0.004", "style-name='share'")].map(|(value, style)| {
        format!("<table-row><table-cell {style} value-type='float' value='{value}'><p>0%</p></table-cell></table-row>")
    });
    let head = "<table-column default-cell-style-name='bold'/><table-row><table-cell><p>a</p></table-cell></table-row>";
    let book = zipped(&[("styles.xml", styles), ("content.xml", &format!("<table>{head}{}</table>", rows.concat()))]);
    let (rows, _) = read("record R { a: float }\ntable it: R from \"u.ods\"", "u.ods", &book).unwrap();
    assert_eq!(rows, json!([{"a": 0.004}, {"a": 0.00004}, {"a": 0.004}]));
}

#[test]
fn a_workbook_that_would_fill_the_memory_is_refused() {
    let row = "<row><c><v>1</v></c><c><v>2</v></c></row>";
    assert!(units("u.xlsx", "", &xlsx("", row, "<row><c r='XFD1048576'><v>1</v></c></row>")).is_ok());
    let mut swollen = xlsx("", row, "");
    // The size that the last file declares, in the list at the end.
    let at = swollen.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    swollen[at..at + 4].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    let repeated = "<table><table-row number-rows-repeated='999999999999'>
        <table-cell number-columns-repeated='9999' value-type='float' value='1'/></table-row></table>";
    for (name, bytes) in [
        ("u.xlsx", swollen),
        (
            "u.xlsx",
            xlsx(
                "",
                &(row.repeat(300) + &format!("<row>{}</row>", "<c><v>1</v></c>".repeat(16_000))),
                "<mergeCell ref='A2:XFD1048576'/>",
            ),
        ),
        ("u.ods", zipped(&[("content.xml", repeated)])),
    ] {
        let error = units(name, "", &bytes).unwrap_err();
        assert!(error.contains("the limit is"), "{error}");
    }
    for bytes in [&FIXTURES[0].1[..2000], b"name,max_hp", &xlsx("", "<row>", "")] {
        assert!(units("u.xlsx", "", bytes).unwrap_err().contains("it is damaged"));
    }
}
