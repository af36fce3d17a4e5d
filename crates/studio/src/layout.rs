//! What stands round every page. Each *part* has an id, by which a job can replace it.

use maud::{DOCTYPE, Markup, Render, html};
use serde_json::json;

use crate::address::{Address, CARRIED};
use crate::page::{Page, Visit};
use crate::problem::{Problem, Result};
use crate::widgets::warnings;
use crate::{assets, games, lab};

/// `controls` is what the page itself has drawn.
pub fn parts(visit: &Visit, controls: Result<Markup>) -> Vec<(&'static str, Markup)> {
    let mistake = visit.files.mistake.clone().filter(|_| visit.page.is_lab()).map(Problem::from);
    let has_results = visit.files.were_ever_good();
    let about = if has_results { "What is below is from the files as they last were without a mistake. " } else { "" };
    let mistake = mistake.map(|mistake| mistake.and(html! { (about) "Mend it and save, and this page will follow." }));
    let controls = controls.unwrap_or_else(|problem| {
        html! {
            @if has_results || !visit.page.is_lab() {
                (problem)
                @let start = visit.address.at(visit.page.path).without(&["battle", "arg"]);
                @if start.to_string() != visit.address.to_string() { p { a href=(start) { "Back to the start of this page" } } }
            }
        }
    });
    let mut parts = vec![("nav", nav(visit)), ("mistake", mistake.map(|it| it.render()).unwrap_or_default())];
    parts.push(("controls", controls));
    if visit.page.is_lab() {
        parts.extend([("trials", lab::trials::draw(visit)), ("dials", lab::dials::draw(visit))]);
        let pack = visit.with_trials().unwrap_or_else(|_| visit.files.pack.clone());
        parts.extend([("players", lab::players::draw(visit)), ("warnings", warnings(&pack))]);
    }
    parts
}

fn nav(visit: &Visit) -> Markup {
    let links = |pages: &[Page]| {
        html! {
            @for page in pages {
                @let address = visit.address.at(page.path);
                a href=(address) aria-current=[(page.path == visit.page.path).then_some("page")] { (page.name) }
            }
        }
    };
    html! {
        nav aria-label="The lab" { (links(&lab::PAGES)) }
        nav.games aria-label="The games" { span { "Play" } (links(&games::PAGES)) }
    }
}

fn document(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Tiltyard" }
                link rel="icon" href="/assets/icon.svg";
                @for name in ["base", "lab", "games", "wild"] { link rel="stylesheet" href={"/assets/" (name) ".css"}; }
                @for name in assets::scripts() { link rel="modulepreload" href={"/assets/" (name)}; }
            }
            (body)
        }
    }
}

/// `notice` is what the action that led here has to say.
pub fn whole(visit: &Visit, notice: Option<Markup>) -> Markup {
    let (parts, page) = (parts(visit, (visit.page.draw)(visit)), visit.page);
    let part = |id: &str| html! { #(id) { @for (_, part) in parts.iter().filter(|(own, _)| *own == id) { (part) } } };
    let path = visit.studio.path.canonicalize().ok().filter(|_| !visit.files.is_built_in);
    let path = path.as_ref().unwrap_or(&visit.studio.path);
    let pack = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let body = html! {
        body data-version=(visit.version) data-address=(visit.address.view()) data-carried=(json!(CARRIED))
            data-works[page.work.is_some()] data-lab[page.is_lab()] {
            a.skip href="#main" { "Skip to the page" }
            header {
                a.brand href=(visit.address.at(lab::PAGES[0].path)) {
                    img src="/assets/icon.svg" alt="" width="24" height="24"; "Tiltyard" span { (pack) }
                }
                (part("nav"))
            }
            #progress role="status" hidden { span {} progress aria-label="Progress" {} }
            .workspace.with-dials[page.is_lab()] {
                main #main {
                    #offline.problem role="alert" hidden {
                        strong { "The studio has stopped" } p { "Start " code { "tiltyard serve" } " again, and this page will go on." }
                    }
                    #notice role="status" { (notice.unwrap_or_default()) }
                    (part("mistake")) (part("controls"))
                    @if page.is_lab() { (part("warnings")) #fault {} #result {} #more {} }
                }
                @if page.is_lab() { aside aria-label="Params and stats" { (part("players")) (part("dials")) (part("trials")) } }
            }
            @for name in ["live", "viewer", "wild"] { script type="module" src={"/assets/" (name) ".js"} {} }
        }
    };
    document(&format!("{} · {pack}", page.name), body)
}

pub fn missing() -> Markup {
    let first = Address::of(lab::PAGES[0].path, "");
    document(
        "No such page",
        html! { body { .workspace { main { h1 { "There is no such page" } a href=(first) { "Go to the odds" } } } } },
    )
}
