//! Answers the editor, as `tiltyard lsp` answers any other.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tiltyard::tools::editor::{Analysis, Position, decoded, dice_odds, formatted};
use tiltyard::tools::files::is_rules;

use crate::{File, Worker};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum Question {
    Messages,
    Hover {
        file: String,
        position: Position,
    },
    Completions {
        file: String,
        position: Position,
    },
    /// These two are of the request's one file.
    Format,
    Decode,
}

impl Worker {
    pub(crate) fn answer_for_editor(&mut self, files: Vec<File>, question: Question) -> Json {
        match question {
            Question::Messages => {
                let analysis = self.analysis(files);
                json!({"messages": analysis.messages(), "wanted": analysis.files().collect::<Vec<_>>()})
            }
            Question::Hover { file, position } => self.analysis(files).hover(&file, position).map_or(Json::Null, |it| {
                json!({"location": it.location, "code": it.code, "help": it.help, "odds": it.dice.and_then(dice_odds)})
            }),
            Question::Completions { file, position } => json!(self.analysis(files).completions(&file, position)),
            Question::Format => {
                json!(files.first().and_then(|it| String::from_utf8(formatted(&it.name, &it.bytes()).ok()?).ok()))
            }
            Question::Decode => json!(files.first().and_then(|it| decoded(&it.bytes()))),
        }
    }

    fn analysis(&mut self, files: Vec<File>) -> &Analysis {
        self.analysed.take_if(|(known, _)| *known != files);
        let (_, analysis) = self.analysed.get_or_insert_with(|| {
            let mut rules: Vec<String> =
                files.iter().map(|file| file.name.clone()).filter(|name| is_rules(name)).collect();
            rules.sort();
            let read = |name: &str| files.iter().find(|file| file.name == name).map(File::bytes);
            let lacking = "the pack has no such file; add it with the + above the editor, or drop it here";
            let analysis = Analysis::of(&rules, &mut |name| read(name).ok_or_else(|| lacking.into()));
            (files, analysis)
        });
        analysis
    }
}
