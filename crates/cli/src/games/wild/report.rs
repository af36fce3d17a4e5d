//! Wild's report: for people, as charts, and as CSV.

use tiltyard::tools::words::counted;
use tiltyard_games::wild::{AGES_A_DAY, Diet, Fate, Report, World};
use tiltyard_lab::chart::{Bar, Bars, Chart, Heat, Patch, Plot, Scale, Tone};
use tiltyard_lab::sweep::is_kept;
use tiltyard_lab::{Unit, Verdict, digits, export};

use crate::games::headed;
use crate::games::season::{amount, lines};
use crate::show::table::Table;
use crate::show::{self, bold, faint, printable};

const CAUSES: [&str; 4] = ["killed", "hunger", "thirst", "poison"];
const HOURS_A_LINE: usize = 3;
const MOST_AGES: usize = 8;
const MOST_CHECKS: usize = 12;

fn eaters(diet: Diet) -> &'static str {
    match diet {
        Diet::Meat => "carnivores",
        Diet::Both => "omnivores",
        Diet::Plants => "grazers",
    }
}

fn deaths(fate: &Fate) -> [u64; 4] {
    [fate.killed, fate.hunger, fate.thirst, fate.poison]
}

/// The middle of an age, in days.
fn age(number: usize) -> f64 {
    (number as f64 + 0.5) / AGES_A_DAY as f64
}

/// Up to the highest that any animal reached.
fn levels(report: &Report) -> std::ops::Range<usize> {
    0..report
        .diets
        .iter()
        .filter_map(|diet| diet.reached.iter().rposition(|count| *count > 0))
        .max()
        .map_or(0, |top| top + 1)
}

fn reached(report: &Report, level: usize) -> impl Iterator<Item = u64> {
    report.diets.iter().map(move |diet| diet.reached.get(level).copied().unwrap_or(0))
}

pub fn text(report: &Report, first: &World, note: &str) -> String {
    let mut findings = Table::aligned("ll");
    for finding in &report.findings {
        let verdict =
            finding.holds.map_or(Verdict::Undecided, |holds| if holds { Verdict::Holds } else { Verdict::Fails });
        findings.row([show::claims::verdict(verdict), finding.intent.into()]);
        findings.row([String::new(), faint(&printable(&finding.evidence))]);
    }

    let headings =
        [&["", "start", "fewest", "end", "born", "grew up", "restocked"][..], &CAUSES, &["s between meals", "longest"]];
    let mut species = headed("lrrrrrrrrrrrr", &headings.concat());
    for fate in &report.species {
        let alive = [fate.alive[0], fate.fewest.into(), fate.end].map(amount);
        let counts =
            [fate.born, fate.grown, fate.restocked].into_iter().chain(deaths(fate)).map(|count| count.to_string());
        let gaps = [fate.mean_gap, Some(fate.longest_gap)].map(|gap| gap.map_or("-".into(), |gap| amount(gap.round())));
        species.row([printable(&fate.name)].into_iter().chain(alive).chain(counts).chain(gaps));
    }

    let mut hours = headed("lrrl", &["hour", "hunts", "kills"]);
    let [hunts, kills] = [&report.hunts, &report.kills]
        .map(|counts| counts.chunks(HOURS_A_LINE).map(|some| some.iter().sum()).collect::<Vec<u64>>());
    let most = kills.iter().copied().max().unwrap_or(0).max(1) as f64;
    for (first, (hunts, kills)) in (0..).step_by(HOURS_A_LINE).zip(hunts.iter().zip(&kills)) {
        let span = format!("{first:02} to {:02}", first + HOURS_A_LINE);
        hours.row([span, hunts.to_string(), kills.to_string(), digits::bar(*kills as f64 / most)]);
    }

    let diets: Vec<&str> = report.diets.iter().map(|diet| eaters(diet.diet)).collect();
    let (mut ended, mut by_age) =
        (headed("rrrrl", &[&["level"][..], &diets].concat()), headed("rrrr", &[&["days old"][..], &diets].concat()));
    let most = levels(report).map(|level| reached(report, level).sum::<u64>()).max().unwrap_or(1) as f64;
    for level in levels(report) {
        let bar = digits::bar(reached(report, level).sum::<u64>() as f64 / most);
        ended.row(
            [level.to_string()].into_iter().chain(reached(report, level).map(|count| count.to_string())).chain([bar]),
        );
    }
    let ages = report.diets.iter().map(|diet| diet.by_age.len()).max().unwrap_or(0);
    for number in (0..ages).filter(|number| *number < 2 * AGES_A_DAY || is_kept(*number, ages, MOST_AGES)) {
        let means =
            report.diets.iter().map(|diet| diet.by_age.get(number).map_or("-".into(), |level| format!("{level:.1}")));
        by_age.row([age(number).to_string()].into_iter().chain(means));
    }

    let player = first.player().map(|player| {
        let state = match player.death {
            Some(cause) => format!("died ({})", CAUSES[cause as usize]),
            None => format!("is alive, with {:.0}% health", 100.0 * player.beast.health),
        };
        format!(
            "The player's {} reached level {} and {state}.\n\n",
            printable(player.beast.species),
            player.beast.level
        )
    });
    let days = if report.days == 1.0 { "1 day".into() } else { format!("{} days", (report.days * 1e4).round() / 1e4) };
    let sections = [
        (format!("Is it balanced? {} of {days}", counted(report.runs, "run")), findings),
        ("Populations, deaths and meals".into(), species),
        ("Hunts by hour of day".into(), hours),
        ("Levels reached by those born in the run that survived infancy".into(), ended),
        ("Mean level by age".into(), by_age),
    ];
    let sections = sections
        .into_iter()
        .map(|(heading, table)| (heading, table.to_string()))
        .filter(|(_, table)| table.lines().count() > 1);
    let sections: String = sections.map(|(heading, table)| format!("{}\n{table}\n", bold(&heading))).collect();
    format!("{sections}{}{}\n", player.unwrap_or_default(), faint(note))
}

