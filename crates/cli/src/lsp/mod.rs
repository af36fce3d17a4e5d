//! `tiltyard lsp`: the conversation with an editor.

mod answers;
mod workspace;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use url::Url;
use workspace::Workspace;

use crate::commands::Done;
use crate::failure::Failure;

/// A spreadsheet saves its sheet without the editor's knowing, and not every editor watches files, so we look ourselves.
const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

struct Server {
    connection: Connection,
    workspace: Workspace,
    /// What the editor now shows for each file, if anything.
    published: BTreeMap<Url, Vec<Json>>,
}

#[derive(Deserialize)]
struct Document {
    uri: Url,
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notice {
    text_document: Document,
    #[serde(default)]
    content_changes: Vec<Json>,
}

pub fn run() -> Result<Done, Failure> {
    let advice = "an editor starts this command itself; docs/editors.md says how";
    let (connection, threads) = Connection::stdio();
    let broken = |why: &dyn std::fmt::Display| Failure::new(format!("cannot talk to the editor: {why}"), advice);
    let (id, _) = connection.initialize_start().map_err(|why| broken(&why))?;
    let about = json!({"name": "tiltyard", "version": env!("CARGO_PKG_VERSION")});
    let greeting = json!({"capabilities": answers::capabilities(), "serverInfo": about});
    connection.initialize_finish(id, greeting).map_err(|why| broken(&why))?;
    let passed = Server { connection, workspace: Workspace::default(), published: BTreeMap::new() }.serve();
    threads.join().map_err(|why| broken(&why))?;
    Ok(Done { passed, ..Done::text(String::new()) })
}

impl Server {
    /// Says whether the editor took its leave as it should.
    fn serve(mut self) -> bool {
        loop {
            match self.connection.receiver.recv_timeout(BETWEEN_LOOKS) {
                Ok(Message::Request(request)) => match self.connection.handle_shutdown(&request) {
                    Ok(false) => self.answer(request),
                    done => return done.is_ok(),
                },
                Ok(Message::Notification(notification)) if notification.method == "exit" => return false,
                Ok(Message::Notification(notification)) => self.take(notification),
                Err(error) if error.is_disconnected() => return false,
                Ok(Message::Response(_)) | Err(_) => {}
            }
            // Of a burst of keys, only the last is worth checking.
            if self.connection.receiver.is_empty() {
                _ = catch_unwind(AssertUnwindSafe(|| self.publish()));
            }
        }
    }

    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    fn take(&mut self, Notification { method, params }: Notification) {
        let Ok(Notice { text_document: Document { uri, text }, content_changes }) = serde_json::from_value(params)
        else {
            return;
        };
        let changed = content_changes.last().and_then(|change| change["text"].as_str());
        match (method.as_str(), text.as_deref().or(changed)) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => self.workspace.open(uri, text),
            ("textDocument/didClose", _) => self.workspace.close(&uri),
            _ => {}
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = catch_unwind(AssertUnwindSafe(|| answers::answer(&mut self.workspace, &method, params)));
        let fault =
            || Err((ErrorCode::InternalError, "Tiltyard has a fault; please report it, with this pack.".into()));
        self.send(match answer.unwrap_or_else(|_| fault()) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, why)) => Response::new_err(id, code as i32, why),
        });
    }

    fn publish(&mut self) {
        let Some(edited) = self.workspace.take_news() else { return };
        let mut now = answers::diagnostics(&mut self.workspace);
        // An editor may wait to hear of a file that it has just changed, even if there is nothing new to say.
        edited.iter().chain(self.published.keys()).for_each(|uri| _ = now.entry(uri.clone()).or_default());
        for (uri, diagnostics) in &now {
            if edited.contains(uri) || self.published.get(uri) != Some(diagnostics) {
                let params = json!({"uri": uri, "diagnostics": diagnostics});
                self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
            }
        }
        now.retain(|_, diagnostics| !diagnostics.is_empty());
        self.published = now;
    }
}
