//! `tune --write` changes the numbers and nothing else.

use std::fs;

use tiltyard::Pack;
use tiltyard_lab::{Result, Tuning, write_settings};

use crate::{assert_refused, lab, words};

/// Tunes a pack for a condition, and gives its files afterwards.
fn written(files: &[(&str, &str)], vary: &[&str], condition: &str) -> (Result<Vec<String>>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("claim.tilt"), format!("claim \"it\" {{ expect {condition} }}")).unwrap();
    let tuning = Tuning { vary: &words(vary), write_to: Some(folder.path()), ..Tuning::default() };
    let pack = Pack::load(folder.path()).unwrap();
    let tuned = lab().tune(&pack, &tuning).and_then(|mut tuned| tuned.write(folder.path(), &pack).map(|()| tuned));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len() + 1, "no other file is left behind");
    (
        tuned.map(|tuned| tuned.written),
        files.iter().map(|(name, _)| fs::read_to_string(folder.path().join(name)).unwrap()).collect(),
    )
}

#[test]
fn numbers_in_the_rules_keep_their_style() {
    let rules = |[a, b, c, d, e, f, g]: [&str; 7]| {
        format!(
            "\u{feff}# é\r\nenum E {{ x, y }}\r\nparam a = {a}  # odds\r\nparam b = {b}\r\nparam c = {c}\r\nparam d = [1, {d}]\r\n\
             param e: E = {e}\r\nrecord R {{ name: text, hp: int, def: int = 1 }}\r\n\
             table rs: R = [R(name: \"A\", hp:  {f}{g},)]\r\n"
        )
    };
    let vary = ["a=0.125", "b=25000", "c=3", "d[1]=-4", "e", "A.hp=7", "A.def=2"];
    let condition = "a > 0.1 and b > 1000 and c > 2 and d[1] < 0 and e == y and A.hp == 7 and A.def == 2";
    let (_, files) = written(&[("r.tilt", &rules(["5%", "1_000", "0.5", "2", "x", "9", ""]))], &vary, condition);
    assert_eq!(files[0], rules(["12.5%", "25_000", "3.0", "-4", "y", "7", ", def: 2"]));
}

#[test]
fn cells_are_replaced_where_they_stand() {
    let rules = "enum E { x, y }
        record R { name: text, hp: int, crit: float = 0, ranks: [int; ..3] = [], a: int = 0, b: int = 0 }
        table rs: R from \"rs.csv\"
        chart c[E, E]: float from \"c.tsv\"";
    let sheet =
        "\u{feff}Name,notes,HP,crit,ranks,a,b\r\nAé,\"one, two\", 10 ,5%,\"1, 2\",0,0\r\n\r\nB,,\"20\",\r\nC,,30";
    let files = [("r.tilt", rules), ("rs.csv", sheet), ("c.tsv", "\tY\tx\ny\t1\t2\nx\t3.0\t4\n")];
    let vary = ["rs.hp+=1", "B.crit=0.1", "Aé.ranks[1]=7", "C.a=1", "C.b=2", "c[x, y]=5", "c[y, x]=6"];
    let condition = "rs.map(r => r.hp).sum() == 63 and B.crit > 0 and Aé.ranks[1] == 7 and C.a + C.b == 3 and c[x, y] + c[y, x] == 11";
    let (names, files) = written(&files, &vary, condition);
    assert_eq!(names.unwrap(), ["c.tsv", "rs.csv"]);
    assert_eq!(
        files[1],
        "\u{feff}Name,notes,HP,crit,ranks,a,b\r\nAé,\"one, two\", 11 ,5%,\"1, 7\",0,0\r\n\r\nB,,\"21\",10%\r\nC,,31,,,1,2"
    );
    assert_eq!(files[2], "\tY\tx\ny\t1\t6\nx\t5.0\t4\n");
}

