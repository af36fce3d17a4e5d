//! A battle's log with its HP bars, for `viewer.js` to step through.

mod health;
mod namesakes;

use std::hash::BuildHasher;

use health::Gauge;
pub use health::{Health, is_health};
use maud::{Markup, Render, html};
pub use namesakes::told_apart;
use rustc_hash::FxBuildHasher;
use serde_json::json;
use tiltyard::Event;

use crate::widgets::meter;

const MOST_EVENTS: usize = 3000;

#[derive(Default)]
pub struct Viewer<'v> {
    pub events: &'v [Event],
    pub health: Health,
    pub ending: Markup,
    /// How many events have been shown. With none, all have, or none if it is a show.
    pub step: Option<usize>,
    /// A show plays by itself, and hides what is still to come. This draws each unit, by its name.
    pub show: Option<&'v dyn Fn(&str) -> Markup>,
    /// The kind of event that starts a new scene, whose units the log shows first at full HP.
    pub scene: Option<&'v str>,
}

impl Viewer<'_> {
    fn scene_at(&self, at: usize) -> usize {
        self.events.iter().take(at + 1).filter(|it| Some(&it.kind[..]) == self.scene).count()
    }

    fn gauge(&self, gauge: &Gauge) -> Markup {
        let is_known = gauge.enters.is_none() || self.scene.is_some();
        html! {
            .gauge data-start=[is_known.then_some(gauge.start)] data-full=(gauge.full) data-scene=[self.scene.and(gauge.enters).map(|at| self.scene_at(at))] {
                @if let Some(draw) = self.show { (draw(&gauge.name)) }
                div { strong { (gauge.name) } span { output {} @if is_known { " / " (gauge.full) } } }
                (meter("health", gauge.start / gauge.full))
            }
        }
    }

    fn stage(&self) -> Markup {
        let gauges = |team: Option<usize>| html! { @for it in self.health.gauges.iter().filter(|it| it.team == team) { (self.gauge(it)) } };
        html! {
            .stage {
                @for (team, name) in self.health.teams.iter().enumerate().filter(|_| !self.health.gauges.is_empty()) {
                    .team role="group" aria-label=(name) { h3 { (name) } (gauges(Some(team))) }
                }
                (gauges(None))
            }
        }
    }

    fn log(&self, events: &[Event], untold: &[(usize, f64)]) -> Markup {
        let round = |at: usize| events.get(at).and_then(|event| event.round);
        html! {
            ol.log tabindex="0" aria-label="The log" hidden[events.is_empty()] {
                @for (at, event) in events.iter().enumerate() {
                    // A show goes a round at a time, since the blows of a round may land at once.
                    @let is_stop = self.show.is_none() || event.round.is_none() || round(at + 1) != event.round;
                    @let new_round = event.round.filter(|_| at == 0 || round(at - 1) != event.round);
                    li data-kind=(event.kind) data-stop[is_stop] data-scene=[self.scene.map(|_| self.scene_at(at))]
                        data-round=[new_round] data-hp=(json!(self.health.readings.get(at).unwrap_or(&Vec::new()))) { (event.text) }
                }
                @for (gauge, hp) in untold {
                    li data-kind="untold" data-hp=(json!([(gauge, hp)])) {
                        (self.health.gauges[*gauge].name) " ends with " (hp) " HP, by a change that the rules do not log."
                    }
                }
            }
        }
    }
}

impl Render for Viewer<'_> {
    fn render(&self) -> Markup {
        let events = &self.events[..self.events.len().min(MOST_EVENTS)];
        let untold = if events.len() == self.events.len() { &self.health.untold[..] } else { &[] };
        let (stage, log, end) = (self.stage(), self.log(events, untold), events.len() + untold.len());
        let step = self.step.unwrap_or(if self.show.is_some() { 0 } else { end }).min(end);
        let ending = html! {
            .ending role="status" {
                @if self.events.len() > events.len() { p.quiet { "The log goes on past these " (MOST_EVENTS) " lines." } }
                (self.ending)
            }
        };
        // It plays on undisturbed while the page around it is drawn again.
        let whole = FxBuildHasher.hash_one([&stage.0, &log.0, &ending.0]);
        html! {
            battle-viewer.show[self.show.is_some()] data-whole=(whole) data-plays[self.show.is_some() && self.step.is_none()] {
                (stage)
                @if events.is_empty() {
                    p.quiet { "This battle logs nothing. Add a line such as " code { "log hit \"{a.name} has {a.hp} HP\"" } " to its rules." }
                } @else if self.health.gauges.is_empty() {
                    p.quiet { "A unit gets an HP bar once a log line shows both its " code { "name" } " and its " code { "hp" } "." }
                }
                (ending)
                .transport hidden[events.is_empty()] {
                    button type="button" data-move="-1" { "Back" }
                    button.primary type="button" data-play { "Play" }
                    button type="button" data-move="1" { "Next" }
                    button type="button" data-end { "End" }
                    input type="range" aria-label="Step" min="0" max=(end) value=(step) autocomplete="off";
                }
                (log)
            }
        }
    }
}
