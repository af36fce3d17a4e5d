//! Loading a pack, and asking it for something to run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tiltyard_lang::stored::{Contents, Origin};
use tiltyard_lang::{Argument, Program, Setting};

use crate::battle::Memo;
use crate::files::{Folder, is_rules};
use crate::tools::PackTools;
use crate::{Call, Error, ErrorKind, Value};

type Files = BTreeMap<String, Vec<u8>>;

/// How often a pack is read before its files are given up on.
const READINGS: usize = 20;

/// A game's rules and sheets, read and checked. It is cheap to clone, and can be shared between threads.
#[derive(Clone, Debug)]
pub struct Pack {
    pub(crate) program: Arc<Program>,
    files: Arc<Files>,
    pub(crate) settings: Vec<String>,
    pub(crate) memo: Arc<Memo>,
}

/// A battle that a pack offers.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BattleInfo {
    /// Its name.
    pub name: String,
    /// Its arguments as they are declared, such as `a: Fighter`.
    pub arguments: Vec<String>,
    /// The comment above it.
    pub help: String,
}

impl Pack {
    /// Loads a `.tilt` file, a folder of them, or, if there is no such folder, the built-in pack of that name. A path
    /// such as `./duel` never means a built-in pack.
    pub fn load(path: impl AsRef<Path>) -> Result<Pack, Error> {
        let path = path.as_ref();
        match (Folder::find(path), tiltyard_packs::PACKS.iter().find(|pack| path.as_os_str() == pack.name)) {
            (Ok(folder), _) => Pack::in_folder(&folder),
            (Err(_), Some(built_in)) if !path.is_dir() => Pack::from_files(built_in.files.iter().copied()),
            (Err(error), _) => Err(error.of_kind(ErrorKind::Pack)),
        }
    }

