//! The slow part of a page. It answers with a line of JSON for each thing that it has to show, and is cancelled as soon
//! as the browser stops listening, which is how a newer request takes an older one's place.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use maud::{Markup, Render, html};
use serde_json::json;
use tiltyard::{OddsOptions, Players};
use tiltyard_lab::Lab;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::page::{Page, Visit};
use crate::problem::{Problem, Result};
use crate::{Studio, lab, layout, locked};

const LONGEST: Duration = Duration::from_secs(5 * 60);
/// Work that can stop with the best that it has does so by now, which leaves it time to check that.
const LONGEST_SEARCH: Duration = Duration::from_secs(3 * 60);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
const BETWEEN_DRAFTS: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Job {
    lines: UnboundedSender<String>,
    cancel: Arc<AtomicBool>,
    began: Instant,
    last_report: Arc<Mutex<Instant>>,
    last_draft: Arc<Mutex<Instant>>,
    players: Players,
}

impl Job {
    /// `drawn` is the version for which the browser already has this very view's controls.
    pub fn start(
        studio: Arc<Studio>,
        page: &'static Page,
        query: String,
        drawn: Option<String>,
    ) -> UnboundedReceiver<String> {
        let (lines, receiver) = unbounded_channel();
        let job = Job {
            lines,
            cancel: Arc::default(),
            began: Instant::now(),
            last_report: Arc::new(Mutex::new(Instant::now())),
            last_draft: Arc::new(Mutex::new(Instant::now())),
            players: Players::default(),
        };
        tokio::spawn(async move {
            let (mut own, shared) = (job.clone(), studio.clone());
            let _turn = tokio::select! {
                turn = shared.turns.acquire() => turn,
                () = job.lines.closed() => return,
            };
            own.began = Instant::now();
            let mut work =
                tokio::task::spawn_blocking(move || own.run(&Visit::new(studio, page, &query).settled(), drawn));
            let problem = tokio::select! {
                done = &mut work => return if done.is_err() { job.fail(&crate::server::fault()) },
                () = job.lines.closed() => None,
                () = tokio::time::sleep(LONGEST) => Some(Problem::new(
                    "This has taken five minutes, which is the studio's limit",
                    "Ask for less, or use the command line, which has none.",
                )),
            };
            job.cancel.store(true, Relaxed);
            problem.inspect(|problem| job.fail(problem));
            _ = work.await;
        });
        receiver
    }

    fn run(&self, visit: &Visit, drawn: Option<String>) {
        let is_wanted = drawn.as_ref() != Some(&visit.version);
        let controls = (is_wanted || visit.page.is_lab()).then(|| (visit.page.draw)(visit));
        // A page of the lab that cannot be drawn has said why already, and a game's has no place to say it again.
        let has_said_why = visit.page.is_lab() && matches!(controls, Some(Err(_)));
        if let Some(controls) = controls.filter(|_| is_wanted) {
            // The last fault was about another view, or other files.
            let parts = layout::parts(visit, controls).into_iter().chain([("fault", html! {})]);
            let parts = serde_json::Map::from_iter(parts.map(|(id, part)| (id.into(), part.into_string().into())));
            self.send(json!({"version": visit.version, "view": visit.address.view(), "parts": parts}));
        }
        let Some(work) = visit.page.work.filter(|_| !has_said_why) else { return };
        let players = visit.players().map(Option::unwrap_or_default);
        match players.and_then(|players| work(visit, &Job { players, ..self.clone() })) {
            Err(problem) if !self.cancel.load(Relaxed) => self.fail(&lab::with_link(visit, problem)),
            _ => {}
        }
    }

    fn send(&self, message: serde_json::Value) {
        _ = self.lines.send(format!("{message}\n"));
    }

    fn fail(&self, problem: &Problem) {
        self.send(json!({"parts": {"fault": problem.render().into_string()}}));
    }

    pub fn show(&self, result: Markup) {
        self.send(json!({"parts": {"result": result.into_string(), "fault": ""}}));
    }

    /// A result so far. A quick job shows none, and a slow one only a few each second.
    pub fn show_draft(&self, draft: impl FnOnce() -> Option<Markup>) {
        let mut last = locked(&self.last_draft);
        if let Some(draft) = (last.elapsed() >= BETWEEN_DRAFTS).then(draft).flatten() {
            self.show(html! { .draft { (draft) } });
            *last = Instant::now();
        }
    }

    pub fn is_short_of_time(&self) -> bool {
        self.began.elapsed() >= LONGEST_SEARCH
    }

    /// What takes longer still, and stands below the result.
    pub fn show_more(&self, more: Option<Markup>) {
        self.send(json!({"parts": {"more": more.unwrap_or(html! {}).into_string()}}));
    }

    fn report(&self, task: &str, done: u64, total: u64) {
        let mut last = locked(&self.last_report);
        if last.elapsed() >= BETWEEN_REPORTS {
            *last = Instant::now();
            self.send(json!({"progress": {"task": task, "done": done, "total": total}}));
        }
    }

    pub fn options(&self) -> OddsOptions {
        let (mut options, job) = (OddsOptions::default(), self.clone());
        (options.cancel, options.players) = (Some(self.cancel.clone()), self.players.clone());
        options.progress = Some(Arc::new(move |done, total| job.report("Battles", done, total)));
        options
    }

    pub fn lab(&self) -> Result<Lab> {
        let job = self.clone();
        Ok(Lab::new(&self.options())?.watched_by(move |it| job.report(it.task, it.done as u64, it.total as u64)))
    }
}
