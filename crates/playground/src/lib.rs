//! What the playground's workers do. Each request is JSON that holds the whole pack, so a worker can be ended at any moment
//! and nothing is lost.

mod editor;
mod pages;
#[cfg(target_family = "wasm")]
mod web;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::json;
use tiltyard::tools::editor::Analysis;
use tiltyard_pages::job::Client;
use tiltyard_pages::page::Files;

#[derive(Clone, PartialEq, Deserialize)]
struct File {
    name: String,
    text: Option<String>,
    /// For one that is not text.
    base64: Option<String>,
}

#[derive(Deserialize)]
struct Request {
    /// Tells one pack from another that has been opened in its place.
    pack: String,
    files: Vec<File>,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Question {
    OfPages(pages::Question),
    OfEditor(editor::Question),
}

/// What it has made of the last files, which the next request is likely to have too.
#[derive(Default)]
pub struct Worker {
    pack: String,
    read: Option<Files>,
    analysed: Option<(Vec<File>, Analysis)>,
}

impl File {
    fn bytes(&self) -> Vec<u8> {
        match &self.text {
            Some(text) => text.clone().into(),
            None => self.base64.as_ref().and_then(|it| STANDARD.decode(it).ok()).unwrap_or_default(),
        }
    }
}

impl Worker {
    pub fn answer(&mut self, request: &[u8], client: impl Client + 'static) {
        let Request { pack, files, question } = match serde_json::from_slice(request) {
            Ok(request) => request,
            Err(why) => return client.send(json!({"fault": why.to_string()})),
        };
        if pack != self.pack {
            *self = Worker { pack, ..Worker::default() };
        }
        match question {
            Question::OfPages(question) => self.answer_for_pages(&files, question, client),
            Question::OfEditor(question) => client.send(self.answer_for_editor(files, question)),
        }
    }
}
