//! `tiltyard format`'s layout.

use tiltyard::tools::editor::formatted;
use tiltyard::{Pack, PlayOptions};

use crate::editing::PACKS;
use crate::{own_pack, pack, value_of};

fn laid_out(text: &str) -> String {
    let bytes = formatted("a.tilt", text.as_bytes()).unwrap_or_else(|report| panic!("{}", report.render(false)));
    String::from_utf8(bytes).unwrap()
}

const TIDY: &str = r#"# Its help.
record Unit { name: text, hp: int in -1..99 = 5, hand: [int; ..3] = [], next: Unit? }
table units: Unit from "units.csv" keep "Total",
  "Mean"

fn f(var a: Unit, xs: [int], g: fn(a: Unit) -> int) -> [int; 2] {
  let sum = xs  # the list
    .filter(x => x > -1 and not (x in [1, 2]))
    .sum() - -a.hp
  if a.hp > 0 and
      xs[0..<1].len() == 1 {
    log hit(by: a.name) "{ a.hp+1 }  #1"
  }
  else {}
  let kind =
    match sum {
      1 | 2..3 => -(sum // 2)  # few
      _ => { 0 }               # many
      # There is no other.
    }
  return [
    max(
      kind,
      1
    ),

    2d6 + 1,
  ]
}

claim "it holds" {
  expect (1 + 2) * 3 > 0
  expect -1 < 0
}
"#;

#[test]
fn every_blank_is_put_right() {
    let squeezed = TIDY.lines().map(|line| match line.contains(['"', '#']) {
        true => format!("\t {}  ", line.trim().replace("  # ", " # ")),
        false => line
            .trim()
            .replace(", ", " ,")
            .replace(" = ", "=")
            .replace('(', " ( ")
            .replace(" {", "{")
            .replace("..<", " ..< "),
    });
    let messy = format!(
        "\n\n{}",
        squeezed.collect::<Vec<_>>().join("\n").replace("\n\n", "\n\n\n").replace("{\nlet", "{\n\nlet")
    );
    assert_eq!(laid_out(&messy), TIDY);
    assert_eq!(laid_out(TIDY), TIDY);
    assert_eq!([laid_out(""), laid_out(" \n\n"), laid_out("  # only")], ["", "", "# only\n"]);
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert_eq!(formatted("a.tilt", &wide("\u{feff}const é=1\r\n# x")).unwrap(), wide("\u{feff}const é = 1\r\n# x\r\n"));
    assert_eq!(laid_out("\u{feff}const a=1\n"), "\u{feff}const a = 1\n");
    let western = formatted("a.tilt", b"# D\xe9g\xe2ts de l'\xe9p\xe9e\nconst a=1").unwrap();
    assert_eq!(western, b"# D\xe9g\xe2ts de l'\xe9p\xe9e\nconst a = 1\n");
}

#[test]
fn formulas_that_differ_in_their_spacing_stay_different() {
    let rules =
        "const f: fn(a: int) -> int=(a)=>a+1\nconst g: fn(a: int) -> int = (a) => a + 1\nconst xs = [1].map(a=>a+1)\n";
    assert!(laid_out(rules).contains("int = (a) => a+1\n") && laid_out(rules).contains("map(a => a + 1)"));
    assert_eq!(value_of(&pack(&laid_out(rules)), "f == g"), value_of(&pack(rules), "f == g"));
}

#[test]
fn any_spacing_of_the_examples_comes_to_one_layout_that_plays_the_same() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (path, arguments) in PACKS {
        let pack = own_pack(path);
        let mut shaken = |line: &str| match line.contains(['"', '#']) || line.contains("=>") {
            true => format!("{}{} ", " ".repeat(rng.usize(1..9)), line.trim()),
            false => line.split(' ').map(|word| format!("{}{word}", ["\t", " ", "   "][rng.usize(..3)])).collect(),
        };
        let files = pack.files().map(|(name, bytes)| {
            let text = str::from_utf8(bytes).unwrap();
            if !name.ends_with(".tilt") {
                return (name, text.to_owned());
            }
            let again = laid_out(&text.lines().map(&mut shaken).collect::<Vec<_>>().join("\n"));
            assert_eq!(again, text, "{path}/{name}");
            (name, again)
        });
        let again = Pack::from_files(files.collect::<Vec<_>>()).unwrap();
        let mut options = PlayOptions::seeded(1);
        options.players = tiltyard::Players::named("random").ok();
        let [before, after] = [&pack, &again].map(|pack| pack.battle(None, arguments).unwrap().play(&options).unwrap());
        assert_eq!(before, after);
    }
}

#[test]
fn whatever_parses_is_laid_out_once_and_for_all_and_keeps_its_comments() {
    let (mut rng, mut parsed) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let mut text = TIDY.to_owned();
        for _ in 0..rng.usize(1..5) {
            text.insert_str(
                rng.usize(..text.len()),
                [" ", "\n", " # why\n", "\n\n# why\n", "\r\n", "-", "\t"][rng.usize(..7)],
            );
        }
        match formatted("a.tilt", text.as_bytes()) {
            Ok(once) => {
                let once = String::from_utf8(once).unwrap();
                assert_eq!(laid_out(&once), once, "{text}");
                assert_eq!(once.matches("# why").count(), text.matches("# why").count());
                parsed += 1;
            }
            Err(report) => assert!(!report.render(false).contains("cannot format"), "{text}"),
        }
    }
    assert!(parsed > 300, "{parsed}");
}