fn grid(
    down: (&str, Vec<String>),
    across: (&str, Vec<String>),
    cells: Vec<(String, f64)>,
    key: &str,
    unit: Unit,
) -> Plot {
    let scale = Scale::rising(cells.iter().map(|(_, value)| *value).chain([0.0]), unit);
    let patches = cells.into_iter().map(|(text, value)| Patch { text, value }).collect();
    Plot::Heat(Heat {
        links: Vec::new(),
        down: (down.0.into(), down.1),
        across: (across.0.into(), across.1),
        patches,
        scale,
        key: key.into(),
    })
}

pub fn charts(report: &Report, note: &str) -> Vec<Chart> {
    let species = || ("species", report.species.iter().map(|fate| fate.name.clone()).collect());
    let checks: Vec<usize> =
        (0..report.checks.len()).filter(|check| is_kept(*check, report.checks.len(), MOST_CHECKS)).collect();
    let alive = report
        .species
        .iter()
        .flat_map(|fate| checks.iter().map(|check| (amount(fate.alive[*check]), fate.alive[*check] / fate.alive[0])));
    let days = ("day", checks.iter().map(|check| amount(report.checks[*check])).collect());
    let died = report.species.iter().flat_map(|fate| {
        deaths(fate).map(|count| (count.to_string(), count as f64 / deaths(fate).iter().sum::<u64>().max(1) as f64))
    });
    let by_hour = |counts: &[u64]| {
        (0..).map(|hour| f64::from(hour) + 0.5).zip(counts.iter().map(|count| *count as f64)).collect()
    };
    let gaps = report.species.iter().filter_map(|fate| {
        fate.mean_gap.map(|value| Bar {
            name: fate.name.clone(),
            value,
            interval: None,
            text: amount(value.round()),
            tone: Tone::For,
        })
    });
    let by_age =
        report.diets.iter().map(|diet| (eaters(diet.diet), (0..).map(age).zip(diet.by_age.iter().copied()).collect()));
    let shown = 0..levels(report).end.max(1);
    let ended = report.diets.iter().flat_map(|diet| {
        let counts = shown.clone().map(|level| diet.reached.get(level).copied().unwrap_or(0));
        counts.map(|count| (count.to_string(), count as f64 / diet.reached.iter().sum::<u64>().max(1) as f64))
    });
    let (diets, levels) = (
        report.diets.iter().map(|diet| eaters(diet.diet).into()).collect(),
        shown.clone().map(|level| level.to_string()).collect(),
    );
    let plots = [
        ("Populations", grid(species(), days, alive.collect(), "share of the first count", Unit::Share)),
        (
            "Causes of death",
            grid(
                species(),
                ("cause", CAUSES.map(String::from).into()),
                died.collect(),
                "share of the species' deaths",
                Unit::Share,
            ),
        ),
        (
            "Hunts by hour of day",
            lines("hour", "count", vec![("kills", by_hour(&report.kills)), ("hunts", by_hour(&report.hunts))]),
        ),
        (
            "Time between meals",
            Plot::Bars(Bars {
                names: "species".into(),
                axis: "mean seconds".into(),
                unit: Unit::Plain,
                bars: gaps.collect(),
            }),
        ),
        ("Levels by age", lines("days old", "mean level", by_age.collect())),
        (
            "Levels reached past infancy",
            grid(("diet", diets), ("level", levels), ended.collect(), "share of the diet", Unit::Share),
        ),
    ];
    plots.into_iter().map(|(title, plot)| Chart { title: title.into(), note: note.into(), plot }).collect()
}

