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
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Job {
    lines: UnboundedSender<String>,
    cancel: Arc<AtomicBool>,
    last_report: Arc<Mutex<Instant>>,
    players: Players,
}

impl Job {
    /// `drawn` is the version of the files for which the browser already has this very view's controls.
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
            last_report: Arc::new(Mutex::new(Instant::now())),
            players: Players::default(),
        };
        tokio::spawn(async move {
            let (own, shared) = (job.clone(), studio.clone());
            let _turn = tokio::select! {
                turn = shared.turns.acquire() => turn,
                () = job.lines.closed() => return,
            };
            let mut work = tokio::task::spawn_blocking(move || own.run(&Visit::new(studio, page, &query), drawn));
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
        let is_wanted = drawn.as_ref() != Some(&visit.files.version);
        let controls = (is_wanted || visit.page.is_lab()).then(|| (visit.page.draw)(visit));
        // A page of the lab that cannot be drawn has said why already, and a game's has no place to say it again.
        let has_said_why = visit.page.is_lab() && matches!(controls, Some(Err(_)));
        if let Some(controls) = controls.filter(|_| is_wanted) {
            let parts =
                layout::parts(visit, controls).into_iter().map(|(id, part)| (id.into(), part.into_string().into()));
            self.send(json!({"version": visit.files.version, "parts": serde_json::Map::from_iter(parts)}));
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
