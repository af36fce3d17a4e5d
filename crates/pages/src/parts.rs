//! The parts of a page. Each has an id, by which a job can replace it.

use maud::{Markup, Render, html};

use crate::job::Job;
use crate::lab;
use crate::page::{Home, Visit};
use crate::problem::{Problem, Result};
use crate::widgets::warnings;

/// A settled visit to a page, which may be one of the lab's or a game's.
pub trait Sight {
    fn visit(&self) -> &Visit;
    /// Changes whenever the same address could show something else.
    fn version(&self) -> &str;
    fn is_lab(&self) -> bool;
    fn nav(&self) -> Markup;
    fn controls(&self) -> Result<Markup>;
    fn work(&self, job: &Job) -> Result<()>;
}

/// `controls` is what the page itself has drawn.
pub fn parts(sight: &dyn Sight, controls: Result<Markup>) -> Vec<(&'static str, Markup)> {
    let (visit, is_lab) = (sight.visit(), sight.is_lab());
    let mistake = visit.files.mistake.clone().filter(|_| is_lab).map(Problem::from);
    let has_results = visit.files.were_ever_good();
    let about = if has_results { "What is below is from the files as they last were without a mistake. " } else { "" };
    let mend = if visit.files.home == Home::Editor { "Mend it" } else { "Mend it and save" };
    let mistake = mistake.map(|mistake| mistake.and(html! { (about) (mend) ", and this page will follow." }));
    let controls = controls.unwrap_or_else(|problem| {
        html! {
            @if has_results || !is_lab {
                (problem)
                @let start = visit.address.at(visit.address.path).without(&["battle", "arg"]);
                @if start.to_string() != visit.address.to_string() { p { a href=(start) { "Back to the start of this page" } } }
            }
        }
    });
    let mut parts = vec![("nav", sight.nav()), ("mistake", mistake.map(|it| it.render()).unwrap_or_default())];
    parts.push(("controls", controls));
    if is_lab {
        parts.extend([("trials", lab::trials::draw(visit)), ("dials", lab::dials::draw(visit))]);
        let pack = visit.with_trials().unwrap_or_else(|_| visit.files.pack.clone());
        parts.extend([("players", lab::players::draw(visit)), ("warnings", warnings(&pack))]);
    }
    parts
}

/// To the same view on another page.
pub fn nav_link(visit: &Visit, path: &'static str, name: &str) -> Markup {
    html! { a href=(visit.address.at(path)) aria-current=[(path == visit.address.path).then_some("page")] { (name) } }
}
