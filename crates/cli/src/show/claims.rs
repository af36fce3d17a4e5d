//! Claims with their verdicts, and why those that do not hold do not.

use anstyle::{AnsiColor, Style};
use tiltyard_lab::{Checked, Verdict};

use super::{BAD, GOOD, faint, painted, printable};

const MOST_MISSES: usize = 5;
const INDENT: &str = "             ";

pub fn verdict(verdict: Verdict) -> String {
    const DOUBT: Style = AnsiColor::Yellow.on_default().bold();
    let style = match verdict {
        Verdict::Holds => GOOD,
        Verdict::Undecided => DOUBT,
        Verdict::Fails => BAD,
    };
    painted(style, verdict.name())
}

pub fn claim(claim: &Checked) -> String {
    let gap = " ".repeat(INDENT.len() - 2 - claim.verdict.name().len());
    let summary = faint(&printable(&format!("({})", claim.summary())));
    let mut text = format!("  {}{gap}{} {summary}\n", verdict(claim.verdict), printable(&claim.text));
    let mut shown: Vec<_> = claim.misses.iter().take(MOST_MISSES).collect();
    // Those of one `expect` stand together, worst first.
    let first = |place: &str| claim.misses.iter().position(|miss| miss.place == place);
    shown.sort_by_key(|miss| first(&miss.place));
    for same in shown.chunk_by(|a, b| (&a.place, &a.condition) == (&b.place, &b.condition)) {
        text += &format!(
            "{INDENT}{} expect {}\n",
            faint(&printable(&format!("{}:", same[0].place))),
            printable(&same[0].condition)
        );
        for miss in same {
            text += &format!("{INDENT}  {}\n", printable(&miss.sentence()));
            text.extend(miss.command.iter().map(|command| format!("{INDENT}    {}\n", faint(&printable(command)))));
        }
    }
    match (claim.failed + claim.undecided).saturating_sub(MOST_MISSES) {
        0 => text,
        more => format!("{text}{INDENT}{}\n", faint(&format!("and {more} more; --json lists the worst 100"))),
    }
}
