//! Why a page has no answer, as the page shows it.

use maud::{Markup, Render, html};
use tiltyard_lab::Showing;

use crate::widgets::sentence;

pub struct Problem {
    shown: Markup,
    /// The battle that meets it.
    pub showing: Option<Box<Showing>>,
}

pub type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    pub fn new(title: impl AsRef<str>, advice: impl AsRef<str>) -> Problem {
        let [title, advice] = [title.as_ref(), advice.as_ref()].map(|text| {
            let mut letters = text.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        });
        Problem { shown: html! { strong { (sentence(&title)) } p { (sentence(&advice)) } }, showing: None }
    }

    pub fn and(self, more: Markup) -> Problem {
        Problem { shown: html! { (self.shown) p { (more) } }, ..self }
    }
}

impl Render for Problem {
    fn render(&self) -> Markup {
        html! { .problem role="alert" { (self.shown) } }
    }
}

/// One or more messages with their marked source.
pub fn marked(messages: &str) -> Markup {
    html! {
        pre tabindex="0" {
            @for line in messages.lines() {
                @let mark = line.split_once('│').filter(|(number, _)| number.trim().is_empty()).and(line.find('^'));
                @match mark {
                    _ if line.starts_with("error") || line.starts_with("warning") => strong { (line) },
                    Some(at) => { (line[..at]) mark { (line[at..]) } },
                    None => (line),
                }
                "\n"
            }
        }
    }
}

impl From<tiltyard::Error> for Problem {
    fn from(error: tiltyard::Error) -> Problem {
        Problem { shown: marked(&error.render(false)), showing: None }
    }
}

impl From<tiltyard::tools::words::Report> for Problem {
    fn from(report: tiltyard::tools::words::Report) -> Problem {
        tiltyard::Error::from(report).into()
    }
}

impl From<tiltyard_lab::Error> for Problem {
    fn from(error: tiltyard_lab::Error) -> Problem {
        let dice = error.cause.reproduction().cloned();
        let showing = error.showing.filter(|_| dice.is_some()).map(|showing| Box::new(Showing { dice, ..*showing }));
        Problem { showing, ..Problem::from(*error.cause) }
    }
}

#[cfg(feature = "games")]
impl From<tiltyard_games::Error> for Problem {
    fn from(error: tiltyard_games::Error) -> Problem {
        use tiltyard_games::Error::*;
        match error {
            Refused { title, advice } | Save { title, advice } => Problem::new(title, advice),
            Rules(error) => Problem::from(*error),
        }
    }
}
