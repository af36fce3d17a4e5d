//! What an editor is told, in packs that are whole and in packs that are being typed. A `¦` marks the cursor.

use std::collections::BTreeMap;

use tiltyard::Pack;
use tiltyard::tools::editor::{Analysis, Location, Position, dice_odds};

use crate::own_pack;

pub type Files = BTreeMap<String, Vec<u8>>;

pub const PACKS: [(&str, &[&str]); 8] = [
    ("examples/party", &["Classic", "Crypt", "8"]),
    ("examples/monsters", &["Cindercub", "Brookfin"]),
    ("examples/deckbuilder", &["Starter", "Cultist"]),
    ("examples/autobattler", &["Vanguard", "Coven"]),
    ("examples/tabletop", &["Flamer", "Troopers"]),
    ("packs/duel", &["Archer", "Rogue"]),
    ("packs/etheremon", &["Storm", "Scales"]),
    ("packs/bunicorn", &["Scorch", "Kindle", "Mudling"]),
];

pub const RULES: &str = r#"enum Element { fire, ice }
# How often a blow is doubled.
param crit: float in 0..1 = 10%
record Unit {
  name: text
  # What it can take.
  hp: int = 9
  element: Element
  blow: fn(own: Unit) -> int
  foes: [text; ..3] in units
}
table units: Unit from "units.csv"

# Strikes once.
fn strike(a: Unit, var b: Unit) {
  let damage = a.blow(a) + (2d6 + 1)
  b.hp -= if chance(crit) { 2 * damage } else { damage }
  log hit "😀 {a.name} deals {damage}"
}
battle fight(a: Unit, var b: Unit) {
  track rounds += 1
  strike(a, b)
  return if b.hp <= 0 and a.element != ice { win } else { loss }
}
claim "it is short" { expect mean(fight(Imp, units["Old Imp"]), rounds) < 2 }
"#;
pub const SHEET: &str = "name,hp,element,blow,foes\nImp,5,fire,own.hp,\"Old Imp, Imp\"\nOld Imp,7,Ice,own.hp,\n";

pub fn analysed(files: &Files) -> Analysis {
    let rules: Vec<String> = files.keys().filter(|name| name.ends_with(".tilt")).cloned().collect();
    Analysis::of(&rules, &mut |name| files.get(name).cloned().ok_or("there is no such file".into()))
}

pub fn files_of(pack: &Pack) -> Files {
    pack.files().map(|(name, bytes)| (name.into(), bytes.into())).collect()
}

/// The small pack with the first `old` in its files made `new`, and where the cursor then is.
pub fn edited(old: &str, new: &str) -> (Files, &'static str, Position) {
    let (name, text) = [("a.tilt", RULES), ("units.csv", SHEET)].into_iter().find(|it| it.1.contains(old)).expect(old);
    let text = text.replacen(old, new, 1);
    let position = Position::default().after(text.split('¦').next().unwrap());
    let files = [("a.tilt", RULES), ("units.csv", SHEET), (name, &text.replace('¦', ""))];
    (files.into_iter().map(|(name, text)| (name.into(), text.into())).collect(), name, position)
}

pub fn at(marked: &str) -> (Files, &'static str, Position) {
    edited(&marked.replace('¦', ""), marked)
}

fn shown(Location { file, start, end }: &Location) -> String {
    format!("{file}:{}:{}-{}", start.line + 1, start.character, end.character)
}

#[test]
fn a_hover_has_the_type_and_the_help() {
    for (marked, code, help) in [
        ("chance(c¦rit)", "param crit: float in 0..1 = 10%", "How often a blow is doubled."),
        ("b.h¦p -=", "Unit.hp: int = 9", "What it can take."),
        ("  str¦ike(a, b)", "fn strike(a: Unit, var b: Unit)", "Strikes once."),
        ("deals {dam¦age}", "let damage: int", ""),
        ("!= i¦ce", "Element.ice", ""),
        ("cha¦nce", "chance(probability)", "`true` with this probability, such as `25%`."),
        ("fight(I¦mp", "Unit(\n  name: \"Imp\",\n  hp: 5,", "A row of `units`, at units.csv, row 2, column A."),
        ("Ice,ow¦n", "own: Unit", ""),
        ("table un¦its", "table units: Unit from \"units.csv\"  # 2 rows", ""),
    ] {
        let (files, file, position) = at(marked);
        let hover = analysed(&files).hover(file, position).expect(marked);
        assert!(hover.code.starts_with(code) && hover.help == help, "{marked}: {hover:?}");
    }
    let (files, file, position) = at("2d¦6 + 1");
    let odds = dice_odds(analysed(&files).hover(file, position).unwrap().dice.unwrap()).unwrap();
    assert_eq!(odds.summary, "From 3 to 13, and 8 on average.");
    assert_eq!([&odds.rows[0], &odds.rows[5]], [&["3", "2.78%", "100%"], &["8", "16.67%", "58.33%"]]);
    assert!(dice_odds([10_000, 10_000, 0]).unwrap().rows.is_empty() && dice_odds([i64::MAX, 2, 0]).is_none());
}

