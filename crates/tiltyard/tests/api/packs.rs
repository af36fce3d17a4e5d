//! Finding a pack's files, and the built-in packs' published figures.

use std::fs;

use tiltyard::Pack;

use crate::{assert_mean, assert_near, exact_odds};

#[test]
fn the_duel_gives_its_table_under_both_readings() {
    for (rules, expected, rounds) in [
        ("stated", [0.000095596470, 0.999392084169, 0.000512319361], 4.448776759680),
        ("example", [0.0, 1.0, 0.0], 22.244444444444),
    ] {
        let odds = exact_odds(
            &Pack::load("duel").unwrap().with_settings(&[format!("rules={rules}")]).unwrap(),
            &["Warrior", "Wizard"],
        );
        odds.outcomes
            .each()
            .iter()
            .zip(expected)
            .for_each(|((_, found), expected)| assert_near(*found, expected, 1e-12));
        assert_mean(&odds, "rounds", rounds, 1e-12);
    }
}

#[test]
fn the_built_in_packs_have_no_warnings() {
    for pack in tiltyard_packs::PACKS {
        assert_eq!(Pack::load(pack.name).unwrap().warnings(false), None);
    }
}

#[test]
fn a_folder_is_one_namespace_and_its_files_count_in_name_order() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("b.tilt"), "battle second() { return loss }\nconst lucky = true").unwrap();
    fs::write(folder.path().join("a.tilt"), "battle first() { return if lucky { win } else { loss } }").unwrap();
    fs::write(folder.path().join("._a.tilt"), [0xff, 0]).unwrap();
    let pack = Pack::load(folder.path()).unwrap();
    assert_eq!(pack.battles().into_iter().map(|battle| battle.name).collect::<Vec<_>>(), ["first", "second"]);
    assert_eq!(crate::value_of(&pack, "first()"), "win");
    assert!(Pack::load(folder.path().join("a.tilt")).unwrap_err().to_string().contains("nothing named `lucky`"));
}

#[test]
fn a_pack_reads_nothing_outside_its_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (secret, folder) = (outer.path().join("secret.csv"), outer.path().join("pack"));
    fs::write(&secret, "hp\n1").unwrap();
    fs::create_dir(&folder).unwrap();
    let mut names = vec!["../secret.csv".to_owned(), secret.display().to_string()];
    #[cfg(unix)]
    names.extend(std::os::unix::fs::symlink(&secret, folder.join("link.csv")).map(|()| "link.csv".into()));
    for name in names {
        fs::write(folder.join("a.tilt"), format!("record R {{ hp: int }}\ntable rows: R from {name:?}")).unwrap();
        assert!(Pack::load(&folder).unwrap_err().to_string().contains("only files inside its own folder"), "{name}");
    }
}

#[test]
fn files_in_memory_that_would_be_passed_over_are_refused() {
    for (names, words) in [
        (&["duel"][..], "none of these files holds rules"),
        (&["a.tilt", "rules/b.tilt"], "has a folder in its name"),
        (&["a.tilt", "a.tilt"], "two files named"),
    ] {
        let error = Pack::from_files(names.iter().map(|name| (*name, ""))).unwrap_err();
        assert!(error.title().contains(words), "{error}");
    }
}
