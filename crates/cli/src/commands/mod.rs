//! One module for each command, and what they share.

pub mod check;
pub mod diff;
pub mod eval;
pub mod matrix;
pub mod new;
pub mod odds;
pub mod play;
pub mod replay;
pub mod report;
pub mod serve;
pub mod sweep;
pub mod tune;
pub mod weights;
pub mod welcome;

use std::io;
use std::path::Path;
use std::sync::Arc;

use tempfile::SpooledTempFile;
pub use tiltyard::internal::new_seed;
use tiltyard::{Call, Effort, OddsOptions, Pack};
use tiltyard_lab::export::Csv;
use tiltyard_lab::{Lab, Lineup};

use crate::arguments::{Analysis, Battle, Common, How, Seats};
use crate::failure::Failure;
use crate::progress::Bar;
use crate::show;

/// What a command prints, and whether what it checked held.
pub struct Done {
    /// Printed first, as it is. It waits on the disk if it is large, so that an error leaves no half result.
    pub data: Option<SpooledTempFile>,
    pub text: String,
    pub passed: bool,
}

type Sheet = Csv<SpooledTempFile>;

fn spool() -> SpooledTempFile {
    SpooledTempFile::new(1 << 20)
}

fn unwritten(error: io::Error) -> Failure {
    Failure::new("cannot write the result", error)
}

impl Done {
    pub fn text(text: String) -> Done {
        Done { data: None, text, passed: true }
    }

    fn data(data: SpooledTempFile) -> Done {
        Done { data: Some(data), ..Done::text(String::new()) }
    }

    pub fn csv(write: impl FnOnce(&mut Sheet) -> io::Result<()>) -> Result<Done, Failure> {
        let mut csv = Csv::new(spool());
        write(&mut csv).and_then(|()| csv.finish()).map(Done::data).map_err(unwritten)
    }

    pub fn json(result: &impl serde::Serialize) -> Done {
        Done::text(serde_json::to_string_pretty(result).expect("results have only text for keys") + "\n")
    }
}

impl Common {
    /// Loads a pack with these settings, and shows its warnings.
    fn load(&self, path: &Path) -> Result<Pack, Failure> {
        let pack = Pack::load(path)?.with_settings(&self.set)?;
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

impl Analysis {
    /// The progress bar is cleared when these are dropped.
    fn options(&self) -> OddsOptions {
        let mut options = OddsOptions::default();
        options.effort = self.simulate.map_or(if self.exact { Effort::Exact } else { Effort::Usual }, Effort::Simulate);
        (options.seed, options.max_steps, options.threads) =
            (self.seed, self.limit.max_steps, self.threads.unwrap_or(0).into());
        if let Some(bar) = Bar::on_terminal() {
            options.progress = Some(Arc::new(move |done, total| bar.show("Simulating", done, total)));
        }
        options
    }

    /// The progress bar is cleared when it is dropped.
    fn lab(&self) -> Result<Remarking, Failure> {
        let lab = Lab::new(&self.options()).map_err(|error| Failure::from(*error.cause))?;
        Ok(Remarking(Some(match Bar::on_terminal() {
            Some(bar) => lab.watched_by(move |it| bar.show(it.task, it.done as u64, it.total as u64)),
            None => lab,
        })))
    }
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
        let Seats { arguments, battle, rows, columns, metric } = self.clone();
        Lineup { battle, arguments, rows, columns, metric }
    }
}

impl How {
    /// The result as JSON or CSV if one of them was asked for, and otherwise for people.
    fn done(
        &self,
        result: &impl serde::Serialize,
        csv: impl FnOnce(&mut Sheet) -> io::Result<()>,
        text: impl FnOnce() -> String,
    ) -> Result<Done, Failure> {
        match (self.common.json, self.csv) {
            (true, _) => Ok(Done::json(result)),
            (_, true) => Done::csv(csv),
            _ => Ok(Done::text(text())),
        }
    }
}
