//! Holds the folders to their order, which the compiler does not.
#![expect(clippy::disallowed_methods, reason = "this test reads the solver's source, which the solver itself may not")]

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only from those before it.
const FOLDERS: [&str; 8] = ["basics", "plan", "symbolic", "chain", "explore", "flow", "results", "best"];

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn assert_imports_only(path: &Path, allowed: &[&str], is_top: bool) {
    if path.is_dir() {
        return entries(path).for_each(|inner| assert_imports_only(&inner, allowed, false));
    }
    let text = fs::read_to_string(path).unwrap();
    for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        // A relative path out of the folder would go unseen below.
        let climbs_out = line.contains(if is_top { "super::" } else { "super::super" });
        let is_allowed = |rest: &str| allowed.iter().any(|folder| rest.starts_with(&format!("{folder}::")));
        assert!(!climbs_out && line.split("solve::").skip(1).all(is_allowed), "{}: {line}", path.display());
    }
}

#[test]
fn folders_import_one_way() {
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/solve")).filter(|path| path.is_dir()) {
        let position = FOLDERS.iter().position(|name| folder.ends_with(name));
        let position = position.unwrap_or_else(|| panic!("{} has no place in the order", folder.display()));
        entries(&folder).for_each(|path| assert_imports_only(&path, &FOLDERS[..=position], path.ends_with("mod.rs")));
    }
}
