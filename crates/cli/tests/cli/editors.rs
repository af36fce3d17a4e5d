//! `format`, and what `lsp` does with folders and with odd messages. `editors/neovim` tests the rest with a real editor.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

use crate::commands::{folder_with, printed};
use crate::run;

#[test]
fn format_changes_only_what_parses_and_check_changes_nothing() {
    let folder = folder_with("const a=1");
    let (path, read) = (folder.path(), |name: &str| fs::read_to_string(folder.path().join(name)).unwrap());
    ["deep", "node_modules"].iter().for_each(|name| fs::create_dir(path.join(name)).unwrap());
    ["deep/b.tilt", "node_modules/c.tilt"].iter().for_each(|name| fs::write(path.join(name), "const b=a").unwrap());
    let checked = run(path, "tiltyard format --check");
    assert_eq!((checked.status, checked.out.lines().count(), read("a.tilt").as_str()), (1, 2, "const a=1"));
    assert_eq!(printed(&folder, "tiltyard format a.tilt"), "Formatted a.tilt\n");

    fs::write(path.join("broken.tilt"), "const c=(").unwrap();
    let ran = run(path, "tiltyard format");
    assert!(
        ran.status == 2 && ran.messages.contains("broken.tilt:1:10") && ran.messages.contains("Left 1 file alone"),
        "{}",
        ran.messages
    );
    assert_eq!(
        ["a.tilt", "deep/b.tilt", "broken.tilt", "node_modules/c.tilt"].map(read),
        ["const a = 1\n", "const b = a\n", "const c=(", "const b=a"]
    );
    assert_eq!(printed(&folder, "tiltyard format --check a.tilt deep"), "Nothing to change in 2 files.\n");
    assert!(run(path, "tiltyard format a.tlit").messages.contains("did you mean `a.tilt`?"));
}

struct Editor(Child, BufReader<ChildStdout>);

impl Editor {
    fn start() -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tiltyard"));
        let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor(server, output);
        editor.ask("initialize", json!({"capabilities": {}}));
        editor.tell("initialized", json!({}));
        editor
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.0.stdin.as_mut().unwrap()).unwrap();
    }

    fn next(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| json!(Message::read(&mut self.1).unwrap().unwrap())).find(is_wanted).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params)).write(self.0.stdin.as_mut().unwrap()).unwrap();
        self.next(|message| message["id"] == 1)
    }

    /// Gives the first line of each of its messages.
    fn open(&mut self, uri: &str, text: &str) -> Vec<String> {
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": uri, "text": text}}));
        let all = self.next(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take();
        all.as_array()
            .unwrap()
            .iter()
            .map(|it| it["message"].as_str().unwrap().lines().next().unwrap().into())
            .collect()
    }
}

fn uri(path: &Path) -> String {
    Url::from_file_path(path).unwrap().into()
}

#[test]
fn a_folders_files_are_one_pack_unless_each_is_a_game_of_its_own() {
    let (folder, mut editor) = (folder_with("const hp = 1\nconst atk = 2\nconst def = 3"), Editor::start());
    let other = uri(&folder.path().join("é b.tilt"));
    assert_eq!(editor.open(&other, "const sum = hp + atk"), [""; 0]);
    assert_eq!(editor.open(&other, "const hp = 5\nconst sum = hp + 1"), [""; 0]);
    assert_eq!(editor.open(&other, "const hp = 5\nconst sum = atk + def"), ["there are two named `hp`"]);
    assert_eq!(editor.open("untitled:Untitled-1", "const sum = hp"), ["there is nothing named `hp`"]);
    assert_eq!(editor.open(&uri(&folder.path().join("unread.csv")), "\"\n"), [""; 0]);
    drop(editor.0.stdin.take());
    assert_eq!(editor.0.wait().unwrap().code(), Some(1));
}

#[test]
fn formatting_replaces_the_whole_text_however_its_lines_end() {
    let (folder, mut editor) = (folder_with(""), Editor::start());
    let document = json!({"uri": uri(&folder.path().join("a.tilt"))});
    for end in ["\n", "\r\n", "\r"] {
        editor.open(document["uri"].as_str().unwrap(), &format!("const a  = 1{end}const b  = a{end}"));
        let edits = editor.ask("textDocument/formatting", json!({"textDocument": document}));
        assert_eq!(edits["result"][0]["range"]["end"], json!({"line": 2, "character": 0}), "{end:?}");
    }
}

#[test]
fn an_odd_message_is_answered_and_a_comment_stays_text() {
    let (folder, mut editor) = (folder_with(""), Editor::start());
    let document = json!({"uri": uri(&folder.path().join("a.tilt"))});
    editor.tell("textDocument/didOpen", json!(7));
    assert_eq!(editor.ask("workspace/symbol", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32602);
    editor.open(document["uri"].as_str().unwrap(), "# ![a](b) <img> is `2 * x`\nconst x = 1");
    let mut hover = |line: u32| {
        editor.ask("textDocument/hover", json!({"textDocument": document, "position": {"line": line, "character": 6}}))
    };
    assert_eq!(
        hover(1)["result"]["contents"]["value"],
        "```tilt\nconst x: int = 1\n```\n\n\\!\\[a\\](b) \\<img\\> is `2 * x`"
    );
    assert_eq!(hover(u32::MAX).get("result"), Some(&Value::Null));
    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert_eq!(editor.0.wait().unwrap().code(), Some(0));
}
