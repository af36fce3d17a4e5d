//! A save: one SQLite file that holds a world and the rules that it was started with.
//!
//! Each action is one transaction, which takes the write lock before it reads. So any number of programs can play one
//! save at once, and one that is killed leaves the world as it was before its action or after it.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::RwLock;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row, TransactionBehavior};
use tiltyard::tools;
use tiltyard::tools::stored::StoredPack;
use tiltyard::tools::words::folded;
use tiltyard::{Dice, Pack};

use crate::rules::Rules;
use crate::{Error, Result, migration};

/// SQLite keeps these two numbers in its header, at bytes 68 and 60.
const APPLICATION: [u8; 4] = *b"Tilt";
const VERSION: u32 = 2;

/// Closing any handle on a file drops all of a process's locks on it, SQLite's among them. So no thread reads a header
/// for itself while another is in a transaction.
static HEADERS: RwLock<()> = RwLock::new(());

const TABLES: &str = "
    CREATE TABLE world (game TEXT NOT NULL, seed TEXT NOT NULL, settings TEXT NOT NULL, rolls INTEGER NOT NULL, time INTEGER NOT NULL) STRICT;
    CREATE TABLE pack (contents TEXT NOT NULL) STRICT;
    CREATE TABLE trainers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, is_computer INTEGER NOT NULL) STRICT;
    CREATE TABLE battles (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, name TEXT NOT NULL, arguments TEXT NOT NULL, roll INTEGER NOT NULL,
        outcome TEXT NOT NULL, tracks TEXT NOT NULL, choices TEXT NOT NULL DEFAULT '[]'
    ) STRICT;
    CREATE TABLE ledger (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, payer INTEGER NOT NULL, payee INTEGER NOT NULL, currency TEXT NOT NULL,
        units INTEGER NOT NULL CHECK (units > 0), reason TEXT NOT NULL, battle INTEGER REFERENCES battles, UNIQUE (battle, payee)
    ) STRICT;
    CREATE TABLE balances (
        account INTEGER, currency TEXT, units INTEGER NOT NULL CHECK (units >= 0 OR account = 0), PRIMARY KEY (account, currency)
    ) STRICT, WITHOUT ROWID;
";

/// What a save needs to know of its game.
pub struct Game {
    /// Its command.
    pub name: &'static str,
    /// The words after its command that make a save.
    pub start: &'static str,
    pub tables: &'static str,
    /// Those that a save of version 1 lacks.
    pub later_tables: &'static str,
    /// All those of its pack that it calls.
    pub functions: &'static [&'static str],
}

impl Game {
    pub fn fits(&self, pack: &Pack) -> bool {
        self.functions.iter().all(|name| pack.function(name).is_ok())
    }
}

pub struct Save {
    connection: Connection,
    rules: Rules,
    seed: u64,
    /// If the file is still of version 1: its pack as version 2 holds it, and the tables that it lacks.
    unmigrated: Option<(StoredPack, &'static str)>,
}

/// A save during one transaction.
#[derive(Clone, Copy)]
pub struct Turn<'t> {
    connection: &'t Connection,
    pub rules: &'t Rules,
    pub seed: u64,
}

fn unusable<T>(title: String, advice: impl Into<String>) -> Result<T> {
    Err(Error::Save { title, advice: advice.into() })
}

fn not_started(path: &Path, error: std::io::Error) -> Error {
    let advice = match error.kind() {
        ErrorKind::AlreadyExists => "something is there already; name another file, or delete that one".into(),
        _ => error.to_string(),
    };
    Error::Save { title: format!("cannot start a game in `{}`", path.display()), advice }
}

impl Save {
    /// A world that lives in memory, as a simulated season does.
    pub fn in_memory(game: &Game, pack: &Pack, seed: u64) -> Result<Save> {
        Save::filled(Connection::open_in_memory()?, game, pack, seed)
    }

    /// Makes the world beside `path` and then moves it there, so that there is never half a save, and none is replaced.
    pub fn create(
        path: &Path,
        game: &Game,
        pack: &Pack,
        seed: u64,
        begin: impl FnOnce(Turn) -> Result<()>,
    ) -> Result<Save> {
        Save::admit_new(path)?;
        let failed = |error| not_started(path, error);
        let draft = tools::files::Draft::of(path).map_err(failed)?;
        Save::filled(connect(draft.fill(&[]).map_err(failed)?)?, game, pack, seed)?.act(begin)?;
        // Another `start` may have got there first, and then the journal is that of a world in play.
        if path.symlink_metadata().is_err() {
            remove_old_journals(path).map_err(failed)?;
        }
        draft.create().map_err(failed)?;
        drop(draft);
        Save::open(path, game)
    }

