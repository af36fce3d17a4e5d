//! The pack's files, and a box that works out any expression.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Shade, highlighted};

use super::histogram::histogram;
use crate::job::Job;
use crate::page::{Home, Visit};
use crate::problem::Result;
use crate::widgets::{heading, text_field};

const MOST_LINES: usize = 5000;
const MOST_ROWS: usize = 500;
const MOST_COLUMNS: usize = 100;

pub fn draw(visit: &Visit) -> Result<Markup> {
    Ok(html! {
        @match visit.files.home {
            Home::Editor => (heading("Dice", "How likely is each result? Try `3d6 + 2`, or a call of one of your functions.")),
            _ => (heading("Rules", "Edit them in your own editor or spreadsheet. Each save shows here.")),
        }
        form.fields.wide data-view { (text_field("eval", "Work out any expression", visit.address.get("eval"), "3d6 + 2")) }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let program = visit.files.pack.program();
    job.show_more((visit.files.home != Home::Editor).then(|| {
        html! {
            @for (name, text) in program.rules() { .card { h2 { (name) } (source(name, text)) } }
            @for (name, rows) in program.sheets() { .card { h2 { (name) } (sheet(rows)) } }
        }
    }));
    let distribution = match visit.address.get("eval") {
        Some(text) => Some(visit.tried()?.expression(text)?.distribution(&job.options())?),
        None => None,
    };
    job.show(html! { @if let Some(distribution) = distribution { .card { (histogram(&distribution, "run")) } } });
    Ok(())
}

fn source(name: &str, text: &str) -> Markup {
    let class = |shade| match shade {
        Shade::Plain => None,
        Shade::Keyword => Some("keyword"),
        Shade::Name => Some("name"),
        Shade::Number => Some("figure"),
        Shade::Text => Some("text"),
        Shade::Comment => Some("comment"),
    };
    html! {
        pre.source tabindex="0" {
            @for (number, line) in (1..).zip(text.lines().take(MOST_LINES)) {
                span.line id={(name) ":" (number)} {
                    @for (shade, part) in highlighted(line) {
                        @if let Some(class) = class(shade) { span class=(class) { (part) } } @else { (part) }
                    }
                    "\n"
                }
            }
        }
        @if text.lines().count() > MOST_LINES { p.quiet { "These are its first " (MOST_LINES) " lines." } }
    }
}

fn sheet<'s>(rows: impl Iterator<Item = Vec<&'s str>>) -> Markup {
    let rows: Vec<_> = rows.take(MOST_ROWS + 1).collect();
    html! {
        .scrolls tabindex="0" { table.sheet {
            @for (count, row) in rows.iter().take(MOST_ROWS).enumerate() {
                tr { @for cell in row.iter().take(MOST_COLUMNS) { @if count == 0 { th { (cell) } } @else { td { (cell) } } } }
            }
        } }
        @if rows.len() > MOST_ROWS { p.quiet { "These are its first " (MOST_ROWS) " rows." } }
    }
}
