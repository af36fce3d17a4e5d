//! Claims with their verdicts, and why those that do not hold do not.

use anstyle::{AnsiColor, Style};
use tiltyard_lab::{Checked, Verdict};

use super::{BAD, GOOD, faint, painted, printable};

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
    let (misses, more) = claim.worst_misses();
    for same in misses {
        text += &format!(
            "{INDENT}{} expect {}\n",
            faint(&printable(&format!("{}:", same[0].place))),
            printable(&same[0].condition)
        );
        for miss in &same {
            text += &format!("{INDENT}  {}\n", printable(&miss.sentence()));
            text.extend(miss.command.iter().map(|command| format!("{INDENT}    {}\n", faint(&printable(command)))));
        }
    }
    match more {
        0 => text,
        more => format!("{text}{INDENT}{}\n", faint(&format!("and {more} more; --json lists the worst 100"))),
    }
}
