//! Sheets as people save them give what a clean one does, or a message.

use serde_json::{Value as Json, json};
use tiltyard::{Pack, PlayOptions, Replay};

const UNITS: &str = "enum Element { fire, water, éclair }
record Unit { name: text, max_hp: int, crit: float = 0, element: Element = fire, flies: bool = false }
table it: Unit from ";

/// The value of `it`, and the warnings.
pub fn read(rules: &str, name: &str, bytes: &[u8]) -> Result<(Json, String), String> {
    let pack = Pack::from_files([("a.tilt", rules.as_bytes()), (name, bytes)]).map_err(|error| error.to_string())?;
    let played = pack.expression("it").unwrap().play(&PlayOptions::seeded(1)).unwrap();
    Ok((json!(played.value), pack.warnings(false).unwrap_or_default()))
}

fn units(bytes: impl AsRef<[u8]>) -> Result<(Json, String), String> {
    read(&format!("{UNITS}\"u.csv\""), "u.csv", bytes.as_ref())
}

const CLEAN: &str = "name,max_hp,crit,element,flies\nImp,1200,0.125,éclair,true\nZoë,80,0.5,water,false\n";

fn clean() -> Json {
    json!([
        {"name": "Imp", "max_hp": 1200, "crit": 0.125, "element": "éclair", "flies": true},
        {"name": "Zoë", "max_hp": 80, "crit": 0.5, "element": "water", "flies": false},
    ])
}

#[test]
fn every_encoding_separator_and_line_end_reads_alike() {
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for (separator, declares) in [(",", false), (";", false), ("\t", false), (";", true), (":", true)] {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let first = if declares { format!("sep={separator}\n") } else { String::new() };
            let text = (first + &CLEAN.replace(',', separator)).replace('\n', end);
            let marked = format!("\u{feff}{text}");
            let western = text.chars().map(|letter| letter as u8).collect();
            let wides = [&text, &marked].map(|text| [wide(text, u16::to_le_bytes), wide(text, u16::to_be_bytes)]);
            for bytes in wides.concat().into_iter().chain([text.clone().into(), marked.into(), western]) {
                assert_eq!(units(&bytes), Ok((clean(), String::new())), "{bytes:?}");
            }
        }
    }
}