    /// Refuses now a place in which no save can be made.
    pub fn admit_new(path: &Path) -> Result<()> {
        let is_free = path.symlink_metadata().is_err();
        let tried =
            if is_free { tools::files::Draft::of(path).map(drop) } else { Err(ErrorKind::AlreadyExists.into()) };
        tried.map_err(|error| not_started(path, error))
    }

    fn filled(connection: Connection, game: &Game, pack: &Pack, seed: u64) -> Result<Save> {
        connection.set_prepared_statement_cache_capacity(100);
        let mut save = Save { connection, rules: Rules::new(pack.clone(), game.functions)?, seed, unmigrated: None };
        save.act(|turn| {
            let label = format!(
                "PRAGMA application_id = {}; PRAGMA user_version = {VERSION};",
                u32::from_be_bytes(APPLICATION)
            );
            [&label, TABLES, game.tables, game.later_tables]
                .iter()
                .try_for_each(|sql| turn.connection.execute_batch(sql))?;
            let settings = serde_json::json!(pack.settings()).to_string();
            turn.run("INSERT INTO world VALUES (?, ?, ?, 0, 0)", (game.name, seed.to_string(), settings))?;
            turn.run("INSERT INTO pack VALUES (?)", [to_json(&StoredPack::of(pack)?)])
        })?;
        Ok(save)
    }

    pub fn open(path: &Path, game: &Game) -> Result<Save> {
        // SQLite may write to any database that it opens, so a stranger's file is told apart without it.
        let alone = HEADERS.write();
        admit(path, game)?;
        drop(alone);
        let _shared = HEADERS.read();
        let mut connection = connect(path)?;
        // Another program may migrate it at any moment.
        let moment = connection.transaction()?;
        let (own, seed, settings): (String, String, String) =
            moment.query_row("SELECT game, seed, settings FROM world", (), |row| row.try_into())?;
        if own != game.name {
            let title = format!("`{}` is a save of another game", path.display());
            return unusable(title, format!("play it with `tiltyard {}`", own.escape_debug()));
        }
        let unmigrated = migration::pack_of_version_1(&moment)?;
        let stored = match &unmigrated {
            Some(pack) => pack.clone(),
            None => from_json(&moment.query_row("SELECT contents FROM pack", (), |row| row.get::<_, String>(0))?)?,
        };
        drop(moment);
        let pack = stored.open(&from_json::<Vec<String>>(&settings)?);
        let rules = Rules::new(pack.map_err(|_| Error::damaged("its rules cannot be read"))?, game.functions)?;
        let unmigrated = unmigrated.map(|pack| (pack, game.later_tables));
        Ok(Save { connection, rules, seed: seed.parse().map_err(Error::damaged)?, unmigrated })
    }

    fn is_on_disk(&self) -> bool {
        self.connection.path() != Some("")
    }

    /// Does all of an action or none of it.
    pub fn act<T>(&mut self, action: impl FnOnce(Turn) -> Result<T>) -> Result<T> {
        let _shared = self.is_on_disk().then(|| HEADERS.read());
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.unmigrated.iter().try_for_each(|(pack, tables)| migration::migrate(&transaction, pack, tables))?;
        let result = action(Turn { connection: &transaction, rules: &self.rules, seed: self.seed })?;
        transaction.commit()?;
        self.unmigrated = None;
        Ok(result)
    }

    /// Sees the world at one moment. Nothing that it does is kept.
    pub fn look<T>(&mut self, look: impl FnOnce(Turn) -> Result<T>) -> Result<T> {
        let _shared = self.is_on_disk().then(|| HEADERS.read());
        let transaction = self.connection.transaction()?;
        look(Turn { connection: &transaction, rules: &self.rules, seed: self.seed })
    }
}

/// SQLite would take what a deleted save left beside it for the new one's, and write the old world's pages into that.
fn remove_old_journals(path: &Path) -> std::io::Result<()> {
    for (ending, mark) in [("-journal", &b"\xd9\xd5\x05\xf9"[..]), ("-wal", b"\x37\x7f\x06")] {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        let (beside, mut head) = (Path::new(&name), Vec::new());
        let Ok(found) = beside.symlink_metadata() else { continue };
        let is_read = found.is_file() && std::fs::File::open(beside)?.take(8).read_to_end(&mut head).is_ok();
        // SQLite writes the mark last. It would delete a file of anybody's that has this name.
        if !is_read || !(head.starts_with(mark) || head.iter().all(|byte| *byte == 0)) {
            let advice = format!("a save needs the name `{}` too; name another file", beside.display());
            return Err(std::io::Error::other(advice));
        }
        std::fs::remove_file(beside)?;
    }
    Ok(())
}

