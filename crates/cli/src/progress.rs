//! The progress bar, which shows only on a terminal, and only once a run has taken a while.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// It is cleared when it is dropped.
pub struct Bar {
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Bar {
    pub fn on_terminal() -> Option<Bar> {
        std::io::stderr().is_terminal().then(|| Bar { started: Instant::now(), bar: OnceLock::new() })
    }

    /// Puts the best answer so far under it.
    pub fn show_best(&self, so_far: &str) {
        let bar = self.bar.get().filter(|_| !so_far.is_empty());
        bar.iter().for_each(|bar| bar.set_message(format!("\nBest so far: {}", crate::show::printable(so_far))));
    }

    pub fn show(&self, task: &str, done: u64, total: u64) {
        if self.started.elapsed() < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{prefix} {bar:30} {human_pos} of {human_len}, {eta} left{msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        if bar.length() != Some(total) || bar.prefix() != task {
            bar.set_length(total);
            bar.set_prefix(task.to_owned());
            bar.set_position(done);
            bar.reset_eta();
        }
        bar.set_position(done);
    }
}
