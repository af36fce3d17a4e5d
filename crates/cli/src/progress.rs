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

    pub fn show(&self, task: &str, done: u64, total: u64) {
        if self.started.elapsed() < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg} {bar:30} {human_pos} of {human_len}, {eta} left");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        if bar.length() != Some(total) || bar.message() != task {
            bar.set_length(total);
            bar.set_message(task.to_owned());
            bar.set_position(done);
            bar.reset_eta();
        }
        bar.set_position(done);
    }
}