    /// Makes a pack of files in memory, each a name and its contents. With no files, it has only what Tilt has built in.
    ///
    /// ```
    /// let pack = tiltyard::Pack::from_files([
    ///     ("rules.tilt", "record Unit { name: text, hp: int }\n table units: Unit from \"units.csv\""),
    ///     ("units.csv", "name,hp\nImp,7"),
    /// ])?;
    /// assert_eq!(pack.rows()[0].1, ["Imp"]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn from_files<N: Into<String>, C: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (N, C)>,
    ) -> Result<Pack, Error> {
        Pack::in_memory(Origin::Author, files)
    }

    /// Its files are its rules alone.
    pub(crate) fn of_contents(origin: Origin, contents: &Contents) -> Result<Pack, Error> {
        let program = Program::check_contents(origin, contents);
        let program = program.map_err(|report| Error::from(report).of_kind(ErrorKind::Pack))?;
        let files = contents.rules.iter().map(|(name, text)| (name.clone(), text.clone().into())).collect();
        Ok(Pack { program: Arc::new(program), files: Arc::new(files), settings: Vec::new(), memo: Arc::default() })
    }

    /// The same files, as `program` has them after these further settings.
    pub(crate) fn changed(&self, program: Program, settings: impl IntoIterator<Item = String>) -> Pack {
        let settings = self.settings.iter().cloned().chain(settings).collect();
        Pack { program: Arc::new(program), files: self.files.clone(), settings, memo: Arc::default() }
    }

    pub(crate) fn in_memory<N: Into<String>, C: Into<Vec<u8>>>(
        origin: Origin,
        files: impl IntoIterator<Item = (N, C)>,
    ) -> Result<Pack, Error> {
        let refuse = |title: String, advice: &str| Err(Error::plain(title, advice).of_kind(ErrorKind::Pack));
        let given = files.into_iter().map(|(name, contents)| -> (String, Vec<u8>) { (name.into(), contents.into()) });
        let mut files = Files::new();
        for (name, contents) in given {
            if name.ends_with(".tilt") && name.contains('/') {
                return refuse(
                    format!("`{name}` has a folder in its name"),
                    "give a .tilt file's name alone, as in `duel.tilt`",
                );
            } else if files.insert(name.clone(), contents).is_some() {
                return refuse(format!("there are two files named `{name}`"), "give each once");
            }
        }
        let rules: Vec<String> = files.keys().filter(|name| is_rules(name)).cloned().collect();
        if rules.is_empty() && !files.is_empty() {
            return refuse("none of these files holds rules".into(), "the name of one that does ends in `.tilt`");
        }
        Pack::read(origin, &rules, |name| files.get(name).cloned().ok_or_else(|| "the pack has no such file".into())).1
    }

    /// A write may begin while the files are being read, so they count only if they are the same when it is over.
    pub(crate) fn in_folder(folder: &Folder) -> Result<Pack, Error> {
        folder.settle()?;
        for _ in 0..READINGS {
            let (files, pack) = Pack::read(Origin::Author, &folder.rules, |name| folder.read(name));
            folder.settle()?;
            if files.iter().all(|(name, bytes)| folder.read(name).is_ok_and(|now| now == *bytes)) {
                return pack;
            }
        }
        let title = format!("the files in `{}` keep changing", folder.path.display());
        Err(Error::plain(title, "try again when nothing is writing to them").of_kind(ErrorKind::Pack))
    }

    /// Also gives the files that it read, even if they have a mistake.
    fn read(
        origin: Origin,
        rules: &[String],
        read: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> (Arc<Files>, Result<Pack, Error>) {
        let (rules, mut files) = (rules.iter().map(String::as_str).collect::<Vec<_>>(), Files::new());
        let program = Program::check_from(origin, &rules, &mut |name| {
            read(name).inspect(|bytes| _ = files.insert(name.into(), bytes.clone()))
        });
        let files = Arc::new(files);
        let pack = program.map(|program| Pack {
            program: Arc::new(program),
            files: files.clone(),
            settings: Vec::new(),
            memo: Arc::default(),
        });
        (files, pack.map_err(|report| Error::from(report).of_kind(ErrorKind::Pack)))
    }

    /// The same pack with params or cells changed, each given as `crit_chance=10%` or `Warrior.atk=30`.
    /// They apply in order, after any that it has already, and whatever is derived from them follows.
    pub fn with_settings(&self, settings: &[impl AsRef<str>]) -> Result<Pack, Error> {
        self.with(&settings.iter().map(|text| Setting::written(text.as_ref())).collect::<Vec<_>>())
    }

    /// As [`Pack::with_settings`], with values of the host's own.
    ///
    /// ```
    /// let harder = tiltyard::Pack::load("duel")?.with_values([("Wizard.matk", 45)])?;
    /// assert_eq!(harder.settings(), ["Wizard.matk=45"]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn with_values<N: AsRef<str>, V: Into<Value>>(
        &self,
        values: impl IntoIterator<Item = (N, V)>,
    ) -> Result<Pack, Error> {
        let settings = values.into_iter().map(|(name, value)| self.setting(name.as_ref(), &value.into()));
        self.with(&settings.collect::<Result<Vec<_>, _>>()?)
    }

    /// Each `NAME=VALUE` by which it differs from its files.
    pub fn settings(&self) -> &[String] {
        &self.settings
    }

    /// The named battle, or the pack's first, with its arguments: each a row's name or a Tilt expression.
    pub fn battle(&self, name: Option<&str>, arguments: &[impl AsRef<str>]) -> Result<Call, Error> {
        self.call(name, &arguments.iter().map(|text| Argument::written(text.as_ref())).collect::<Vec<_>>())
    }

    /// Any Tilt expression, such as `3d6 + 2` or `damage(Wizard, Warrior)`.
    pub fn expression(&self, text: &str) -> Result<Call, Error> {
        Ok(Call::new(self, None, self.program.expression(text)?.into()))
    }

    /// The warnings about the pack, if there are any, with or without a terminal's colours.
    pub fn warnings(&self, colour: bool) -> Option<String> {
        let warnings = self.program.warnings();
        (!warnings.diagnostics.is_empty()).then(|| warnings.render(colour))
    }

    /// Its battles, in order.
    pub fn battles(&self) -> Vec<BattleInfo> {
        self.program
            .battles()
            .into_iter()
            .map(|battle| BattleInfo { name: battle.name, arguments: battle.arguments, help: battle.help })
            .collect()
    }

    /// The text of each of its claims.
    pub fn claims(&self) -> Vec<&str> {
        self.program.claim_texts()
    }

    /// Each of its tables that has named rows, with their names.
    pub fn rows(&self) -> Vec<(String, Vec<String>)> {
        self.program
            .tables()
            .iter()
            .map(|table| &table.names)
            .map(|rows| (rows.table.clone(), rows.names.iter().map(|name| name.to_string()).collect()))
            .collect()
    }

    /// The name and the contents of each of its files.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }
}
