//! Renaming in an editor, which must never change what a pack does.

use tiltyard::tools::editor::{Change, Position};
use tiltyard::{Pack, PlayOptions, Players};

use crate::editing::{Files, PACKS, RULES, SHEET, analysed, at, edited, files_of};
use crate::own_pack;

fn applied(mut files: Files, changes: Vec<Change>) -> Files {
    for Change { location, text: new } in changes.into_iter().rev() {
        let mut text = String::from_utf8(files[&location.file].clone()).unwrap();
        let offset = |to: Position| {
            let start: usize = text.split_inclusive('\n').take(to.line as usize).map(str::len).sum();
            start
                + String::from_utf16(&text[start..].encode_utf16().take(to.character as usize).collect::<Vec<_>>())
                    .unwrap()
                    .len()
        };
        text.replace_range(offset(location.start)..offset(location.end), &new);
        files.insert(location.file, text.into());
    }
    files
}

fn renamed((files, file, position): (Files, &str, Position), new: &str) -> Result<[String; 2], String> {
    let changes = analysed(&files).rename(file, position, new)?;
    let files = applied(files, changes);
    Ok(["a.tilt", "units.csv"].map(|name| String::from_utf8(files[name].clone()).unwrap()))
}

#[test]
fn a_name_is_changed_in_the_rules_and_in_the_sheets() {
    let both = |old: &str, new: &str| [RULES, SHEET].map(|text| text.replace(old, new));
    assert_eq!(renamed(at("b.h¦p"), "life"), Ok(both("hp", "life")));
    assert_eq!(renamed(at("{dam¦age}"), "dégâts"), Ok(both("damage", "dégâts")));
    assert_eq!(renamed(at("fn(ow¦n"), "me"), Ok(both("own", "me")));
    assert_eq!(renamed(at("track rou¦nds"), "bouts"), Ok(both("rounds", "bouts")));
    assert_eq!(renamed(at("\nOld I¦mp"), "Great Ogre"), Ok(both("Old Imp", "Great Ogre")));
    assert_eq!(renamed(at("fight(I¦mp"), "Elf"), Ok(both("Imp", "Elf").map(|it| it.replace("Old Elf", "Old Imp"))));
    assert_eq!(renamed(at("!= i¦ce"), "frost"), Ok([RULES.replace("ice ", "frost "), SHEET.replace("Ice", "frost")]));
}

#[test]
fn a_heading_in_the_designers_own_words_stays() {
    let [rules, sheet] = renamed(edited("name,hp", "name,H¦p"), "life").unwrap();
    assert!(
        rules.contains("life: int from \"hp\" = 9") && sheet.starts_with("name,Hp,") && sheet.contains("own.life"),
        "{rules}{sheet}"
    );
}

#[test]
fn a_name_that_would_change_the_meaning_is_refused() {
    for (place, new, why) in [
        (at("let dam¦age"), "crit", "would change what a name means"),
        (at("fn str¦ike"), "fight", "there are two named `fight`"),
        (at("let dam¦age"), "if", "is no name"),
        (at("fight(I¦mp"), "Big Elf", "cannot stand without quotes at a.tilt:25"),
        (at("a.na¦me"), "title", "know a record by its field `name`"),
        (at("cha¦nce"), "luck", "is built in"),
        (
            edited("!= ice", "!= ice and a != I¦mp and b.name != \"Imp\""),
            "Elf",
            "the `Imp` at a.tilt:23 may or may not mean it",
        ),
        (
            edited("chance(crit)", "chance(cr¦it) { 0 } else { 1 }\n  ? crit\n  b.hp -= if true"),
            "luck",
            "mend the pack's mistakes first",
        ),
    ] {
        let refusal = renamed(place, new).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
    let elsewhere = renamed(edited("  track rounds += 1", "  track += += 1\n  let n = cr¦it"), "luck").unwrap();
    assert_eq!(elsewhere[0].matches("luck").count(), 3);
}

#[test]
fn a_text_that_may_be_compared_with_the_name_stops_a_renaming() {
    let refusal = |more: &str, sheet: &str, (character, new): (u32, &str)| {
        let rules =
            format!("record U {{ name: text, el: El }}\nenum El {{ fire, ice }}\ntable us: U from \"u.csv\"\n{more}");
        let files = [("a.tilt", rules.as_str()), ("u.csv", "name,el\nImp,fire\nOrc,ice\n"), ("d.csv", sheet)];
        let files = files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect();
        analysed(&files).rename("u.csv", Position { line: 1, character }, new).err().unwrap_or_default()
    };
    let loot = "record D { name: text }\ntable ds: D from \"d.csv\"";
    let again = "record D { name: text, el: text }\ntable ds: D from \"u.csv\"";
    for (more, sheet, renaming, why) in [
        (loot, "name\nImp\n", (0, "Elf"), "the `Imp` at d.csv, row 2"),
        (loot, "name\nElf\n", (0, "Elf"), "the `Elf` at d.csv, row 2"),
        ("const bosses = us.count(u => u.name == \"Elf\")", "", (0, "Elf"), "the `Elf` at a.tilt:4"),
        (again, "", (5, "flame"), "the `fire` at u.csv, row 2"),
    ] {
        let refusal = refusal(more, sheet, renaming);
        assert!(refusal.contains(why), "{why}: {refusal}");
    }
    assert_eq!([refusal(loot, "name\nOrc\n", (0, "Elf")), refusal(again, "", (0, "Elf"))], ["", ""]);
}

#[test]
fn the_examples_play_the_same_after_any_renaming() {
    let (mut rng, mut options, mut counts) = (fastrand::Rng::with_seed(4), PlayOptions::seeded(5), [0; 2]);
    options.players = Players::named("rated").ok();
    for (path, arguments) in PACKS {
        let course = |pack: &Pack, arguments: &[&str]| {
            let played = pack.battle(None, arguments).unwrap().play(&options).unwrap();
            let numbers =
                played.events.iter().flat_map(|it| &it.values).chain(&played.tracks).filter_map(|(_, it)| it.number());
            (played.outcome, played.events.len(), numbers.sum::<f64>(), pack.warnings(false).is_none())
        };
        let pack = own_pack(path);
        let (files, expected) = (files_of(&pack), course(&pack, arguments));
        let analysis = analysed(&files);
        let places = std::iter::repeat_with(|| {
            let (name, bytes) = rng.choice(&files).unwrap();
            (name, Position::default().after(&String::from_utf8_lossy(&bytes[..rng.usize(..bytes.len())])))
        });
        for (name, position) in places.filter(|(name, position)| analysis.renamable(name, *position).is_ok()).take(20) {
            let changes = analysis.rename(name, position, "Fresh");
            counts[usize::from(changes.is_ok())] += 1;
            let Ok(changes) = changes.inspect_err(|why| assert!(!why.contains("would"), "{path}: {why}")) else {
                continue;
            };
            let after = Pack::from_files(applied(files.clone(), changes)).unwrap();
            let has_row = |name: &str| after.rows().iter().any(|(_, rows)| rows.iter().any(|row| row == name));
            let is_kept = |name: &str| has_row(name) || name.parse::<i64>().is_ok();
            let arguments: Vec<&str> =
                arguments.iter().map(|name| if is_kept(name) { name } else { "Fresh" }).collect();
            assert_eq!(course(&after, &arguments), expected, "{path}/{name} {position:?}");
        }
    }
    assert!(counts[1] > 5 * counts[0], "{counts:?}");
}
