//! What the program writes is whole, and takes the place of nothing that it should not.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::commands::{folder_with, printed};
use crate::run;

const RULES: &str = "param n = 1\nbattle b() { return win }\nclaim \"it\" { expect n == 1 }";

#[test]
fn a_flag_replaces_only_its_own_kind_of_file_and_says_so_before_any_work() {
    let flags = [
        (
            "odds a.tilt --plot",
            "x.svg",
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\"><title>Logo</title></svg>",
        ),
        ("check a.tilt --junit", "pom.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<project/>"),
        (
            "check a.tilt --junit",
            "x.xml",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites><testsuite name=\"pytest\" errors=\"0\">",
        ),
        ("play a.tilt --record", "x.json", "{\"scripts\": {\"watch\": \"tiltyard replay\"}}"),
        ("report a.tilt --out", "x.html", "<meta property=\"og:title\" content=\"Tiltyard\">"),
    ];
    for (line, name, foreign) in flags {
        let (folder, line) = (folder_with(RULES), format!("tiltyard {line} {name}"));
        let path = folder.path().join(name);
        fs::write(&path, "").unwrap();
        printed(&folder, &line);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
        printed(&folder, &line);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

        fs::write(&path, foreign).unwrap();
        fs::write(folder.path().join("a.tilt"), "this would be the first mistake").unwrap();
        let ran = run(folder.path(), &line);
        assert!(ran.status == 2 && ran.messages.contains("is there already"), "{line}: {}", ran.messages);
        assert_eq!(fs::read_to_string(&path).unwrap(), foreign);
    }
    let folder = folder_with(RULES);
    fs::write(folder.path().join("x.svg"), flags[0].2).unwrap();
    for command in ["matrix duel", "sweep duel --vary Rogue.hp", "weights duel Rogue", "wild run", "castle simulate"] {
        assert!(run(folder.path(), &format!("tiltyard {command} --plot x.svg")).messages.contains("is there already"));
    }
}

#[test]
fn what_the_first_release_wrote_is_replaced() {
    let folder = folder_with(RULES);
    for (line, name) in [("odds a.tilt --plot", "chart-0.1.svg"), ("check a.tilt --junit", "claims-0.1.xml")] {
        let old = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap();
        fs::write(folder.path().join(name), &old).unwrap();
        printed(&folder, &format!("tiltyard {line} {name}"));
        assert_ne!(fs::read(folder.path().join(name)).unwrap(), old);
    }
}

#[test]
fn every_tuner_that_says_it_wrote_has_its_change_in_the_files() {
    let names = ["p", "q", "r", "s"];
    let claims = names.map(|name| format!("claim \"{name}\" {{ expect {name} == 2 and {name}2 == 2 }}\n")).concat();
    let params = |ending: &str| names.map(|name| format!("param {name}{ending} = 1\n")).concat();
    for _ in 0..25 {
        let folder = folder_with(&(params("") + &claims));
        fs::write(folder.path().join("b.tilt"), params("2")).unwrap();
        let tuners = names.map(|name| {
            let line = format!("tune . --write --claim {name} --vary {name}=2 --vary {name}2=2");
            let mut command = Command::new(env!("CARGO_BIN_EXE_tiltyard"));
            command
                .args(line.split(' '))
                .current_dir(&folder)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap()
        });
        let ends = tuners.map(|tuner| tuner.wait_with_output().unwrap());
        let files = ["a.tilt", "b.tilt"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap()).concat();
        for (name, end) in names.iter().zip(&ends) {
            let (wrote, messages) = (end.status.success(), String::from_utf8_lossy(&end.stderr));
            assert!(wrote || messages.contains("has changed since it was read"), "{messages}");
            assert_eq!(["", "2"].map(|ending| files.contains(&format!("param {name}{ending} = 2"))), [wrote; 2]);
        }
        assert!(ends.iter().any(|end| end.status.success()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_owner_its_mode_and_its_other_names() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    for is_hard in [false, true] {
        let folder = folder_with(&RULES.replace("n == 1", "n == 2"));
        let [rules, other, chart] = ["a.tilt", "b.txt", "x.svg"].map(|name| folder.path().join(name));
        fs::write(&chart, "").unwrap();
        if is_hard { fs::hard_link(&rules, &other) } else { symlink(&rules, &other) }.unwrap();
        let marks = |path: &Path| path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        for path in [&rules, &chart] {
            // Only root may give a file away.
            _ = chown(path, Some(1234), Some(5678));
            fs::set_permissions(path, fs::Permissions::from_mode(0o640)).unwrap();
        }
        let before = marks(&rules);
        printed(&folder, "tiltyard tune a.tilt --vary n=2 --write");
        printed(&folder, "tiltyard odds a.tilt --plot x.svg");
        assert_eq!([marks(&rules), marks(&chart)], [before; 2]);
        assert!(fs::read_to_string(other).unwrap().starts_with("param n = 2"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_solver_s_budget_is_cut_to_the_memory_that_there_is() {
    let folder = folder_with(
        "battle b() {\nvar hp = 1000.0\nfor blow in 1..40 { hp *= 1 - 1d20 / 1000 }\nreturn if hp > 650 { win } else { loss }\n}",
    );
    let script = "ulimit -v 1500000 && exec \"$0\" odds a.tilt --exact --threads 1";
    let mut shell = Command::new("sh");
    let end = shell.args(["-c", script, env!("CARGO_BIN_EXE_tiltyard")]).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&end.stdout);
    assert!(end.status.success() && printed.contains("to fit the memory here"), "{end:?}");
}

#[cfg(unix)]
#[test]
fn deep_rules_run_on_a_small_first_stack() {
    let functions: String = (1..190).map(|n| format!("fn f{n}() -> int {{ f{}() }}\n", n - 1)).collect();
    let rest = "fn f0() -> int { return 1d2 }\nbattle b() { return if f189() == 1 { win } else { loss } }";
    let folder = folder_with(&format!("{functions}{rest}\nclaim \"it\" {{ expect odds(b()).win == 50% }}"));
    for line in ["odds a.tilt", "odds a.tilt --simulate 100000", "play a.tilt", "check a.tilt"] {
        let script = format!("ulimit -s 256 && exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        let end = shell.args(["-c", &script, env!("CARGO_BIN_EXE_tiltyard")]).current_dir(&folder).output().unwrap();
        assert!(end.status.success(), "{line}: {}", String::from_utf8_lossy(&end.stderr));
    }
}
