//! One module for each command, and what they share.

pub mod best;
pub mod check;
pub mod choices;
pub mod diff;
pub mod eval;
pub mod format;
pub mod matrix;
pub mod new;
pub mod odds;
pub mod play;
pub mod replay;
pub mod report;
pub mod routine;
pub mod serve;
pub mod sweep;
pub mod tune;
pub mod weights;
pub mod welcome;
mod worths;

use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use tempfile::SpooledTempFile;
pub use tiltyard::tools::new_seed;
use tiltyard::{Call, Effort, OddsOptions, Pack, Players, Value};
use tiltyard_lab::export::Csv;
use tiltyard_lab::{Lab, Lineup};

use crate::arguments::{Analysis, Battle, Common, How, Seats, Who};
use crate::failure::Failure;
use crate::progress::Bar;
use crate::show;

/// What a command prints, and whether what it checked held.
pub struct Done {
    /// What goes before the data.
    pub mark: &'static str,
    /// Printed first, as it is. It waits on the disk if it is large, so that an error leaves no half result.
    pub data: Option<SpooledTempFile>,
    pub text: String,
    pub passed: bool,
}

type Sheet = Csv<SpooledTempFile>;

fn spool() -> SpooledTempFile {
    SpooledTempFile::new(1 << 20)
}

/// Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark. Plain ASCII is the same either way.
fn mark(is_ascii: bool) -> &'static str {
    if is_ascii { "" } else { "\u{feff}" }
}

fn unwritten(error: io::Error) -> Failure {
    Failure::new("cannot write the result", error)
}

impl Done {
    pub fn text(text: String) -> Done {
        Done { mark: "", data: None, text, passed: true }
    }

    fn data(data: SpooledTempFile) -> Done {
        Done { data: Some(data), ..Done::text(String::new()) }
    }

    fn sheet(csv: Sheet) -> io::Result<Done> {
        let mut data = csv.finish()?;
        data.rewind()?;
        let is_ascii = BufReader::new(&mut data).bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii()));
        Ok(Done { mark: mark(is_ascii), ..Done::data(data) })
    }

    pub fn csv(write: impl FnOnce(&mut Sheet) -> io::Result<()>) -> Result<Done, Failure> {
        let mut csv = Csv::new(spool());
        write(&mut csv).and_then(|()| Done::sheet(csv)).map_err(unwritten)
    }

    pub fn json(result: &impl serde::Serialize) -> Done {
        Done::text(serde_json::to_string_pretty(result).expect("results have only text for keys") + "\n")
    }
}

impl Common {
    /// Loads a pack with these settings, and shows its warnings.
    fn load(&self, path: &Path) -> Result<Pack, Failure> {
        let pack = crate::vocabulary::load(path)?.with_settings(&self.set)?;
        show::warnings(&pack);
        Ok(pack)
    }

    fn words(&self) -> impl Iterator<Item = String> {
        self.set.iter().flat_map(|setting| ["--set".into(), setting.clone()])
    }
}

impl Battle {
    fn call(&self, common: &Common) -> Result<Call, Failure> {
        Ok(common.load(&self.pack)?.battle(self.name.as_deref(), &self.arguments)?)
    }

    /// The words of the `play` command for this battle.
    fn play_words(&self, common: &Common) -> Vec<String> {
        let named = self.name.iter().flat_map(|name| ["--battle".into(), name.clone()]);
        let arguments = self.arguments.iter().cloned();
        ["play".into(), self.pack.display().to_string()]
            .into_iter()
            .chain(arguments)
            .chain(named)
            .chain(common.words())
            .collect()
    }
}

impl Who {
    /// `None` if neither flag is given.
    fn players(&self) -> Result<Option<Players>, Failure> {
        Ok(tiltyard::tools::live::players(self.players.as_deref(), self.goal.as_deref())?)
    }
}

/// The options in a `--choices`.
fn scripted(choices: Option<&str>) -> Vec<Value> {
    tiltyard::tools::live::split_options(choices.unwrap_or_default()).into_iter().map(Value::Text).collect()
}

impl Analysis {
    /// The progress bar is cleared when these are dropped.
    fn options(&self) -> Result<OddsOptions, Failure> {
        let mut options = OddsOptions::default();
        options.players = self.who.players()?.unwrap_or_default();
        options.effort = self.simulate.map_or(if self.exact { Effort::Exact } else { Effort::Usual }, Effort::Simulate);
        (options.seed, options.max_steps, options.threads) =
            (self.seed, self.limit.max_steps, self.threads.unwrap_or(0).into());
        if let Some(bar) = Bar::on_terminal() {
            options.progress = Some(Arc::new(move |done, total| bar.show("Simulating", done, total)));
        }
        Ok(options)
    }

    /// The progress bar is cleared when it is dropped.
    fn lab(&self) -> Result<Remarking, Failure> {
        Ok(watched(Lab::new(&self.options()?).map_err(|error| Failure::from(*error.cause))?))
    }

    /// These two give what is known at Ctrl-C.
    fn stoppable_options(&self) -> Result<OddsOptions, Failure> {
        let mut options = self.options()?;
        options.cancel = Some(crate::interrupt::cancelling());
        tiltyard::tools::measure::keep_what_is_known(&mut options);
        Ok(options)
    }

    fn stoppable_lab(&self) -> Result<Remarking, Failure> {
        let lab = Lab::new(&self.stoppable_options()?).map_err(|error| Failure::from(*error.cause))?;
        Ok(watched(lab.keeping_what_is_known()))
    }
}

fn watched(lab: Lab) -> Remarking {
    Remarking(Some(match Bar::on_terminal() {
        Some(bar) => lab.watched_by(move |it| {
            bar.show(it.task, it.done as u64, it.total as u64);
            bar.show_best(it.so_far);
        }),
        None => lab,
    }))
}

/// A lab that shows its remarks as warnings when it is dropped, after its progress bar has gone.
struct Remarking(Option<Lab>);

impl std::ops::Deref for Remarking {
    type Target = Lab;

    fn deref(&self) -> &Lab {
        self.0.as_ref().expect("it is taken only when this is dropped")
    }
}

impl Drop for Remarking {
    fn drop(&mut self) {
        let remarks = self.0.take().map(|lab| lab.remarks()).unwrap_or_default();
        remarks
            .iter()
            .for_each(|remark| show::message(&format!("{}: {}\n", show::bold("warning"), show::printable(remark))));
    }
}

impl Seats {
    fn lineup(&self) -> Lineup {
        let written = |texts: &Vec<String>| texts.iter().map(|text| text.as_str().into()).collect();
        let [arguments, rows, columns] = [&self.arguments, &self.rows, &self.columns].map(written);
        Lineup { battle: self.battle.clone(), arguments, rows, columns, metric: self.metric.clone() }
    }
}

impl How {
    /// The result as JSON or CSV if one of them was asked for, and otherwise for people.
    fn done(
        &self,
        lab: &Lab,
        result: &impl serde::Serialize,
        csv: impl FnOnce(&mut Sheet) -> io::Result<()>,
        text: impl FnOnce() -> String,
    ) -> Result<Done, Failure> {
        match (self.common.json, self.csv) {
            (true, _) => Ok(Done::json(&lab.naming_players(result))),
            (_, true) => Done::csv(csv).inspect(|_| show::note_players(&lab.players().lines())),
            _ => Ok(Done::text(show::paragraphs([show::players(&lab.players().lines()), text()]))),
        }
    }
}
