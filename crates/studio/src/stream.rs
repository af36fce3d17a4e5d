//! Streams a job as lines of JSON. It is cancelled as soon as the browser stops listening, which is how a newer request
//! takes an older one's place.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::Studio;
use crate::job::{Client, Job};
use crate::page::{Page, Visit};
use crate::problem::Problem;

/// A search stops well before this, which leaves it time to check what it has found.
const LONGEST: Duration = Duration::from_secs(5 * 60);

struct Browser(UnboundedSender<String>, Instant);

impl Client for Browser {
    fn send(&self, message: serde_json::Value) {
        _ = self.0.send(format!("{message}\n"));
    }

    fn elapsed(&self) -> Duration {
        self.1.elapsed()
    }
}

/// `drawn` is as for [`Job::run`].
pub fn start(
    studio: Arc<Studio>,
    page: &'static Page,
    query: String,
    drawn: Option<String>,
) -> UnboundedReceiver<String> {
    let (lines, receiver) = unbounded_channel();
    tokio::spawn(async move {
        let shared = studio.clone();
        let _turn = tokio::select! {
            turn = shared.turns.acquire() => turn,
            () = lines.closed() => return,
        };
        let job = Job::new(Browser(lines.clone(), Instant::now()));
        let own = job.clone();
        let mut work =
            tokio::task::spawn_blocking(move || own.run(&Visit::new(studio, page, &query).settled(), drawn.as_deref()));
        let problem = tokio::select! {
            done = &mut work => return if done.is_err() { job.fail(&crate::server::fault()) },
            () = lines.closed() => None,
            () = tokio::time::sleep(LONGEST) => Some(Problem::new(
                "This has taken five minutes, which is the studio's limit",
                "Ask for less, or use the command line, which has none.",
            )),
        };
        job.cancel();
        problem.inspect(|problem| job.fail(problem));
        _ = work.await;
    });
    receiver
}