#[test]
fn definitions_and_references_reach_into_sheets() {
    for (marked, definition, references) in [
        ("fight(I¦mp", "units.csv:2:0-3", "a.tilt:25:40-43 units.csv:2:28-31"),
        ("[\"Old I¦mp\"]", "units.csv:3:0-7", "a.tilt:25:52-59 units.csv:2:19-26"),
        ("7,I¦ce", "a.tilt:1:21-24", "a.tilt:23:39-42 units.csv:3:10-13"),
        (
            "name,h¦p",
            "a.tilt:7:2-4",
            "a.tilt:17:4-6 a.tilt:23:14-16 units.csv:1:5-7 units.csv:2:15-17 units.csv:3:18-20",
        ),
        ("{dama¦ge}", "a.tilt:16:6-12", "a.tilt:17:32-38 a.tilt:17:48-54 a.tilt:18:30-36"),
        ("), rou¦nds", "a.tilt:21:8-14", "a.tilt:25:64-70"),
        ("Ice,o¦wn", "a.tilt:9:11-14", "units.csv:2:11-14 units.csv:3:14-17"),
    ] {
        let (files, file, position) = at(marked);
        let analysis = analysed(&files);
        assert_eq!(analysis.definition(file, position).as_ref().map(shown).as_deref(), Some(definition), "{marked}");
        assert_eq!(
            analysis.references(file, position, false).iter().map(shown).collect::<Vec<_>>().join(" "),
            references
        );
    }
}

#[test]
fn a_line_that_is_being_typed_is_completed() {
    for (line, first) in [
        ("a.¦", "name hp element blow foes with remade"),
        ("if b.hp > 0 and a.el¦", "name hp"),
        ("strike(a.¦", "name hp"),
        ("let n = units.filter(u => u.¦", "name hp"),
        ("for u in units.¦", "len sum"),
        ("log note \"{a.¦}\"", "name hp"),
        ("log note \"it is {a.¦", "name hp"),
        ("if a.element == ¦ {}", "fire ice b a Element crit"),
        ("strike(¦", "Imp b a"),
        ("let e = Element.¦", "fire ice"),
        ("let u = Unit(name: \"x\", ¦)", "name:  hp: "),
        ("let u: ¦", "Element Unit int"),
        ("let u = units[\"¦\"]", "Imp Old Imp"),
        ("match a.element {\n    f¦\n  }", "fire ice"),
        ("let broken = = 1\n  var kept = 2\n  k¦", "kept b a"),
        ("# a.¦", ""),
        ("let ¦", ""),
    ] {
        let (files, file, position) = edited("  strike(a, b)", &format!("  {line}\n  strike(a, b)"));
        let all: Vec<String> = analysed(&files).completions(file, position).into_iter().map(|it| it.text).collect();
        assert!(all.join(" ").starts_with(first) && all.is_empty() == first.is_empty(), "{line}: {all:?}");
    }
    for (old, new, first) in [
        ("# Strikes", "re¦\n#", "param const"),
        ("5,fire", "5,f¦", "fire ice"),
        ("Ice,own.hp", "Ice,own.¦", "name hp"),
        ("< 2 }\n", "< 2 }\nfn new(unit: Unit) {\n  unit.¦", "name hp"),
    ] {
        let (files, file, position) = edited(old, new);
        let all: Vec<String> = analysed(&files).completions(file, position).into_iter().map(|it| it.text).collect();
        assert!(all.join(" ").starts_with(first), "{new}: {all:?}");
    }
}

#[test]
fn a_broken_file_shows_its_own_mistakes_and_none_that_follow_from_them() {
    for (old, new, expected) in [
        ("let damage =", "let damage = *", vec!["a.tilt:16:15-16 expected a value, but found `*`"]),
        ("  hp: int = 9", "  hp int = 9", vec!["a.tilt:7:2-4 `hp` needs a type"]),
        ("fn strike(a: Unit,", "fn strike(a: Unit", vec!["a.tilt:15:18-21 expected `,` or `)`, but found `var`"]),
        ("{damage}\"\n}", "{damage}\"", vec!["a.tilt:19:0-6 expected `}`, but found `battle`"]),
        ("units.csv", "unit.csv", vec!["a.tilt:12:23-33 cannot read `unit.csv`"]),
        (
            "}\nbattle fight(a: Unit",
            "?\n}\nbattle fight(a: Uint",
            vec!["a.tilt:19:0-1 expected a value", "a.tilt:21:16-20 there is no type"],
        ),
        ("Imp,5", "Imp,x", vec!["a.tilt:12:23-34 units.csv: `hp` must be", "units.csv:2:4-5 `hp` must be"]),
    ] {
        let (files, ..) = edited(old, new);
        let analysis = analysed(&files);
        let all: Vec<String> =
            analysis.messages().iter().map(|it| format!("{} {}", shown(&it.location), it.text)).collect();
        assert!(
            all.len() == expected.len() && all.iter().zip(&expected).all(|(a, b)| a.starts_with(b)),
            "{new}: {all:#?}"
        );
        let (.., position) = at("param cr¦it");
        assert!(analysis.hover("a.tilt", position).unwrap().code.ends_with("10%"));
    }
}

#[test]
fn an_editor_finds_a_mistake_in_just_the_packs_that_do_not_load() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (path, _) in PACKS {
        let whole = files_of(&own_pack(path));
        assert_eq!(analysed(&whole).messages(), []);
        for _ in 0..25 {
            let mut files = whole.clone();
            let (name, bytes) =
                files.iter_mut().filter(|(name, _)| name.ends_with(".tilt") || rng.bool()).last().unwrap();
            let start = rng.usize(..bytes.len());
            bytes.drain(start..bytes.len().min(start + [1, 3, 40, 5000][rng.usize(..4)]));
            let (name, position) = (name.clone(), Position::default().after(&String::from_utf8_lossy(&bytes[..start])));
            let analysis = analysed(&files);
            assert_eq!(
                analysis.messages().iter().any(|it| it.is_error),
                Pack::from_files(files).is_err(),
                "{path} {position:?}"
            );
            analysis.hover(&name, position);
            analysis.completions(&name, position);
            analysis.outline(&name);
            _ = analysis.rename(&name, position, "fresh");
        }
    }
}
