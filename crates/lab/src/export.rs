//! Results for other programs: CSV for a spreadsheet, and JUnit XML for a CI server.

use std::io::{self, Write};

use maud::{PreEscaped, html};
use tiltyard_lang::suggest::counted;

use crate::choices::{Choices, Judgement};
use crate::coverage::noted;
use crate::sweep::{Plan, Point};
use crate::{Best, Checked, DialValue, Diff, Figure, Matrix, Tuned, Verdict, Weights, Worths, printable};

/// Writes rows of cells. A name never becomes a formula.
pub struct Csv<W: Write>(csv::Writer<W>);

const FIGURE: [&str; 3] = ["low", "high", "method"];

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn text(text: &str) -> String {
    let guarded = |part: &str| {
        let first = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = first.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.into() }
    };
    // Where cells are split at semicolons or tabs, what follows one starts a cell too.
    text.split_inclusive([';', '\t', '\r', '\n']).map(guarded).collect()
}

/// All its digits, or nothing if it has no value.
pub fn number(number: f64) -> String {
    match number.abs() {
        size if !size.is_finite() => String::new(),
        size if size == 0.0 || (1e-5..1e16).contains(&size) => (number + 0.0).to_string(),
        _ => format!("{number:e}"),
    }
}

fn setting(setting: &DialValue) -> String {
    setting.number().map_or_else(|| text(&setting.to_string()), number)
}

fn method(figure: &Figure) -> String {
    if figure.is_exact() { "exact" } else { "simulated" }.into()
}

fn with_interval(figure: Option<&Figure>) -> [String; 3] {
    figure.map(|it| [it.value, it.low, it.high].map(number)).unwrap_or_default()
}

fn headings(name: &str) -> [String; 3] {
    [name.into(), format!("{name} low"), format!("{name} high")]
}

fn ends(figure: Option<&Figure>) -> [String; 2] {
    figure.map(|it| [it.low, it.high].map(number)).unwrap_or_default()
}

fn end_headings(name: &str) -> [String; 2] {
    [format!("{name} low"), format!("{name} high")]
}

