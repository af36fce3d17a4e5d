//! Draws the lab's pages.

use maud::{Markup, Render, html};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_pages::address::{Address, CARRIED};
use tiltyard_pages::job::{Client, Job};
use tiltyard_pages::lab;
use tiltyard_pages::lab::sides::{Side, Sides};
use tiltyard_pages::page::{Files, Home, Page, Visit};
use tiltyard_pages::parts::{Sight, nav_link};
use tiltyard_pages::problem::Result;

use crate::{File, Worker};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum Question {
    /// What the page's scripts must know before they start.
    Start,
    Page(Place),
    /// Puts the trial changes into the files.
    Write {
        #[serde(flatten)]
        place: Place,
        form: String,
    },
}

#[derive(Deserialize)]
pub struct Place {
    /// Of the files.
    version: String,
    path: String,
    view: String,
}

struct Shown(&'static Page, Visit);

impl Sight for Shown {
    fn visit(&self) -> &Visit {
        &self.1
    }

    fn version(&self) -> &str {
        &self.1.files.version
    }

    fn is_lab(&self) -> bool {
        true
    }

    fn nav(&self) -> Markup {
        let Shown(_, visit) = self;
        let seated = visit.address.at("/battle").with("players", "human,best");
        html! { nav aria-label="The lab" {
            // The rules stand beside the page, so what is left of theirs is the dice.
            @for page in &lab::PAGES { (nav_link(visit, page.path, if page.path == "/rules" { "Dice" } else { page.name })) }
            @if visit.files.pack.program().has_choices(None) { a.play href=(seated) { "Play it" } }
        } }
    }

    fn controls(&self) -> Result<Markup> {
        (self.0.draw)(&self.1)
    }

    fn work(&self, job: &Job) -> Result<()> {
        (self.0.work)(&self.1, job)
    }
}

impl Worker {
    pub(crate) fn answer_for_pages(&mut self, files: &[File], question: Question, client: impl Client + 'static) {
        match question {
            Question::Start => client.send(json!({"carried": CARRIED})),
            Question::Page(place) => Job::new(client).run(&self.shown(files, place), None),
            Question::Write { place, form } => client.send(write(&self.shown(files, place).1, &form)),
        }
    }

    fn shown(&mut self, files: &[File], Place { version, path, view }: Place) -> Shown {
        let read = self.read.get_or_insert_with(|| Files::none(Home::Editor));
        if read.version != version {
            read.take(Pack::from_files(files.iter().map(|file| (&file.name, file.bytes()))));
            read.version = version;
        }
        let page = lab::page_at(&path).unwrap_or(&lab::PAGES[0]);
        let mut visit =
            Visit { address: without_the_gone(&read.pack, Address::of(page.path, &view)), files: read.clone() };
        (page.settle)(&mut visit);
        Shown(page, visit)
    }
}

/// Here one game is often typed over another, so a battle that is no more gives way to the first that there is, and so do its
/// sides. While one of them is left it is the same game, and another's odds could be taken for the effect of an edit.
fn without_the_gone(pack: &Pack, address: Address) -> Address {
    let is_gone = |side: &Side| match &side.choices[..] {
        [] => side.parameter.ty.is_number() && side.argument.starts_with(char::is_uppercase),
        rows => rows.iter().all(|(argument, _)| *argument != side.argument) && pack.expression(&side.argument).is_err(),
    };
    let is_left =
        |side: &Side| address.all("arg").contains(&side.argument) && !side.choices.is_empty() && !is_gone(side);
    match Sides::of(pack, &address) {
        _ if pack.battles().is_empty() => address,
        Err(_) if address.get("battle").is_some() => without_the_gone(pack, address.without(&["battle"])),
        Ok(sides) if sides.all.iter().any(is_gone) && !sides.all.iter().any(is_left) => address.without(&["arg"]),
        _ => address,
    }
}

fn write(visit: &Visit, form: &str) -> Json {
    let mut changed = Vec::new();
    let written = lab::trials::write(visit, &Address::of("", form), |settings| {
        changed = tiltyard_lab::files_with_settings(&visit.files.pack, settings)?;
        changed.retain(|file| file.old != file.new);
        Ok(changed.iter().map(|file| file.name.into()).collect())
    });
    let (next, notice) = written.unwrap_or_else(|problem| (visit.address.clone(), problem.render()));
    let files = changed.iter().map(|file| json!({"name": file.name, "text": String::from_utf8_lossy(&file.new)}));
    json!({"view": next.view(), "notice": notice.into_string(), "files": files.collect::<Json>()})
}
