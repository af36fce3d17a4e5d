//! `tune --write` changes the numbers and nothing else.

use std::fs;

use tiltyard::Pack;
use tiltyard_lab::{Result, Tuning};

use crate::{assert_refused, lab, words};

/// Tunes a pack for a condition, and gives its files afterwards.
fn written(files: &[(&str, &str)], vary: &[&str], condition: &str) -> (Result<Vec<String>>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("claim.tilt"), format!("claim \"it\" {{ expect {condition} }}")).unwrap();
    let tuning = Tuning { vary: &words(vary), write_to: Some(folder.path()), ..Tuning::default() };
    let tuned = lab().tune(&Pack::load(folder.path()).unwrap(), &tuning);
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
        ("rs.def=0..9", "rs[0].def == 5", "add a column `def`"),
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
    assert_refused(lab().tune(&pack, &tuning), "has changed since it was read");
    assert!(fs::read_to_string(&path).unwrap().starts_with("# newer\nparam n = 1"));
}