/// One figure to a row, which a pivot table can take as it is.
pub fn rows(report: &Report, first: &World) -> Vec<[String; 4]> {
    let mut rows = vec![["measure", "of", "at", "value"].map(String::from)];
    let mut add = |measure: &str, of: &str, at: Option<f64>, value: f64| {
        rows.push([
            measure.into(),
            export::text(of),
            at.map(export::number).unwrap_or_default(),
            export::number(value),
        ]);
    };
    report.findings.iter().for_each(|it| add("holds", it.intent, None, it.holds.map_or(f64::NAN, f64::from)));
    for fate in &report.species {
        report
            .checks
            .iter()
            .zip(&fate.alive)
            .for_each(|(day, alive)| add("alive on day", &fate.name, Some(*day), *alive));
        let counts =
            [("fewest", fate.fewest.into()), ("born", fate.born), ("grown", fate.grown), ("restocked", fate.restocked)];
        counts
            .into_iter()
            .chain(CAUSES.into_iter().zip(deaths(fate)))
            .for_each(|(name, count)| add(name, &fate.name, None, count as f64));
        add("alive at the end", &fate.name, None, fate.end);
        add("mean seconds between meals", &fate.name, None, fate.mean_gap.unwrap_or(f64::NAN));
        add("most seconds between meals", &fate.name, None, fate.longest_gap);
    }
    for (measure, counts) in [("hunts in hour", &report.hunts), ("kills in hour", &report.kills)] {
        (0..).zip(counts).for_each(|(hour, count)| add(measure, "", Some(f64::from(hour)), *count as f64));
    }
    if let Some(player) = first.player() {
        let (beast, bars) =
            (&player.beast, [("stamina", player.stamina), ("food", player.food), ("water", player.water)]);
        let own = [("x", beast.at.0), ("y", beast.at.1), ("level", beast.level.into()), ("health", beast.health)];
        own.into_iter().chain(bars).for_each(|(name, value)| add(name, "the player", None, value));
    }
    for diet in &report.diets {
        (0..)
            .zip(&diet.by_age)
            .for_each(|(number, level)| add("mean level at days old", eaters(diet.diet), Some(age(number)), *level));
        (0..)
            .zip(&diet.reached)
            .for_each(|(level, count)| add("ended at level", eaters(diet.diet), Some(f64::from(level)), *count as f64));
    }
    rows
}
