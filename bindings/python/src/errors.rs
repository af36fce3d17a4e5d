//! Tiltyard's errors as Python's exceptions.

use pyo3::prelude::*;
use serde_json::{Value as Json, json};
use tiltyard::tools;
use tiltyard::tools::model::Wording;
use tiltyard::{Answer, Dice, ErrorKind, PlayOptions};
use tiltyard_lab::Showing;

pub enum Failure {
    /// With what was running, if that is one of the lab's many battles.
    Tiltyard(tiltyard::Error, Option<Box<Showing>>),
    Python(PyErr),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn input(title: String, advice: &str) -> Failure {
        tools::words::error(title, advice).into()
    }
}

impl From<tiltyard::Error> for Failure {
    fn from(error: tiltyard::Error) -> Failure {
        Failure::Tiltyard(error, None)
    }
}

impl From<tiltyard::tools::words::Report> for Failure {
    fn from(report: tiltyard::tools::words::Report) -> Failure {
        Failure::Tiltyard(report.into(), None)
    }
}

impl From<tiltyard_lab::Error> for Failure {
    fn from(error: tiltyard_lab::Error) -> Failure {
        let Some(showing) = error.showing else { return (*error.cause).into() };
        let call = match &showing.wording {
            Wording::Battle { name, arguments } => {
                format!("{}({})", name.as_deref().unwrap_or("the battle of "), arguments.join(", "))
            }
            Wording::Expression(text) => text.clone(),
        };
        let settings: String = showing.settings.iter().map(|setting| format!(", with {setting}")).collect();
        Failure::Tiltyard(tools::words::with_note(*error.cause, format!("in {call}{settings}")), Some(showing))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure::Python(error)
    }
}

/// As the keywords of `Pack.play`.
fn keywords(options: &PlayOptions) -> Json {
    let answer = |answer: &Answer| match answer {
        Answer::Whole(number) => json!(number),
        Answer::Truth(truth) => json!(truth),
        Answer::Fraction(number) => json!(number),
        _ => Json::Null,
    };
    let mut keywords = match &options.dice {
        Dice::Seeded { seed, number } => json!({"seed": seed, "number": number}),
        Dice::Scripted(answers) => json!({"dice": answers.iter().map(answer).collect::<Json>()}),
        _ => return Json::Null,
    };
    if options.max_steps != PlayOptions::seeded(0).max_steps {
        keywords["max_steps"] = json!(options.max_steps);
    }
    keywords
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        let (error, showing) = match failure {
            Failure::Tiltyard(error, showing) => (error, showing),
            Failure::Python(error) => return error,
        };
        let class = match error.kind() {
            ErrorKind::Pack => "PackError",
            ErrorKind::Rules => "RulesError",
            _ => "InputError",
        };
        let place = error.place();
        let mut details = json!({
            "title": error.title(),
            "file": place.as_ref().map(|place| &place.file),
            "line": place.as_ref().map(|place| place.line),
            "column": place.as_ref().map(|place| place.column),
            "reproduction": error.reproduction().map(keywords),
            "events": error.events(),
        });
        if let Some(Showing { wording: Wording::Battle { name, arguments }, settings, .. }) = showing.as_deref() {
            let settings = settings.iter().filter_map(|setting| tiltyard::tools::model::split_setting(setting));
            details["settings"] = settings.map(|(name, value)| (name, json!(value))).collect();
            (details["battle"], details["arguments"]) = (json!(name), json!(arguments));
        }
        Python::attach(|py| {
            let class = py.import("tiltyard._errors").and_then(|errors| errors.getattr(class));
            let made = class.and_then(|class| class.call_method1("_of", (error.to_string(), details.to_string())));
            made.map_or_else(|error| error, PyErr::from_value)
        })
    }
}
