//! The files that an editor has open, and the packs that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use tiltyard::tools::editor::Analysis;
use tiltyard::tools::files::{Folder, is_rules};
use url::Url;

/// A sheet may lie this many folders down from its rules.
const DEEPEST_SHEET: usize = 3;

type Stamp = Option<(u64, SystemTime)>;

pub struct Pack {
    pub folder: PathBuf,
    pub analysis: Analysis,
}

/// The packs in one folder, and the files that they were read from, as those were then.
struct Read {
    packs: Vec<Rc<Pack>>,
    stamps: Vec<(PathBuf, Stamp)>,
}

#[derive(Default)]
pub struct Workspace {
    /// Each has its address as the editor spells it.
    open: BTreeMap<PathBuf, (Url, String)>,
    folders: BTreeMap<PathBuf, Read>,
    edited: BTreeSet<Url>,
    has_news: bool,
}

/// A file that has never been saved is given a folder of its own, which is nowhere on the disk.
fn path_of(uri: &Url) -> PathBuf {
    let unsaved = || Path::new("\0").join(uri.as_str().replace('/', " ")).join("untitled.tilt");
    Some(uri).filter(|uri| uri.scheme() == "file").and_then(|uri| uri.to_file_path().ok()).unwrap_or_else(unsaved)
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

impl Workspace {
    pub fn open(&mut self, uri: Url, text: &str) {
        self.note_edit(&uri);
        // The protocol counts a lone CR as the end of a line.
        let pieces: Vec<String> = text.split("\r\n").map(|piece| piece.replace('\r', "\n")).collect();
        self.open.insert(path_of(&uri), (uri, pieces.join("\r\n")));
    }

    pub fn close(&mut self, uri: &Url) {
        self.note_edit(uri);
        self.open.remove(&path_of(uri));
    }

    fn note_edit(&mut self, uri: &Url) {
        let path = path_of(uri);
        self.folders
            .retain(|folder, read| Some(&**folder) != path.parent() && read.stamps.iter().all(|(it, _)| *it != path));
        self.edited.insert(uri.clone());
        self.has_news = true;
    }

    pub fn text(&self, uri: &Url) -> Option<&str> {
        self.open.get(&path_of(uri)).map(|(_, text)| text.as_str())
    }

    pub fn uri(&self, pack: &Pack, file: &str) -> Option<Url> {
        let path: PathBuf = pack.folder.join(file).components().collect();
        self.open.get(&path).map(|(uri, _)| uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    fn forget_what_has_changed(&mut self) {
        let known = self.folders.len();
        self.folders.retain(|_, read| read.stamps.iter().all(|(path, then)| stamp(path) == *then));
        self.has_news |= self.folders.len() < known;
    }

    /// If anything has changed since this was last asked, the files that the editor has changed.
    pub fn take_news(&mut self) -> Option<BTreeSet<Url>> {
        self.forget_what_has_changed();
        std::mem::take(&mut self.has_news).then(|| std::mem::take(&mut self.edited))
    }

    /// The pack that has this file, and the file's name there.
    pub fn find(&mut self, uri: &Url) -> Option<(Rc<Pack>, String)> {
        self.forget_what_has_changed();
        self.pack_with(&path_of(uri))
    }

    /// Those of all the open files.
    pub fn packs(&mut self) -> Vec<Rc<Pack>> {
        let (paths, mut packs) = (self.open.keys().cloned().collect::<Vec<_>>(), Vec::<Rc<Pack>>::new());
        for (pack, _) in paths.iter().filter_map(|path| self.pack_with(path)).collect::<Vec<_>>() {
            if !packs.iter().any(|known| Rc::ptr_eq(known, &pack)) {
                packs.push(pack);
            }
        }
        self.folders.retain(|folder, _| paths.iter().any(|path| path.starts_with(folder)));
        packs
    }

    fn pack_with(&mut self, path: &Path) -> Option<(Rc<Pack>, String)> {
        path.ancestors().skip(1).take(1 + DEEPEST_SHEET).find_map(|folder| {
            if !self.folders.contains_key(folder) {
                // A folder whose check panics is left as an empty one, and is not checked again until it changes.
                self.folders.insert(folder.into(), Read { packs: Vec::new(), stamps: Vec::new() });
                self.folders.insert(folder.into(), self.read(folder));
            }
            let name_in = |pack: &Pack| pack.analysis.files().find(|name| folder.join(name) == path).map(String::from);
            self.folders[folder].packs.iter().find_map(|pack| Some((pack.clone(), name_in(pack)?)))
        })
    }

    /// A folder's files are one pack, unless they declare the same names and are better off apart.
    fn read(&self, path: &Path) -> Read {
        let mut stamps = vec![(path.to_owned(), stamp(path))];
        let unsaved = self.open.keys().filter(|it| it.parent() == Some(path)).filter_map(|it| it.file_name()?.to_str());
        let saved = Folder::find(path).ok().filter(|_| path.is_dir()).map(|folder| folder.rules).unwrap_or_default();
        let rules: BTreeSet<String> =
            saved.into_iter().chain(unsaved.filter(|name| is_rules(name)).map(String::from)).collect();
        let folder = Folder { path: path.into(), rules: rules.into_iter().collect() };
        let mut analyse = |rules: &[String]| {
            Analysis::of(rules, &mut |name| {
                let file = path.join(name);
                stamps.push((file.clone(), stamp(&file)));
                let open = self.open.get(&file).filter(|_| Path::new(name).is_relative());
                // The mark says that it is UTF-8.
                open.map_or_else(|| folder.read(name), |(_, text)| Ok(format!("\u{feff}{text}").into()))
            })
        };
        let together = analyse(&folder.rules);
        let apart = together.has_clashing_files().then(|| folder.rules.chunks(1).map(analyse).collect::<Vec<_>>());
        let apart = apart.filter(|apart| apart.iter().map(Analysis::mistakes).sum::<usize>() < together.mistakes());
        let packs =
            apart.unwrap_or(vec![together]).into_iter().map(|analysis| Rc::new(Pack { folder: path.into(), analysis }));
        Read { packs: packs.collect(), stamps }
    }
}
