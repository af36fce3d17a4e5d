//! The games' commands, and what they show alike.

pub mod castle;
mod season;
pub mod trainer;
pub mod wild;

use std::path::Path;

use serde::Serialize;
use serde_json::json;
use tiltyard::Pack;
use tiltyard::tools::words::grouped;
use tiltyard::tools::{self, PackTools};
use tiltyard_games::{Ledger, Replayed};
use tiltyard_lab::digits::chance;

use crate::arguments::games::{Replay, Rules};
use crate::commands::Done;
use crate::failure::{Failure, quoted};
use crate::files;
use crate::show::table::Table;
use crate::show::{BAD, GOOD, faint, painted, printable};

type Shown = Result<Done, Failure>;

/// How a game's command is to answer.
#[derive(Clone, Copy)]
struct Screen<'s> {
    game: &'static str,
    save: &'s Path,
    /// The time that was given in place of the clock's.
    now: Option<i64>,
    is_json: bool,
}

impl Rules {
    fn load(&self, built_in: &str) -> Result<Pack, Failure> {
        let pack = self
            .pack
            .as_ref()
            .map_or_else(|| tools::files::built_in(built_in), Pack::load)?
            .worded(crate::vocabulary::FLAGS)
            .with_settings(&self.set)?;
        crate::show::warnings(&pack);
        Ok(pack)
    }
}

impl Screen<'_> {
    fn show(self, result: &impl Serialize, text: impl FnOnce() -> String) -> Shown {
        Ok(if self.is_json { Done::json(result) } else { Done::text(text()) })
    }

    /// A command to type next, for this save.
    fn command(self, words: &str) -> String {
        let save = self.save.display().to_string();
        let flag =
            if save == format!("{}.save", self.game) { String::new() } else { format!(" --save {}", quoted(&save)) };
        let now = self.now.map(|now| format!(" --now {now}")).unwrap_or_default();
        printable(&format!("tiltyard {} {words}{flag}{now}", self.game))
    }

    fn hint(self, about: &str, words: &str) -> String {
        format!("{}\n", faint(&format!("{about}: {}", self.command(words))))
    }

    /// `when` words an entry's time.
    fn ledger(self, ledger: &Ledger, when: impl Fn(i64) -> String) -> Shown {
        let text = || {
            let mut table = headed("lllrl", &["", "from", "to", "amount", "for"]);
            for entry in &ledger.entries {
                let [from, to] =
                    [&entry.from, &entry.to].map(|name| name.as_deref().map_or(faint("the game"), printable));
                let reason =
                    entry.battle.map_or(entry.reason.clone(), |battle| format!("{} (battle {battle})", entry.reason));
                table.row([when(entry.time), from, to, entry.money.to_string(), printable(&reason)]);
            }
            let earlier = (ledger.earlier > 0).then(|| {
                format!(
                    "  {}\n",
                    faint(&format!("and {} earlier; --last N shows more", grouped(ledger.earlier as u64)))
                )
            });
            let mut totals = headed("rrr", &["paid out by the game", "paid back", "held by trainers"]);
            ledger
                .totals
                .iter()
                .for_each(|total| totals.row([total.made, total.spent, total.held].map(|money| money.to_string())));
            let verdict = match ledger.balanced {
                true => painted(GOOD, "The books balance."),
                false => painted(BAD, "The books do not balance: the save was changed by something else."),
            };
            match ledger.totals.is_empty() {
                true => format!("Nothing has been paid yet. {verdict}\n"),
                false => format!("{table}{}\n{totals}\n{verdict}\n", earlier.unwrap_or_default()),
            }
        };
        Ok(Done { passed: ledger.balanced, ..self.show(ledger, text)? })
    }

    fn replay(self, arguments: &Replay, replayed: &Replayed, log: impl FnOnce() -> String) -> Shown {
        arguments.record.iter().try_for_each(|path| files::record(path, &replayed.replay))?;
        let verdict = match replayed.is_verified {
            true if replayed.is_mended => crate::show::mended(),
            true => format!("{} The save's rules and dice give exactly this battle.", painted(GOOD, "Verified.")),
            false => format!("{} The save holds another result for this battle.", painted(BAD, "Not verified.")),
        };
        let json = json!({"verified": replayed.is_verified, "mended": replayed.is_mended, "played": replayed.played});
        Ok(Done { passed: replayed.is_verified, ..self.show(&json, || format!("{}\n{verdict}\n", log()))? })
    }
}

fn headed(alignments: &str, headings: &[&str]) -> Table {
    let mut table = Table::aligned(alignments);
    table.row(headings.iter().map(|heading| faint(heading)));
    table
}
