//! The heat map, whose cells open their matchups, and the ranking.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard_lab::chart::Plot;
use tiltyard_lab::ranking_table;

use super::remarks;
use super::sides::Sides;
use crate::job::Job;
use crate::page::Visit;
use crate::problem::{Problem, Result};
use crate::widgets::{chart, choices, heading, select, sentence, text_field};

const MOST_ROWS: usize = 100;

pub fn draw(visit: &Visit) -> Result<Markup> {
    let (sides, address) = (Sides::of(&visit.files.pack, &visit.address)?, &visit.address);
    let seats = choices([("", "the row goes first"), ("both", "the mean of both")]);
    Ok(html! {
        (heading("Matchups", "Who beats whom? Choose a cell to open its matchup."))
        form.fields data-view {
            (sides.fields(&sides.seats()))
            @if sides.can_change_seats() {
                (select("seats", "Seats", address.get("seats").unwrap_or_default(), &seats))
            }
            (text_field("metric", "Measure", address.get("metric"), "win"))
        }
    })
}

pub fn work(visit: &Visit, job: &Job) -> Result<()> {
    let (pack, lab, address) = (visit.tried()?, job.lab()?, &visit.address);
    let sides = Sides::of(&pack, address)?;
    let seats = sides.seats();
    if seats.is_empty() {
        let title = format!("`{}` takes no rows of a table, so it has no matchups", sides.battle);
        return Err(Problem::new(
            title,
            "Put the fighters in a `table`, and give the battle two of them as arguments.",
        ));
    }
    let entrants = |seat: usize| -> Vec<String> {
        let choices = seats.get(seat).map_or(&[][..], |at| &sides.all[*at].choices);
        choices.iter().take(MOST_ROWS).map(|(argument, _)| argument.clone()).collect()
    };
    let (first, second) = (entrants(0), entrants(1));
    let mut lineup = sides.lineup(&seats, address.get("metric"));
    let is_thinned = seats.iter().any(|at| sides.all[*at].choices.len() > MOST_ROWS);
    // Left to itself, a lineup takes the whole of one table.
    let tables = pack.program().all_tables();
    let is_one_table = |at: &usize| tables.iter().filter(|it| it.can_fill(&sides.all[*at].parameter.ty)).count() == 1;
    if is_thinned || !seats.iter().all(is_one_table) {
        [lineup.rows, lineup.columns] = [&first, &second].map(|all| all.iter().map(|it| it.as_str().into()).collect());
    }
    let has_both_seats = address.get("seats").is_some() && sides.can_change_seats();
    if has_both_seats && lineup.metric.is_some() {
        return Err(Problem::new(
            "A measure cannot be taken over both seats",
            "Let the row go first, or clear the measure.",
        ));
    }
    let matrix = lab.matrix(&pack, &lineup, has_both_seats)?;

    let mut heat = matrix.chart(lab.seed());
    if let Plot::Heat(heat) = &mut heat.plot {
        let odds = address.at("/odds").with_all("seats", has_both_seats.then_some("both"));
        let link = |cell: usize| {
            let (mut arguments, width) = (sides.arguments(), second.len().max(1));
            let entrants = [first.get(cell / width), second.get(cell % width)];
            seats.iter().zip(entrants.into_iter().flatten()).for_each(|(at, entrant)| arguments[*at] = entrant.clone());
            odds.with_all("arg", arguments).to_string()
        };
        heat.links = (0..matrix.cells.len()).map(link).collect();
    }
    job.show(html! {
        (chart(&[heat]))
        @if is_thinned { p.quiet { "These are the first " (MOST_ROWS) " rows. " code { "tiltyard matrix" } " takes them all." } }
        @if let Some(why) = matrix.why_unranked() {
            p.quiet { (sentence(&why)) }
        } @else if matrix.names.len() > 1 {
            .card.scrolls { h2 { "Ranking" } (ranking_table(&matrix.ranking(), matrix.equilibrium())) }
        }
        (remarks(&lab))
    });
    Ok(())
}
