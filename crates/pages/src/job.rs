//! The slow part of a page. It sends a piece of JSON for each thing that it has to show.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use maud::{Markup, Render, html};
use serde_json::json;
use tiltyard::{OddsOptions, Players};
use tiltyard_lab::Lab;

use crate::parts::{Sight, parts};
use crate::problem::{Problem, Result};
use crate::{lab, locked};

/// Work that can stop with the best that it has does so by now.
const LONGEST_SEARCH: Duration = Duration::from_secs(3 * 60);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
const BETWEEN_DRAFTS: Duration = Duration::from_millis(500);

/// Whoever has asked for a job.
pub trait Client: Send + Sync {
    fn send(&self, message: serde_json::Value);
    /// Since the job began.
    fn elapsed(&self) -> Duration;
}

#[derive(Clone)]
pub struct Job {
    client: Arc<dyn Client>,
    cancel: Arc<AtomicBool>,
    last_report: Arc<Mutex<Duration>>,
    last_draft: Arc<Mutex<Duration>>,
    players: Players,
}

impl Job {
    pub fn new(client: impl Client + 'static) -> Job {
        let (cancel, last_report, last_draft, players) = Default::default();
        Job { client: Arc::new(client), cancel, last_report, last_draft, players }
    }

    /// `drawn` is the version for which the browser already has this very view's controls.
    pub fn run(&self, sight: &dyn Sight, drawn: Option<&str>) {
        let (visit, is_wanted) = (sight.visit(), drawn != Some(sight.version()));
        let controls = (is_wanted || sight.is_lab()).then(|| sight.controls());
        // A page of the lab that cannot be drawn has said why already, and a game's has no place to say it again.
        let has_said_why = sight.is_lab() && matches!(controls, Some(Err(_)));
        if let Some(controls) = controls.filter(|_| is_wanted) {
            // The last fault was about another view, or other files.
            let parts = parts(sight, controls).into_iter().chain([("fault", html! {})]);
            let parts = serde_json::Map::from_iter(parts.map(|(id, part)| (id.into(), part.into_string().into())));
            self.send(json!({"version": sight.version(), "view": visit.address.view(), "parts": parts}));
        }
        if has_said_why {
            return;
        }
        let players = visit.players().map(Option::unwrap_or_default);
        match players.and_then(|players| sight.work(&Job { players, ..self.clone() })) {
            Err(problem) if !self.cancel.load(Relaxed) => self.fail(&lab::with_link(visit, problem)),
            _ => {}
        }
    }

    pub fn cancel(&self) {
        self.cancel.store(true, Relaxed);
    }

    fn send(&self, message: serde_json::Value) {
        self.client.send(message);
    }

    pub fn fail(&self, problem: &Problem) {
        self.send(json!({"parts": {"fault": problem.render().into_string()}}));
    }

    pub fn show(&self, result: Markup) {
        self.send(json!({"parts": {"result": result.into_string(), "fault": ""}}));
    }

    /// A result so far. A quick job shows none, and a slow one only a few each second.
    pub fn show_draft(&self, draft: impl FnOnce() -> Option<Markup>) {
        let mut last = locked(&self.last_draft);
        if let Some(draft) = (self.client.elapsed() >= *last + BETWEEN_DRAFTS).then(draft).flatten() {
            self.show(html! { .draft { (draft) } });
            *last = self.client.elapsed();
        }
    }

    pub fn is_short_of_time(&self) -> bool {
        self.client.elapsed() >= LONGEST_SEARCH
    }

    /// What takes longer still, and stands below the result.
    pub fn show_more(&self, more: Option<Markup>) {
        self.send(json!({"parts": {"more": more.unwrap_or(html! {}).into_string()}}));
    }

    fn report(&self, task: &str, done: u64, total: u64) {
        let mut last = locked(&self.last_report);
        if self.client.elapsed() >= *last + BETWEEN_REPORTS {
            *last = self.client.elapsed();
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
