//! A kill is stood in for by a copy of the folder, taken between two of the writer's steps.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::*;
use crate::Pack;

const NAMES: [&str; 3] = ["a.tilt", "b.tilt", "c.tilt"];

fn rules(name: &str, number: u32) -> String {
    format!("param {} = {number}\n", &name[..1])
}

fn write(folder: &Path, pause: &mut dyn FnMut()) -> Result<(), Unwritten> {
    let old = NAMES.map(|name| rules(name, 1000));
    let files = NAMES.iter().zip(&old).map(|(name, old)| Replacement {
        name,
        old: old.as_bytes(),
        new: rules(name, 22).into(),
    });
    replace_in_steps(folder, &files.collect::<Vec<_>>(), pause)
}

fn pack() -> TempDir {
    let folder = tempdir().unwrap();
    NAMES.iter().for_each(|name| fs::write(folder.path().join(name), rules(name, 1000)).unwrap());
    folder
}

fn killed_at_each_step() -> Vec<TempDir> {
    let (folder, mut copies) = (pack(), Vec::new());
    let mut copy = || {
        let copy = copies.push_mut(tempdir().unwrap());
        for entry in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
        }
    };
    write(folder.path(), &mut copy).unwrap();
    assert_eq!(loaded(&folder), [true; 3]);
    copies
}

fn are_new(folder: &TempDir) -> [bool; 3] {
    NAMES.map(|name| fs::read_to_string(folder.path().join(name)).unwrap().starts_with(&rules(name, 22)))
}

fn killed_after_one_file() -> TempDir {
    killed_at_each_step().into_iter().find(|folder| are_new(folder) == [true, false, false]).unwrap()
}

fn loaded(folder: &TempDir) -> [bool; 3] {
    let pack = Pack::load(folder.path()).unwrap();
    assert!(pack.files().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == bytes));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "nothing else is left");
    are_new(folder)
}

fn edit(folder: &TempDir, name: &str) {
    File::options().append(true).open(folder.path().join(name)).unwrap().write_all(b"# mine\n").unwrap();
}

#[test]
fn a_kill_at_any_step_is_finished_or_undone_by_the_next_load_even_after_an_edit() {
    for edited in [None, Some(0), Some(1), Some(2)] {
        let copies = killed_at_each_step();
        assert!(copies.iter().any(|folder| are_new(folder) == [true, true, false]));
        for folder in copies {
            let before = are_new(&folder);
            edited.into_iter().for_each(|at| edit(&folder, NAMES[at]));
            assert_eq!(loaded(&folder), [before[edited.unwrap_or(0)]; 3], "{before:?} {edited:?}");
            assert!(edited.is_none_or(|at| contents(&folder.path().join(NAMES[at])).unwrap().ends_with(b"# mine\n")));
        }
    }
}

#[test]
fn edits_on_both_sides_of_a_kill_are_kept_and_pointed_out_once() {
    let folder = killed_after_one_file();
    NAMES[..2].iter().for_each(|name| edit(&folder, name));
    assert!(Pack::load(folder.path()).unwrap_err().to_string().contains("`a.tilt` has its new numbers"));
    assert_eq!(loaded(&folder), [true, false, false]);
}

#[test]
fn a_file_that_was_half_copied_over_is_finished() {
    let folder = killed_after_one_file();
    fs::write(folder.path().join("b.tilt"), "param b = 22\n0\n").unwrap();
    assert_eq!(loaded(&folder), [true; 3]);
    assert_eq!(contents(&folder.path().join("b.tilt")).unwrap(), rules("b", 22).as_bytes());
}

#[test]
fn the_next_writer_finishes_a_killed_one_s_work_and_then_sees_the_change() {
    let folder = killed_after_one_file();
    assert_eq!(write(folder.path(), &mut || {}).unwrap_err().why, "`a.tilt` has changed since it was read");
    assert_eq!(loaded(&folder), [true; 3]);
}

#[test]
fn a_file_that_cannot_be_put_in_place_has_the_others_put_back() {
    let folder = pack();
    let mut lose_the_drafts = || {
        let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let drafts = paths.filter(|path| are_new(&folder)[0] && path.extension().is_some_and(|it| it == "new"));
        drafts.for_each(|path| fs::remove_file(path).unwrap());
    };
    let unwritten = write(folder.path(), &mut lose_the_drafts).unwrap_err();
    assert!(!unwritten.is_partial && unwritten.why.starts_with("`b.tilt` cannot be replaced"));
    assert_eq!(loaded(&folder), [false; 3]);
}

#[test]
fn a_journal_changes_nothing_but_the_pack_s_own_rules_and_sheets() {
    let outer = tempdir().unwrap();
    let folder = outer.path().join("pack");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("a.tilt"), "new").unwrap();
    for name in ["../other.csv", "config"] {
        fs::write(folder.join(name), "old").unwrap();
        let mut draft = Draft::of(&folder.join(name)).unwrap();
        draft.fill(b"new").and_then(|_| draft.write(&draft.old, b"old")).unwrap();
        draft.lock.is_kept = true;
        drop(draft);
        let entries =
            ["a.tilt", name].map(|path| Entry { path: path.into(), old: xxh3_64(b"old"), new: xxh3_64(b"new") });
        fs::write(folder.join(JOURNAL), serde_json::to_vec(&entries).unwrap()).unwrap();
        settle(&folder).unwrap();
        assert_eq!(contents(&folder.join(name)).unwrap(), b"old");
    }
}