#[test]
fn what_cannot_be_written_leaves_every_file_as_it_was() {
    let rules = "param n = 1\nparam twice = 2 * n\nrecord R { name: text, hp: int, def: int = 0 }
        table rs: R from \"rs.csv\"\ntable copies: R from \"rs.csv\"";
    let files = [("r.tilt", rules), ("rs.csv", "name,hp\nA,1\n")];
    for (vary, condition, message) in [
        ("twice=0..9", "twice == 5", "vary what it is made from"),
        ("rs.def=0..9", "rs[0].def == 5", "add a column for `def`"),
        ("rs.hp=0..9", "rs[0].hp == 5", "two tables share a sheet"),
    ] {
        let (result, after) = written(&files, &[vary, "n=2"], &format!("{condition} and n == 2"));
        assert_refused(result, message);
        assert_eq!(after, files.map(|(_, text)| text));
    }
    let twice_named = rules.replacen("rs.csv", "./rs.csv", 1);
    assert_refused(written(&[("r.tilt", &twice_named), files[1]], &["rs.hp=0..9"], "rs[0].hp == 5").0, "are one file");
    assert_eq!(
        written(&[("r.tilt", "param d: Dice = 1d4 + 1")], &["d=2d6"], "mean(roll(d)) == 7").1,
        ["param d: Dice = 2d6"]
    );
    let (result, after) = written(&files, &["n=0..9"], "n == 10");
    assert!(result.unwrap().is_empty() && after[0] == rules, "a near miss is not written");
}

#[test]
fn a_file_that_changed_meanwhile_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("r.tilt"), "param n = 1\nclaim \"it\" { expect n == 2 }");
    fs::write(&path, rules).unwrap();
    let pack = Pack::load(&path).unwrap();
    fs::write(&path, format!("# newer\n{rules}")).unwrap();
    let tuning = Tuning { vary: &words(&["n"]), write_to: Some(&path), ..Tuning::default() };
    assert_refused(lab().tune(&pack, &tuning).unwrap().write(&path, &pack), "has changed since it was read");
    assert!(fs::read_to_string(&path).unwrap().starts_with("# newer\nparam n = 1"));
}

const UNITS: &str = "record R { name: text, hp: int = 0, crit: float = 0, flies: bool = false }\ntable rs: R from ";

#[test]
fn a_sheet_keeps_its_encoding_separator_line_ends_and_number_style() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let settings = words(&["Aé.hp=25000", "Aé.crit=1.125", "Aé.flies=false", "B.crit=0.5", "B.flies=true"]);
    for (before, after) in [
        (
            "Units\r\nname;hp;crit;flies\r\nAé;1.200;12,5\u{a0}%;WAHR\r\nB;7\r\n",
            "Units\r\nname;hp;crit;flies\r\nAé;25.000;112,5\u{a0}%;FALSCH\r\nB;7;50\u{a0}%;WAHR\r\n",
        ),
        (
            "name,hp,crit,flies\rAé,900,0.10,Yes\rB,\"1,200.00\",0.25,No",
            "name,hp,crit,flies\rAé,\"25,000\",1.125,No\rB,\"1,200.00\",0.50,Yes",
        ),
        (
            "sep=;\nname;hp;crit;flies\nAé;1 200;1,5;1\nB;7;2;0",
            "sep=;\nname;hp;crit;flies\nAé;25 000;1,1250;0\nB;7;0,5;1",
        ),
    ] {
        for encoded in encodings {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("r.tilt"), format!("{UNITS}\"rs.csv\"")).unwrap();
            fs::write(folder.path().join("rs.csv"), encoded(before)).unwrap();
            write_settings(folder.path(), &Pack::load(folder.path()).unwrap(), &settings).unwrap();
            let written = fs::read(folder.path().join("rs.csv")).unwrap();
            assert!(written == encoded(after), "{:?}", String::from_utf8_lossy(&written));
        }
    }
}

#[test]
fn other_cells_read_as_before() {
    let rules = format!("{UNITS}\"rs.tsv\"");
    let tuned = |sheet: &str| written(&[("r.tilt", &rules), ("rs.tsv", sheet)], &["A.crit=2"], "A.crit == 2");
    assert_eq!(tuned("name\tcrit\nA\t0,5\nB\t1,125").1[1], "name\tcrit\nA\t2,0\nB\t1,125");
    assert_eq!(tuned("name\tcrit\nA\t1\nB\t3\n# Total\t4").1[1], "name\tcrit\nA\t2\nB\t3\n# Total\t4");
}