impl<W: Write> Csv<W> {
    pub fn new(out: W) -> Self {
        Csv(csv::Writer::from_writer(out))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        cells.into_iter().try_for_each(|cell| self.0.write_field(cell.as_ref()))?;
        Ok(self.0.write_record(None::<&str>)?)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    /// The grid as it is shown. Its corner says what is in it, and how sure that is. If any of it is simulated, the low
    /// and the high end of each column follow on the right.
    pub fn matrix(&mut self, matrix: &Matrix, seed: u64) -> io::Result<()> {
        let sureness = matrix.sureness.describe("matchups", seed).replace(", marked ~", "");
        let corner = noted(format!("{}. {sureness}", matrix.heading()), &matrix.left_out);
        let with_ends = if matrix.sureness.simulated > 0 { matrix.columns.len() } else { 0 };
        let names = [corner].into_iter().chain(matrix.columns.iter().cloned());
        self.row(names.chain(matrix.columns[..with_ends].iter().flat_map(|it| end_headings(it))).map(|it| text(&it)))?;
        let mut rows = matrix.names.iter().zip(matrix.cells.chunks(matrix.columns.len()));
        rows.try_for_each(|(name, cells)| {
            let values = [text(name)].into_iter().chain(cells.iter().map(|it| number(it.figure.value)));
            self.row(values.chain(cells[..with_ends].iter().flat_map(|it| ends(Some(&it.figure)))))
        })
    }

    pub fn sweep_headings(&mut self, plan: &Plan) -> io::Result<()> {
        let outcomes = || ["loss", "draw", "stalemate", "length"].into_iter().filter(|_| plan.metric().is_none());
        let measured = [plan.metric().unwrap_or("win")].into_iter().chain(FIGURE).chain(outcomes()).map(String::from);
        let last = outcomes().flat_map(end_headings).chain(["battle".into()]);
        self.row(plan.names().into_iter().chain(measured).chain(headings("change")).chain(last).map(|name| text(&name)))
    }

    /// `battle` is that of the point's plan.
    pub fn point(&mut self, point: &Point, battle: Option<&str>) -> io::Result<()> {
        let outcomes = || {
            let chances = point.bout.chances.iter();
            chances.flat_map(|it| [Some(&it.loss), Some(&it.draw), Some(&it.stalemate), it.length.as_ref()])
        };
        let figure = with_interval(Some(&point.bout.figure)).into_iter().chain([method(&point.bout.figure)]);
        let values = outcomes().map(|figure| number(figure.map_or(f64::NAN, |figure| figure.value)));
        let cells = point.settings.iter().map(setting).chain(figure).chain(values);
        let last = outcomes().flat_map(ends).chain([text(battle.unwrap_or_default())]);
        self.row(cells.chain(with_interval(Some(&point.change))).chain(last))
    }

    pub fn weights(&mut self, weights: &Weights) -> io::Result<()> {
        let changes = ["down", "up", "tenth"].into_iter().flat_map(headings);
        let last = ["next rise", "next change", "method", "cell", "battle"].map(String::from);
        self.row(["stat", "value", "step"].map(String::from).into_iter().chain(changes).chain(last))?;
        for (table, weight) in weights.all().flat_map(|table| table.weights.iter().map(move |it| (table, it))) {
            let changes = [&weight.down, &weight.up, &weight.tenth].map(Option::as_ref);
            let next =
                weight.next.as_ref().map(|next| [setting(&next.rise), number(next.change.value)]).unwrap_or_default();
            let least_sure = changes.into_iter().flatten().find(|change| !change.is_exact()).unwrap_or(&table.base);
            let first = [text(&weight.name), setting(&weight.value), setting(&weight.step)];
            let names = [&weight.cell, &table.battle].map(|name| text(name.as_deref().unwrap_or_default()));
            let figures = changes.into_iter().flat_map(with_interval).chain(next);
            self.row(first.into_iter().chain(figures).chain([method(least_sure)]).chain(names))?;
        }
        Ok(())
    }

    pub fn worths(&mut self, worths: &Worths) -> io::Result<()> {
        let first = ["name", "lists", "copies"].map(String::from).into_iter().chain(headings("worth"));
        self.row(first.chain(headings("after")).chain(["method", "mark", "error"].map(String::from)))?;
        worths.weights.iter().try_for_each(|it| {
            let first = [text(&it.name), text(&it.lists.join(", ")), it.copies.to_string()].into_iter();
            let figures = [&it.worth, &it.after].into_iter().flat_map(|it| with_interval(it.as_ref()));
            let last =
                [it.worth.as_ref().map(method), it.mark.map(|it| it.name().into()), it.error.as_deref().map(text)];
            self.row(first.chain(figures).chain(last.map(Option::unwrap_or_default)))
        })
    }

    pub fn best(&mut self, best: &Best) -> io::Result<()> {
        let named = best.names.iter().map(String::as_str).chain([&*best.metric]).chain(FIGURE).map(text);
        self.row(["rank", "tied"].map(String::from).into_iter().chain(named).chain(headings("change")))?;
        best.top.iter().try_for_each(|it| {
            let first = [it.rank.to_string(), it.tied.to_string()].into_iter().chain(it.at.iter().map(setting));
            self.row(
                first
                    .chain(with_interval(Some(&it.figure)))
                    .chain([method(&it.figure)])
                    .chain(with_interval(it.change.as_ref())),
            )
        })
    }

    pub fn choices(&mut self, choices: &Choices) -> io::Result<()> {
        let counts = ["offered", "offered error", "taken", "taken error"];
        let first = ["side", "choice", "option"].into_iter().chain(counts).map(String::from);
        self.row(first.chain(headings("ban cost")).chain(["verdict".into()]))?;
        choices.options.iter().try_for_each(|used| {
            let names = [used.side.name().into(), text(&used.choice), text(&used.option)];
            let counts =
                [used.offered, used.taken].map(|it| [number(it.mean), it.error.map(number).unwrap_or_default()]);
            let figures = counts.into_iter().flatten().chain(with_interval(used.ban_cost.as_ref()));
            self.row(names.into_iter().chain(figures).chain([used.verdict.map_or("", Judgement::words).into()]))
        })
    }

    pub fn claims(&mut self, claims: &[Checked]) -> io::Result<()> {
        self.row(["claim", "verdict", "method", "expects", "failed", "undecided", "place"])?;
        claims.iter().try_for_each(|claim| {
            let method = if claim.sureness.simulated == 0 { "exact" } else { "simulated" };
            let counts = [claim.expects, claim.failed, claim.undecided].map(|count| count.to_string());
            self.row(
                [text(&claim.text), claim.verdict.name().into(), method.into()]
                    .into_iter()
                    .chain(counts)
                    .chain([text(&claim.place)]),
            )
        })
    }

    pub fn tuned(&mut self, tuned: &Tuned) -> io::Result<()> {
        self.row(["name", "from", "to", "solved"])?;
        tuned
            .changes
            .iter()
            .try_for_each(|it| self.row([text(&it.name), setting(&it.from), setting(&it.to), tuned.solved.to_string()]))
    }

    pub fn diff(&mut self, diff: &Diff) -> io::Result<()> {
        let first = ["kind", "name", "against", "from", "to", "change", "change low", "change high", "method"];
        self.row(first.into_iter().chain(["from low", "from high", "to low", "to high", "battle"]))?;
        let numbers =
            diff.numbers.iter().map(|it| ("number", &it.name, [&it.from, &it.to].map(|it| it.as_ref().map(setting))));
        let rules =
            diff.rules.iter().map(|it| ("rule", &it.name, [&it.from, &it.to].map(|it| it.as_deref().map(text))));
        let claims =
            diff.claims.iter().map(|it| ("claim", &it.name, [it.from, it.to].map(|it| it.map(|it| it.name().into()))));
        for (kind, name, both) in numbers.chain(rules).chain(claims) {
            let first = [kind.into(), text(name), String::new()].into_iter().chain(both.map(Option::unwrap_or_default));
            self.row(first.chain(<[String; 9]>::default()))?;
        }
        for moved in &diff.matchups {
            for (kind, shift) in moved.shifts(&diff.metric) {
                let first = [kind, &moved.row, &moved.column].map(text).into_iter();
                let values = [&shift.from, &shift.to].map(|it| number(it.value));
                let change = with_interval(Some(&shift.change)).into_iter().chain([method(&shift.change)]);
                let last =
                    [&shift.from, &shift.to].into_iter().flat_map(|it| ends(Some(it))).chain([text(&moved.call())]);
                self.row(first.chain(values).chain(change).chain(last))?;
            }
        }
        let played = diff.coverage.played.iter().map(|it| ("played", counted(it.matchups, "matchup"), &it.battle));
        let left_out = diff.coverage.left_out.iter().map(|it| ("left out", it.text.clone(), &it.battle));
        for (kind, words, battle) in played.chain(left_out) {
            self.row([kind.into(), text(&words)].into_iter().chain(<[String; 11]>::default()).chain([text(battle)]))?;
        }
        Ok(())
    }
}

/// One test case for each claim. An undecided one is skipped, unless `is_strict` makes it a failure.
pub fn junit(pack: &str, claims: &[Checked], is_strict: bool) -> String {
    let is_failure =
        |claim: &Checked| claim.verdict == Verdict::Fails || (is_strict && claim.verdict == Verdict::Undecided);
    let failures = claims.iter().filter(|claim| is_failure(claim)).count();
    let skipped = claims.iter().filter(|claim| claim.verdict != Verdict::Holds).count() - failures;
    let details = |claim: &Checked| {
        let misses = claim.misses.iter().map(|miss| {
            let command = miss.command.iter().map(|command| format!("\n  {}", printable(command))).collect::<String>();
            format!(
                "{}: expect {}\n  {}{command}",
                printable(&miss.place),
                printable(&miss.condition),
                printable(&miss.sentence())
            )
        });
        misses.collect::<Vec<_>>().join("\n")
    };
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites {
            testsuite name=(printable(pack)) tests=(claims.len()) failures=(failures) errors="0" skipped=(skipped) {
                @for claim in claims {
                    "\n"
                    testcase classname=(printable(pack)) name=(printable(&claim.text)) {
                        @if is_failure(claim) {
                            failure message=(printable(&claim.summary())) { (details(claim)) }
                        } @else if claim.verdict == Verdict::Undecided {
                            skipped message=(printable(&claim.summary())) { (details(claim)) }
                        }
                    }
                }
                "\n"
            }
        }
        "\n"
    };
    xml.into_string()
}
