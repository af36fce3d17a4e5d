//! The tuner, whose answer can be taken as trial changes, and then written like any others.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Program, split_setting};
use tiltyard::tools::words::counted;
use tiltyard_lab::{Change, Lineup, Onlooker, Tuned, Tuning, Vary};

use super::dials::{self, Knob};
use super::sides::Sides;
use super::spelling::{in_tilt, type_of};
use super::{claims, growing_fields, remarks, typed};
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::{heading, sentence};

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (mut groups, varied, mut fixed) = (dials::groups(visit).0, visit.address.all("vary"), Vec::new());
    for group in &mut groups {
        let is_fixed = |knob: &mut Knob| dials::written(visit.files.pack.program(), &knob.dial).is_none();
        fixed.extend(
            group.knobs.extract_if(.., is_fixed).filter(|knob| knob.reach.is_some()).map(|knob| knob.dial.name),
        );
    }
    let sides = Sides::of(&visit.files.pack, &visit.address).ok();
    let is_listed = |vary: &String| groups.iter().flat_map(|it| &it.knobs).any(|knob| range_in(vary, knob).is_some());
    Ok(html! {
        (heading("Tuner", "Tick the numbers that may change, and it finds the smallest change that makes the claims hold, or meets a target."))
        @if visit.files.pack.claims().is_empty() && sides.is_none() {
            .card { (claims::how_to_claim(None)) }
        } @else if groups.iter().flat_map(|group| &group.knobs).all(|knob| knob.reach.is_none()) && varied.is_empty() {
            (dials::nothing_to_vary())
        } @else {
            form.fields data-view data-clears="run" {
                @if let Some(sides) = sides {
                    (sides.fields(&[]))
                    (growing_fields(&visit.address, "target", ["Target", "And"], "such as win=70%"))
                }
            }
            form.card data-view data-clears="run" {
                .columns {
                    @for group in groups.iter().filter(|group| group.knobs.iter().any(|knob| knob.reach.is_some())) {
                        fieldset data-key=(group.title) { legend { (group.title) } @for knob in &group.knobs { (choice(knob, &varied)) } }
                    }
                    @if !varied.iter().all(is_listed) {
                        fieldset {
                            legend { "Ticked earlier" }
                            @for vary in varied.iter().filter(|vary| !is_listed(vary)) {
                                .vary { label { input type="checkbox" name="vary" value=(vary) checked autocomplete="off"; (vary) } }
                            }
                        }
                    }
                }
                @if !fixed.is_empty() { p.quiet { "Left out, since the files have no number for them to replace: " (fixed.join(", ")) "." } }
                button.primary name="run" value="1" { "Search" }
            }
        }
    })
}

fn range_in<'v>(vary: &'v str, knob: &Knob) -> Option<(&'v str, &'v str)> {
    vary.strip_prefix(&knob.dial.name)?.strip_prefix('=')?.split_once("..")
}

fn choice(knob: &Knob, varied: &[String]) -> Markup {
    let (Some(reach), name) = (knob.reach, &knob.dial.name) else { return html! {} };
    let given = varied.iter().find_map(|vary| range_in(vary, knob));
    let [low, high] = given.map_or([reach.low, reach.high].map(|it| knob.number(it)), |(a, b)| [a.into(), b.into()]);
    html! {
        .vary data-range=(name) data-percent[knob.is_percent] {
            label { input type="checkbox" name="vary" aria-label={"Vary " (name)} value={(name) "=" (low) ".." (high)} checked[given.is_some()] autocomplete="off"; (knob.label) }
            input.end autocomplete="off" aria-label={(name) " from"} value=(low);
            span.quiet { "to" }
            input.end autocomplete="off" aria-label={(name) " to"} value=(high);
        }
    }
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab, vary) = (visit.tried()?, job.lab()?, visit.address.all("vary"));
    if visit.address.get("run").is_none() {
        job.show(html! {});
        return Ok(());
    } else if vary.is_empty() {
        return Err(Problem::new("The tuner needs something to vary", "Tick at least one number, and search again."));
    }
    let vary: Vec<_> =
        vary.iter().map(|text| range(pack.program(), text).unwrap_or_else(|| Vary::written(text))).collect();
    let targets = typed(&visit.address, "target");
    let lineup =
        if targets.is_empty() { Lineup::default() } else { Sides::of(&pack, &visit.address)?.lineup(&[], None) };
    let tuned =
        lab.tune_in_sight(&pack, &Tuning { vary: &vary, targets: &targets, lineup, ..Tuning::default() }, job)?;
    job.show(html! { (preview(visit, &tuned, job.is_short_of_time())) .card { h2 { @if targets.is_empty() { "The claims would be" } @else { "The targets would be" } } (claims::list(visit, &tuned.claims)) } (remarks(&lab)) });
    Ok(())
}

fn range(program: &Program, text: &str) -> Option<Vary> {
    let (name, ends) = split_setting(text)?;
    let (ty, (low, high)) = (type_of(program, name)?, ends.split_once("..")?);
    Some(Vary::through(name, &[low, high].map(|end| in_tilt(program, end, &ty)).join("..")))
}

impl Onlooker for Job {
    fn has_had_enough(&self) -> bool {
        self.is_short_of_time()
    }

    fn see_nearer(&self, changes: &[Change]) {
        self.show_draft(|| Some(html! { .card { h2 { "Still searching. This came nearer:" } (table(changes)) } }));
    }

    fn see_leader(&self, settings: &str) {
        self.show_draft(|| Some(html! { .card { h2 { "Still racing. This leads:" } p { code { (settings) } } } }));
    }
}

fn table(changes: &[Change]) -> Markup {
    html! { table.changes { @for change in changes {
        tr { th scope="row" { code { (change.name) } } td { del { (change.from) } " → " ins { (change.to) } } }
    } } }
}

fn preview(visit: &Visit, tuned: &Tuned, was_stopped: bool) -> Markup {
    let mut settings = visit.address.all("set");
    let is_tuned = |name: &str| tuned.changes.iter().any(|change| change.name == name.trim());
    settings.retain(|setting| !split_setting(setting).is_some_and(|(name, _)| is_tuned(name)));
    let others = settings.len();
    settings.extend(tuned.changes.iter().map(|change| format!("{}={}", change.name, change.to)));
    html! {
        .card.preview data-reveal {
            h2 { (tuned.heading()) }
            @if !tuned.changes.is_empty() {
                (table(&tuned.changes))
                @for it in &tuned.targets { p { (it.metric) " is then " (it.figure) "." } }
                .buttons {
                    a.button.primary[tuned.solved] href=(visit.address.at(if tuned.targets.is_empty() { "/claims" } else { "/odds" }).with_all("set", &settings)) { "Try it" }
                    span.quiet { "That adds it to the trial changes, which you can then write to the files." }
                }
                @if others > 0 { p.quiet { "This rests on " (counted(others, "other trial change")) "." } }
            }
            @if let Some(note) = tuned.noise_note() { p.quiet { (sentence(&note)) } }
            p.quiet { "It tried " (counted(tuned.tries, "setting")) @if was_stopped { ", and stopped at its limit of three minutes" } "." @if !tuned.solved { " Widen the ranges, or vary more." } }
        }
    }
}