#[test]
fn a_sheet_keeps_its_code_page() {
    for name in [&b"\x83X\x83\x89\x83C\x83\x80"[..], b"\xafo\xb3nierz", b"\xcb\xf3\xf7\xed\xe8\xea"] {
        let (folder, sheet) = (tempfile::tempdir().unwrap(), |hp: &[u8]| [b"name,hp\r\n", name, b",", hp].concat());
        fs::write(folder.path().join("r.tilt"), format!("{UNITS}\"rs.csv\"")).unwrap();
        fs::write(folder.path().join("rs.csv"), sheet(b"8")).unwrap();
        write_settings(folder.path(), &Pack::load(folder.path()).unwrap(), &words(&["rs[0].hp=120"])).unwrap();
        assert_eq!(fs::read(folder.path().join("rs.csv")).unwrap(), sheet(b"120"));
    }
}

#[test]
fn a_workbook_is_left_as_it_is_and_its_cells_are_listed() {
    let (folder, book) =
        (tempfile::tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/../tiltyard/tests/fixtures/units.xlsx"));
    let rules = "param n = 1\nclaim \"it\" { expect Zoë.max_hp == 9 and n == 2 }
        record R { name: text, max_hp: int }\ntable units: R from \"u.xlsx\"";
    fs::write(folder.path().join("r.tilt"), rules).unwrap();
    fs::copy(book, folder.path().join("u.xlsx")).unwrap();
    let pack = Pack::load(folder.path()).unwrap();
    let mut tuned = lab().tune(&pack, &Tuning { vary: &words(&["Zoë.max_hp=9", "n=2"]), ..Tuning::default() }).unwrap();
    tuned.write(folder.path(), &pack).unwrap();
    let places: Vec<_> = tuned.changes.iter().map(|change| change.place.as_deref().unwrap()).collect();
    assert_eq!((places, tuned.written.len()), (vec!["u.xlsx[Units], row 6, column C", "r.tilt:1"], 0));
    assert_eq!(Pack::load(folder.path()).unwrap().files().collect::<Vec<_>>(), pack.files().collect::<Vec<_>>());
    assert_refused(write_settings(folder.path(), &pack, &words(&["Imp.max_hp=3"])), "row 4, column C: Imp.max_hp = 3");
}

#[test]
fn a_formula_s_number_is_tuned_and_written_where_it_stands() {
    let rules = |power: &str| {
        format!(
            "record Skill {{ name: text, damage: fn(atk: int) -> float }}
            table skills: Skill from \"s.json\"
            param heal: fn(n: int) -> int = (n) => n + {power} # not 1"
        )
    };
    let sheet = |power: &str| format!("[null,\n{{\"name\": \"Fire\", \"damage\": \"atk * {power} - 3\"}}]");
    let files = [("r.tilt", &*rules("1")), ("s.json", &sheet("3"))];
    let (_, files) =
        written(&files, &["Fire.damage[0]=1..4:0.5", "heal[0]=1..9"], "Fire.damage(10) == 22 and heal(1) == 5");
    assert_eq!(files, [rules("4"), sheet("2.5")]);
}

#[test]
fn a_row_s_name_and_none_are_written_into_cells() {
    let rules =
        "record Status { name: text }\ntable statuses: Status = [Status(name: \"Burn\"), Status(name: \"Poison\")]
        record Skill { name: text, a: Status?, b: Status?, reach: int? }\ntable skills: Skill from \"s.csv\"";
    let files = [("r.tilt", rules), ("s.csv", "name,a,b,reach\nBite,Burn,,2\n")];
    let vary = ["Bite.a=Burn,none", "Bite.b=none,Poison", "Bite.reach=2,none"];
    let (_, files) = written(&files, &vary, "Bite.a == none and Bite.b == Poison and Bite.reach == none");
    assert_eq!(files[1], "name,a,b,reach\nBite,none,Poison,none\n");
}
