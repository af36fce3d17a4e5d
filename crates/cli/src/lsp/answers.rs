//! What the language says of a pack, in the protocol's shapes.

use std::collections::BTreeMap;

use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tiltyard::tools::editor::{CompletionKind, Hover, Location, Position, dice_odds, formatted};
use url::Url;

use super::Document;
use super::workspace::{Pack, Workspace};

type Refusal = (ErrorCode, String);
type Answerer = fn(&Question) -> Result<Json, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: Document,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Json,
}

struct Question<'q> {
    workspace: &'q Workspace,
    pack: &'q Pack,
    /// Its name in the pack.
    file: &'q str,
    params: Params,
}

pub fn capabilities() -> Json {
    const WHOLE_TEXTS: u8 = 1;
    json!({
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXTS},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["."]},
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    })
}

pub fn answer(workspace: &mut Workspace, method: &str, params: Json) -> Result<Json, Refusal> {
    let answerer: Answerer = match method.strip_prefix("textDocument/").unwrap_or_default() {
        "hover" => hover,
        "completion" => completion,
        "definition" => definition,
        "references" => references,
        "prepareRename" => |it| it.pack.analysis.renamable(it.file, it.params.position).map(|it| range(&it)),
        "rename" => rename,
        "documentSymbol" => symbols,
        "formatting" => formatting,
        _ => return Err((ErrorCode::MethodNotFound, format!("Tiltyard does not answer `{method}`."))),
    };
    let params: Params = serde_json::from_value(params).map_err(|why| (ErrorCode::InvalidParams, why.to_string()))?;
    let Some((pack, file)) = workspace.find(&params.text_document.uri) else { return Ok(Json::Null) };
    answerer(&Question { workspace, pack: &pack, file: &file, params }).map_err(|why| (ErrorCode::RequestFailed, why))
}

fn range(location: &Location) -> Json {
    json!({"start": location.start, "end": location.end})
}

fn link(workspace: &Workspace, pack: &Pack, location: &Location) -> Option<Json> {
    Some(json!({"uri": workspace.uri(pack, &location.file)?, "range": range(location)}))
}

pub fn diagnostics(workspace: &mut Workspace) -> BTreeMap<Url, Vec<Json>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for pack in workspace.packs() {
        for message in pack.analysis.messages() {
            let related = message.related.iter().filter_map(|(location, text)| {
                Some(json!({"location": link(workspace, &pack, location)?, "message": text}))
            });
            let diagnostic = json!({
                "range": range(&message.location),
                "severity": if message.is_error { 1 } else { 2 },
                "source": "tiltyard",
                "message": message.text,
                "relatedInformation": related.collect::<Vec<_>>(),
            });
            workspace
                .uri(&pack, &message.location.file)
                .into_iter()
                .for_each(|uri| all.entry(uri).or_default().push(diagnostic.clone()));
        }
    }
    all
}

/// A comment is plain text, so nothing in it may become a link, a picture or markup. Backticks still mark code.
fn as_markdown(text: &str) -> String {
    let escaped = |words: &str| -> String {
        let is_markup = |letter: char| "\\*_[]<>#!|~&`".contains(letter);
        words.chars().flat_map(|letter| is_markup(letter).then_some('\\').into_iter().chain([letter])).collect()
    };
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return escaped(text);
    }
    let parts =
        text.split('`').enumerate().map(|(at, part)| if at % 2 == 0 { escaped(part) } else { format!("`{part}`") });
    parts.collect()
}

fn hover(question: &Question) -> Result<Json, String> {
    let found = question.pack.analysis.hover(question.file, question.params.position);
    let Some(Hover { location, code, help, dice }) = found else { return Ok(Json::Null) };
    let fence = "`".repeat(3 + code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0));
    let mut parts = vec![format!("{fence}tilt\n{code}\n{fence}"), as_markdown(&help)];
    if let Some(odds) = dice.and_then(dice_odds) {
        let rows: String = odds.rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        parts.push(odds.summary);
        parts
            .extend((!rows.is_empty()).then(|| format!("| total | exactly | at least |\n| --: | --: | --: |\n{rows}")));
    }
    parts.retain(|part| !part.is_empty());
    Ok(json!({"contents": {"kind": "markdown", "value": parts.join("\n\n")}, "range": range(&location)}))
}

/// The protocol's numbers for it, in a list of completions and in an outline.
fn numbers_of(kind: CompletionKind) -> [u8; 2] {
    match kind {
        CompletionKind::Variable => [6, 13],
        CompletionKind::Constant => [21, 14],
        CompletionKind::Function => [3, 12],
        CompletionKind::Method => [2, 6],
        CompletionKind::Field => [5, 8],
        CompletionKind::Record => [22, 23],
        CompletionKind::Enum => [13, 10],
        CompletionKind::Value => [20, 22],
        CompletionKind::Keyword => [14, 20],
    }
}

fn completion(question: &Question) -> Result<Json, String> {
    let all = question.pack.analysis.completions(question.file, question.params.position);
    let items = all.iter().enumerate().map(|(at, it)| {
        let (kind, order) = (numbers_of(it.kind)[0], format!("{at:05}"));
        json!({"label": it.text, "kind": kind, "detail": it.detail, "documentation": it.help, "sortText": order})
    });
    Ok(json!({"isIncomplete": all.len() >= tiltyard::tools::editor::MOST_ROWS, "items": items.collect::<Vec<_>>()}))
}

fn definition(Question { workspace, pack, file, params }: &Question) -> Result<Json, String> {
    Ok(json!(pack.analysis.definition(file, params.position).and_then(|it| link(workspace, pack, &it))))
}

fn references(Question { workspace, pack, file, params }: &Question) -> Result<Json, String> {
    let all = pack.analysis.references(file, params.position, params.context["includeDeclaration"] != false);
    Ok(all.iter().filter_map(|it| link(workspace, pack, it)).collect())
}

fn rename(Question { workspace, pack, file, params }: &Question) -> Result<Json, String> {
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for change in pack.analysis.rename(file, params.position, &params.new_name)? {
        let uri = workspace.uri(pack, &change.location.file).ok_or("Save the file first.")?;
        changes.entry(uri).or_default().push(json!({"range": range(&change.location), "newText": change.text}));
    }
    Ok(json!({"changes": changes}))
}

fn symbols(question: &Question) -> Result<Json, String> {
    let each = question.pack.analysis.outline(question.file).into_iter().filter(|it| !it.name.trim().is_empty()).map(|it| {
        json!({"name": it.name, "kind": numbers_of(it.kind)[1], "range": range(&it.whole), "selectionRange": range(&it.at_name)})
    });
    Ok(each.collect())
}

/// An editor may ask at each save, so a file that does not parse is passed over without a word. Its mistake is marked already.
fn formatting(Question { workspace, file, params, .. }: &Question) -> Result<Json, String> {
    let old = workspace.text(&params.text_document.uri).filter(|_| file.ends_with(".tilt"));
    let new = old.and_then(|old| String::from_utf8(formatted(file, old.as_bytes()).ok()?).ok());
    let edit = old.zip(new).filter(|(old, new)| old != new).map(|(old, new)| {
        json!({"range": {"start": Position::default(), "end": Position::default().after(old)}, "newText": new})
    });
    Ok(edit.into_iter().collect())
}
