//! What stands round every page.

use maud::{DOCTYPE, Markup, html};
use serde_json::json;
use tiltyard_pages::page::Home;
use tiltyard_pages::parts::{Sight, parts};

use crate::address::{Address, CARRIED};
use crate::page::Visit;
use crate::{assets, lab};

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
    let path = visit.studio.path.canonicalize().ok().filter(|_| visit.files.home == Home::Disk);
    let path = path.as_ref().unwrap_or(&visit.studio.path);
    let pack = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let body = html! {
        body data-version=(visit.version) data-address=(visit.address.view()) data-carried=(json!(CARRIED))
            data-works[page.work.is_some()] data-lab[visit.is_lab()] {
            a.skip href="#main" { "Skip to the page" }
            header {
                a.brand href=(visit.address.at(lab::PAGES[0].path)) {
                    img src="/assets/icon.svg" alt="" width="24" height="24"; "Tiltyard" span { (pack) }
                }
                (part("nav"))
            }
            #progress role="status" hidden { span {} progress aria-label="Progress" {} }
            .workspace.with-dials[visit.is_lab()] {
                main #main {
                    #offline.problem role="alert" hidden {
                        strong { "The studio has stopped" } p { "Start " code { "tiltyard serve" } " again, and this page will go on." }
                    }
                    #notice role="status" { (notice.unwrap_or_default()) }
                    (part("mistake")) (part("controls"))
                    @if visit.is_lab() { (part("warnings")) #fault {} #result {} #more {} }
                }
                @if visit.is_lab() { aside aria-label="Params and stats" { (part("players")) (part("dials")) (part("trials")) } }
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