#[test]
fn what_surrounds_a_table_is_passed_over() {
    for (text, warning) in [
        (
            "\"Best\" units, again\n\n,,,\n,Name,Max HP,CRIT,Element,flies,,\n,Imp,1200,12.5%,ÉCLAIR,YES,,\n,,,\n,Zoë,80,.5,Water,,,\n",
            "",
        ),
        (
            "flies;max-hp;# why;name;element;crit\nWAHR;1.200;\"a;\nb\";Imp;e\u{301}clair;12,5 %\n# tier 2; new\n0;80,00;;Zoe\u{308};water;0,5",
            "",
        ),
        (
            "name,max_hp,crit,element,flies,notes\nImp,\"1,200.00\",1.25E-01,éclair,y\n,,,,,to do\nZoë ,\u{a0}８０,50 %,water,n,x",
            "do not use the column `notes`",
        ),
        ("# Version,3\nname,Stats,,element,flies\n,max_hp,crit,,\nImp,1 200,0.125,éclair,1\nZoë,80,0.5,water,0", ""),
        (&format!("{CLEAN}name,max_hp,crit,element,flies\n# Total,1280,0.63,,\n,,,,FALSE"), ""),
    ] {
        let (rows, warnings) = units(text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(rows, clean(), "{text}");
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    }
}

#[test]
fn a_number_that_could_be_two_is_settled_by_its_type_and_its_sheet_or_refused() {
    for (separator, cells, wanted) in [
        (',', ["1,200", "0"], Some((1200, 0.0))),
        (',', ["1", "1.200"], Some((1, 1.2))),
        (',', ["1,200,000", "1,200"], Some((1_200_000, 1200.0))),
        (',', ["1.000", "0.5"], Some((1, 0.5))),
        (',', ["1.200", "0,5"], Some((1200, 0.5))),
        (',', ["1,00,000", "−1'200.5"], Some((100_000, -1200.5))),
        (';', ["1.200", "0"], Some((1200, 0.0))),
        (';', ["1.200.000", "1,200"], Some((1_200_000, 1.2))),
        (';', ["1,200", "0.5"], Some((1200, 0.5))),
        (';', ["1", "0,125"], Some((1, 0.125))),
        ('\t', ["1,200", "1234.567"], Some((1200, 1234.567))),
        (',', ["1", "1,200"], None),
        (';', ["1.000", "0.5"], None),
        (',', ["1,000", "0,5"], None),
        (',', ["12.345", "0"], None),
        (',', ["1.200", "0.5"], None),
        (';', ["1,200", "0"], None),
        (';', ["1", "1.200"], None),
        (';', ["1", "1,200"], None),
        ('\t', ["1", "1.200"], None),
        (',', ["1.23E+11", "0"], None),
        (',', ["100%", "0"], None),
        (',', ["1 20", "0"], None),
        (',', ["9223372036854775808", "0"], None),
        (',', ["1", "1e999"], None),
    ] {
        let read = units(
            format!("name,max_hp,crit\nImp,\"{}\",\"{}\"", cells[0].replace(',', "_"), cells[1].replace(',', "_"))
                .replace(',', &separator.to_string())
                .replace('_', ",")
                .replace("max,hp", "max_hp"),
        );
        let numbers = read
            .as_ref()
            .ok()
            .map(|(rows, _)| (rows[0]["max_hp"].as_i64().unwrap(), rows[0]["crit"].as_f64().unwrap()));
        assert_eq!(numbers, wanted, "{separator:?} {cells:?} {read:?}");
        assert!(read.err().is_none_or(|error| error.contains("u.csv:2:") && error.contains("in row 2, column ")));
    }
}

#[test]
fn what_would_be_misread_is_refused_with_its_row_and_column() {
    for (text, words, place) in [
        ("name,max_hp\n#REF!,1", "error `#REF!`", "row 2, column A"),
        ("name,max_hp,#REF!\nA,1,2", "heading is the spreadsheet's error", "row 1, column C"),
        ("sep=;\r\nname;max_hp\r\n\r\n\"a\r\nb\";1\r\nB;#N/A", "error `#N/A`", "row 4, column B"),
        ("name,crit\nA,1", "no column `max_hp`", "row 1"),
        ("name,max_hp\nA,12.5", "must be a whole number", "row 2, column B"),
        ("name,max_hp,crit\nA,1,05-Jan", "into a date", "row 2, column C"),
        ("name;max_hp;crit\nA;1;01.05.2026", "into a date", "row 2, column C"),
        ("title\nname,max_hp,Cirt\nA,1,2", "did you mean `crit`?", "row 2, column C"),
        ("name,max_hp,Crit (base)\nA,1,2", "did you mean `crit`?", "row 1, column C"),
        ("name,max_hp,Max HP\nA,1,2", "two named `Max HP`", "row 1, column C"),
        ("Imp,5\nname,max_hp\nOrc,7", "above the headings", "row 1"),
        ("name,max_hp,crit\nA,1,200,\nB,2,", "has 4 cells", "row 2"),
        ("name;max_hp;crit\nA;1;1,5\nB;2;2.5", "in two ways", "row 3, column C"),
        ("name,max_hp,notes\nA,1,\"open\nB,2,\"shut\"\nC,3,", "quotes do not match", "row 2"),
        ("name,max_hp\nA\n", "is blank", "row 2"),
        ("# Notes,name,max_hp\n# buffed,A,1", "could start a note", "row 2, column A"),
        ("name,max_hp,notes\nA,1,\"\nB,2,\"\nC,3,", "quotes do not match", "row 2"),
        ("# name,max_hp\nA,1", "take the `#` away", "row 1, column A"),
        ("name,max_hp\nA,5 (decays)", "write a whole number", "row 2, column B"),
        ("name,max_hp,crit\nA,1/2,1", "for a fraction", "row 2, column B"),
        ("name,max_hp\nA,=B1/2+C1/3", "a formula is not worked out", "row 2, column B"),
        ("name,max_hp\nA,level * 1.5 - 2 / 3", "a formula is not worked out", "row 2, column B"),
        ("name,max_hp\nA,5 or 10 (may be 2.5)", "write a whole number", "row 2, column B"),
        ("name,max_hp\nA,110.0000000001", "round it", "row 2, column B"),
        ("A,1\nB,2", "none of the headings", "row 1"),
    ] {
        let error = units(text).unwrap_err();
        assert!(
            error.contains(words) && error.contains("u.csv:") && error.contains(&format!("= in {place}")),
            "{error}"
        );
    }
    for bytes in [&b"name,max_hp\nA\0,1"[..], b"\xef\xbb\xbfname,max_hp\nA\xff,2"] {
        assert!(units(bytes).unwrap_err().contains("save it as UTF-8"));
    }
    assert_eq!(units("id,name,max_hp\n1,A,1\n2,# B,2\n# tier 2,,").unwrap().0.as_array().unwrap().len(), 1);
    let rules = "enum E { x, y }\nchart c[E, E]: float from \"c.csv\"\nparam it = 1";
    assert!(read(rules, "c.csv", b"x,y,\n1,2,x\n3,4,y").unwrap_err().contains("to the right of a column"));
}

#[test]
fn a_code_page_is_read_and_a_replay_of_it_has_the_same_names() {
    let rules =
        format!("{UNITS}\"u.csv\"\nbattle b() {{\nfor unit in it {{ log it \"{{unit.name}}\" }}\nreturn win\n}}");
    for (rows, names) in [
        (&b"\x83X\x83\x89\x83C\x83\x80,8\n\x83S\x83u\x83\x8a\x83\x93,12"[..], ["スライム", "ゴブリン"]),
        (b"\xa3ucznik,8\n\xafo\xb3nierz,9", ["Łucznik", "Żołnierz"]),
        (b"\xc2\xee\xe8\xed,8\n\xcb\xf3\xf7\xed\xe8\xea,9", ["Воин", "Лучник"]),
        (b"J\xe4ger,8\nDrag\xf3n,9", ["Jäger", "Dragón"]),
    ] {
        let pack =
            Pack::from_files([("a.tilt", rules.clone().into()), ("u.csv", [b"name,max_hp\n", rows].concat())]).unwrap();
        assert_eq!(pack.rows()[0].1, names);
        let (replay, _) = Replay::record(&pack.battle(None, &[""; 0]).unwrap(), &PlayOptions::seeded(1)).unwrap();
        assert_eq!(Replay::from_json(&replay.to_json()).unwrap().verify().unwrap().unwrap().events[1].text, names[1]);
    }
}

#[test]
fn a_cell_is_read_in_one_way_or_refused() {
    for (ty, cell, wanted) in [
        ("[int; ..4]", "1,2,30", json!([1, 2, 30])),
        ("[int; ..4]", "1,5", json!([1, 5])),
        ("[int; ..4]", "100, 200", json!([100, 200])),
        ("[int; 2]", "100,200", json!([100, 200])),
        ("[int; ..4]", "1,000; 2,000", json!([1000, 2000])),
        ("[float; ..4]", "0.5,1.5", json!([0.5, 1.5])),
        ("[int; ..4]", "1,200", Json::Null),
        ("[int; ..4]", "1,500, 2,500", Json::Null),
        ("[int; ..4]", "1,000,2,000", Json::Null),
        ("[float; ..4]", "0,5", Json::Null),
        ("[float; ..4]", "12,5%", Json::Null),
        ("[int; ..4]", "100 200 300", Json::Null),
        ("[int; ..4]", "1 200, 300", json!([1200, 300])),
        ("Grade", "top - 1", json!("top_1")),
        ("Grade", "Top-1", json!("top_1")),
        ("Grade", "top -1", Json::Null),
        ("Grade", "A-", Json::Null),
        ("int", "110.00000000000001", json!(110)),
        ("int", "-28,999999999999996", json!(-29)),
        ("[int; ..4]", "1.1000000000000001E2; 3", json!([110, 3])),
        ("bool", "Sí", json!(true)),
        ("bool", "NÃO", json!(false)),
        ("bool", "1.0", json!(true)),
        ("Dice", "4.0", json!("4")),
        ("Dice", "2d6 – 1", json!("2d6-1")),
        ("Dice", "4.000", Json::Null),
    ] {
        let rules = format!("enum Grade {{ a, top_1 }}\nrecord R {{ a: {ty} }}\ntable it: R from \"r.csv\"");
        let read = read(&rules, "r.csv", format!("a\n\"{cell}\"").as_bytes());
        assert!(read.as_ref().err().is_none_or(|error| error.contains("in row 2, column A")), "{read:?}");
        assert_eq!(read.map_or(Json::Null, |(rows, _)| rows[0]["a"].clone()), wanted, "{cell}");
    }
}

#[test]
fn names_match_in_any_case_and_script() {
    let rules = "enum Kind { straße, огонь, φως, जल्दी }
        record Unit { name: text, kind: Kind, kin: [text; ..2] in it = [], odds: [float; ..2] = [] }
        table it: Unit from \"u.csv\"";
    let sheet = "name;kind;kin;odds\nİz;STRASSE;;\"0,5; 1\"\nВолк;ОГОНЬ;iz, волк;0,5, 2\nC;ΦΩΣ\nD;जल्दी";
    let (rows, _) = read(rules, "u.csv", sheet.as_bytes()).unwrap();
    assert_eq!(rows[0], json!({"name": "İz", "kind": "straße", "kin": [], "odds": [0.5, 1.0]}));
    assert_eq!(rows[1], json!({"name": "Волк", "kind": "огонь", "kin": ["İz", "Волк"], "odds": [0.5, 2.0]}));
    assert_eq!([&rows[2]["kind"], &rows[3]["kind"]], ["φως", "जल्दी"]);
    assert!(read(rules, "u.csv", b"name;kind;odds\nA;strasse;1,5").unwrap_err().contains("or start the next item"));
}

#[test]
fn a_chart_is_found_under_its_title_and_beside_its_labels() {
    let rules = "enum E { fire, water }\nchart c[E, E]: float from \"c.csv\"
param it = [[c[fire, fire], c[fire, water]], [c[water, fire], c[water, water]]]";
    let sheet = "Type chart\n;;Defender\n;;Water;;FIRE;notes\nAttacker;fire;50 %;;1;x\n;water;1;;1,5\n";
    let (grid, warnings) = read(rules, "c.csv", sheet.as_bytes()).unwrap();
    assert_eq!(grid, json!([[1.0, 0.5], [1.5, 1.0]]));
    assert!(warnings.contains("`notes` is no value of `E`"), "{warnings}");
    let (grid, _) =
        read(&rules.replace("float", "E"), "c.csv", b",fire,water\nfire,fire,water\nwater,water,water").unwrap();
    assert_eq!(grid, json!([["fire", "water"], ["water", "water"]]));
}

#[test]
fn rules_may_have_a_mark_returns_and_tabs_and_a_replay_keeps_any_file() {
    let rules = format!("\u{feff}{UNITS}\"u.csv\"\nbattle b() {{\n\tlog it \"{{it[1].name}}\"\n\treturn win\n}}")
        .replace('\n', "\r\n");
    let western: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    let pack = Pack::from_files([("a.tilt", rules.into_bytes()), ("u.csv", western)]).unwrap();
    let (replay, _) = Replay::record(&pack.battle(None, &[""; 0]).unwrap(), &PlayOptions::seeded(1)).unwrap();
    assert_eq!(Replay::from_json(&replay.to_json()).unwrap().verify().unwrap().unwrap().events[0].text, "Zoë");
}
