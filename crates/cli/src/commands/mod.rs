//! One module for each command, and what they share.

pub mod check;
pub mod eval;
pub mod new;
pub mod odds;
pub mod play;
pub mod replay;
pub mod welcome;

use std::io::IsTerminal;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tiltyard::{Call, Effort, OddsOptions, Pack};

use crate::arguments::{Analysis, Battle, Common};
use crate::failure::Failure;
use crate::show;

/// What a command prints, and whether what it checked held.
pub struct Done {
    pub text: String,
    pub passed: bool,
}

impl Done {
    fn text(text: String) -> Done {
        Done { text, passed: true }
    }

    fn json(result: &impl serde::Serialize) -> Done {
        Done::text(serde_json::to_string_pretty(result).expect("results have only text for keys") + "\n")
    }
}

impl Common {
    /// Loads a pack with these settings, and shows its warnings.
    fn load(&self, path: &Path) -> Result<Pack, Failure> {
        let pack = Pack::load(path)?.with_settings(&self.set)?;
        pack.warnings(true).iter().for_each(|warnings| show::message(&format!("{warnings}\n")));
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

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

impl Analysis {
    /// The progress bar is cleared when these are dropped.
    fn options(&self) -> OddsOptions {
        let mut options = OddsOptions::default();
        options.effort = self.simulate.map_or(if self.exact { Effort::Exact } else { Effort::Usual }, Effort::Simulate);
        (options.seed, options.max_steps, options.threads) =
            (self.seed, self.limit.max_steps, self.threads.unwrap_or(0).into());
        if std::io::stderr().is_terminal() {
            let (started, bar) = (Instant::now(), OnceLock::new());
            options.progress = Some(Arc::new(move |done, total| {
                if started.elapsed() > PATIENCE {
                    bar.get_or_init(|| progress_bar(total)).set_position(done);
                }
            }));
        }
        options
    }
}

fn progress_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("Simulating {bar:30} {human_pos} of {human_len}, {eta} left");
    ProgressBar::new(total)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