fn admit(path: &Path, game: &Game) -> Result<()> {
    let (shown, start) = (path.display(), format!("make one with `tiltyard {} {}`", game.name, game.start));
    let mut header = [0; 72];
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return unusable(format!("there is no save `{shown}`"), format!("{start}, or name another file"));
        }
        // Opening a pipe or a device could wait for ever.
        Ok(file) if !file.is_file() || file.len() < header.len() as u64 => {}
        _ => {
            let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut header));
            read.or_else(|error| unusable(format!("cannot read `{shown}`"), error.to_string()))?;
        }
    }
    if !header.starts_with(b"SQLite format 3\0") || header[68..] != APPLICATION {
        return unusable(
            format!("`{shown}` is not a Tiltyard save"),
            format!("it was left as it is; move it away, or {start} under another name"),
        );
    }
    match u32::from_be_bytes([header[60], header[61], header[62], header[63]]) {
        1..=VERSION => Ok(()),
        other => unusable(
            format!("`{shown}` is a save of version {other}"),
            format!("this Tiltyard reads up to version {VERSION}; a newer save needs a newer Tiltyard"),
        ),
    }
}

fn connect(path: &Path) -> Result<Connection> {
    // SQLite gives names such as `:memory:` and `file:x` a meaning of their own, unless they are whole paths.
    let path = std::path::absolute(path).unwrap_or(path.into());
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::from_secs(60))?;
    connection.set_prepared_statement_cache_capacity(100);
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF;")?;
    Ok(connection)
}

impl Turn<'_> {
    pub fn run(&self, sql: &str, values: impl Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    /// Gives the new row's id.
    pub fn insert(&self, sql: &str, values: impl Params) -> Result<i64> {
        Ok(self.connection.prepare_cached(sql)?.insert(values)?)
    }

    /// Each row as a tuple.
    pub fn all<T>(&self, sql: &str, values: impl Params) -> Result<Vec<T>>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_map(values, |row| row.try_into())?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn first<T>(&self, sql: &str, values: impl Params) -> Result<Option<T>>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        Ok(self.connection.prepare_cached(sql)?.query_row(values, |row| row.try_into()).optional()?)
    }

    /// A query's one number, or 0 if it has none.
    pub fn number(&self, sql: &str, values: impl Params) -> Result<i64> {
        Ok(self.first::<(Option<i64>,)>(sql, values)?.and_then(|(number,)| number).unwrap_or(0))
    }

    /// Only a look can find it so, since an action migrates it first.
    pub fn is_of_version_1(&self) -> Result<bool> {
        migration::is_of_version_1(self.connection)
    }

    /// The day or the second, as the game counts.
    pub fn time(&self) -> Result<i64> {
        self.number("SELECT time FROM world", ())
    }

    pub fn set_time(&self, time: i64) -> Result<()> {
        self.run("UPDATE world SET time = ?", [time])
    }

    /// The number of dice that nothing in this world has used.
    pub fn fresh_roll(&self) -> Result<i64> {
        self.number("UPDATE world SET rolls = rolls + 1 RETURNING rolls", ())
    }

    pub fn dice(&self, roll: i64) -> Dice {
        Dice::Seeded { seed: self.seed, number: roll as u64 }
    }

    /// The trainer of this name, or else the first who has it in another case or spacing, and whether it is a computer.
    pub fn trainer_like(&self, name: &str) -> Result<Option<(i64, String, bool)>> {
        if let Some(found) = self.first("SELECT id, name, is_computer FROM trainers WHERE name = ?", [name])? {
            return Ok(Some(found));
        }
        let all: Vec<(i64, String, bool)> = self.all("SELECT id, name, is_computer FROM trainers ORDER BY id", ())?;
        let wanted = folded(name);
        Ok(all.into_iter().find(|(_, own, _)| folded(own) == wanted))
    }

    /// Adds a trainer, and gives the id of their account.
    pub fn enrol(&self, name: &str, is_computer: bool) -> Result<i64> {
        if name.trim() != name
            || name.chars().count() > 40
            || folded(name).is_empty()
            || name.contains(char::is_control)
        {
            return crate::error::refuse(
                "that cannot be a trainer's name",
                "a name has 1 to 40 letters, and no blank at either end",
            );
        }
        let namesake = self.trainer_like(name)?.map(|(_, name, _)| name);
        if let Some(taken) = namesake.or((folded(name) == folded("the game")).then(|| name.into())) {
            return crate::error::refuse(format!("there is a trainer named {taken} already"), "choose another name");
        }
        self.insert("INSERT INTO trainers (name, is_computer) VALUES (?, ?)", (name, is_computer))
    }
}

/// Reads a column that holds JSON.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(Error::damaged)
}

pub fn to_json(thing: &impl serde::Serialize) -> String {
    serde_json::json!(thing).to_string()
}
