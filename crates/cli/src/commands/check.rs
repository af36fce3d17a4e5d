//! `tiltyard check`

use serde_json::json;
use tiltyard::Pack;
use tiltyard::tools::words::{counted, listed};
use tiltyard_lab::{Checked, Finding, Verdict, export};

use super::Done;
use crate::arguments::Check;
use crate::failure::{Commands, Failure};
use crate::files;
use crate::show::table::Table;
use crate::show::{self, GOOD, bold, faint, painted, printable};

pub fn run(check: &Check) -> Result<Done, Failure> {
    let (how, commands) = (&check.how, Commands(&check.pack));
    let (pack, lab) = (how.common.load(&check.pack)?, how.analysis.stoppable_lab()?);
    let mut claims = lab.check(&pack, &check.claims).map_err(|error| commands.failure(error))?;
    let wants_findings = check.claims.is_empty() && !how.csv && !lab.has_stopped();
    let findings = if wants_findings { lab.unless_stopped(lab.findings(&pack)) } else { Ok(None) };
    let mut findings = findings.map_err(|error| commands.failure(error))?.unwrap_or_default();
    commands.fill_in(&mut claims, &mut findings);
    let name = check.pack.display().to_string();
    if let Some(path) = check.junit.as_ref().filter(|_| !lab.has_stopped()) {
        files::save(path, files::Kind::Junit, &export::junit(&name, &claims, check.strict))?;
    }
    let json =
        json!({"claims": claims, "findings": findings, "battles": pack.battles(), "warnings": pack.warnings(false)});
    let text =
        || show::paragraphs([contents(&name, &pack), verdicts(&claims, lab.reason_to_simulate()), noticed(&findings)]);
    let worst_allowed = if check.strict { Verdict::Holds } else { Verdict::Undecided };
    let passed = claims.iter().all(|claim| claim.verdict <= worst_allowed);
    Ok(Done { passed, ..how.done(&lab, &json, |csv| csv.claims(&claims), text)? })
}

fn contents(name: &str, pack: &Pack) -> String {
    let mut table = Table::aligned("ll");
    for battle in pack.battles() {
        table.row([faint("battle"), format!("{}({})", battle.name, battle.arguments.join(", "))]);
    }
    for (name, rows) in pack.rows() {
        let rows = listed(rows.iter().map(String::as_str)).replace('`', "");
        table.row([faint("table"), printable(&format!("{name}: {rows}"))]);
    }
    format!("{name} is {}.\n{table}", painted(GOOD, "well formed"))
}

fn verdicts(claims: &[Checked], reason_to_simulate: Option<String>) -> String {
    if claims.is_empty() {
        return String::new();
    }
    let holding = claims.iter().filter(|claim| claim.verdict == Verdict::Holds).count();
    let heading = format!(
        "{holding} of {} {}",
        counted(claims.len(), "claim"),
        if holding == 1 || claims.len() == 1 { "holds" } else { "hold" }
    );
    let mut text = format!("{}\n{}", bold(&heading), claims.iter().map(show::claims::claim).collect::<String>());
    if claims.iter().any(|claim| claim.verdict == Verdict::Undecided) {
        let reason = reason_to_simulate.map(|why| format!(" Not solved exactly, because {why}.")).unwrap_or_default();
        let advice = "An undecided claim's figures are not known well enough. Try --exact or a larger --simulate, or give the bound more room.";
        text += &format!("{}\n", faint(&printable(&format!("{advice}{reason}"))));
    }
    text
}

fn noticed(findings: &[Finding]) -> String {
    let lines = findings.iter().map(|finding| {
        let command = finding.command.iter().map(|command| format!("    {}\n", faint(&printable(command))));
        format!("  {}\n{}", printable(&finding.text), command.collect::<String>())
    });
    if findings.is_empty() { String::new() } else { format!("{}\n{}", bold("Also noticed"), lines.collect::<String>()) }
}
