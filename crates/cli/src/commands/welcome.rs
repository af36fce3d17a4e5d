//! What `tiltyard` alone prints.

use tiltyard_packs::PACKS;

use super::Done;
use crate::show::table::Table;
use crate::show::{bold, faint};

pub fn run() -> Done {
    let mut packs = Table::aligned("ll");
    PACKS.iter().for_each(|pack| packs.row([bold(pack.name), pack.about.into()]));
    let mut tries = Table::aligned("ll");
    let (name, example) = (PACKS[0].name, PACKS[0].example);
    for (command, question) in [
        (format!("odds {name} {example}"), "who wins, and how often?"),
        (format!("play {name} {example}"), "one battle, with its log"),
        (format!("matrix {name}"), "who beats whom?"),
        (format!("serve {name}"), "the studio, in your browser"),
        (format!("report {name}"), "its whole balance, as a web page"),
        ("eval '3d6 + 2'".into(), "the odds of any expression"),
        (format!("new my-game --from {name}"), "start a pack of your own"),
        ("castle --help".into(), "play Etheremon Castle"),
        ("trainer --help".into(), "play Bunicorn"),
        ("wild run --days 2".into(), "is the survival world balanced?"),
        ("--help".into(), "all the commands"),
    ] {
        tries.row([format!("tiltyard {command}"), faint(question)]);
    }
    let about = "Tiltyard plays combat rules, solves them for exact odds, and balances them.";
    Done::text(format!("{about}\n\n{}\n{packs}\n{}\n{tries}", bold("Built-in packs"), bold("Try")))
}
