//! `tiltyard trainer simulate`

use serde_json::json;
use tiltyard::tools::words::counted;
use tiltyard_games::trainer::{Day, Season, SeasonPlan};

use crate::arguments::games;
use crate::games::season::{Report, amount, by_day, histogram, median, watcher};
use crate::games::{Screen, Shown};

pub fn run(screen: Screen, arguments: &games::Season, players: u16, visits: u16) -> Shown {
    let plan = SeasonPlan {
        players: players.into(),
        days: arguments.days.into(),
        visits: visits.into(),
        seed: arguments.seed,
    };
    let season = Season::play(
        &arguments.rules.load("bunicorn")?,
        plan,
        &watcher(u64::from(players) * u64::from(arguments.days)),
    )?;
    report(&season, plan).show(screen, arguments, &season)
}

fn report(season: &Season, plan: SeasonPlan) -> Report {
    let daily = |part: fn(&Day) -> f64| season.days.iter().map(part).collect::<Vec<_>>();
    let total = |part: fn(&Day) -> f64| daily(part).iter().sum::<f64>();
    let (fights, wins) = (total(|day| day.fights as f64), total(|day| day.wins as f64));
    let (made, spent, last) =
        (total(|day| day.bur_made), total(|day| day.bur_spent), &season.days[season.days.len() - 1]);

    let bur = vec![
        format!(
            "They won {}% of {} fights, and a win paid {} BUR.",
            amount(100.0 * wins / fights.max(1.0)),
            amount(fights),
            amount(made / wins.max(1.0))
        ),
        format!(
            "That made {} BUR, which is {} a player a day. {} was spent on bunicorns.",
            amount(made),
            amount(made / plan.players as f64 / plan.days as f64),
            amount(spent)
        ),
    ];
    let tens = (10..=last.mean_level as i64).step_by(10).take(4);
    let reached = tens.filter_map(|level| {
        Some(format!("{level} on day {}", season.days.iter().find(|day| day.mean_level >= level as f64)?.day))
    });
    let reached = reached.collect::<Vec<_>>().join(", ");
    let mut levels =
        vec![format!("They end at level {} on average, and {} at most.", amount(last.mean_level), last.top_level)];
    levels.extend((!reached.is_empty()).then(|| format!("The mean reaches {reached}.")));

    let (earnings, stars): (Vec<i64>, Vec<i64>) =
        season.players.iter().map(|player| (player.bur_made as i64, player.stars)).unzip();
    let [least, most] =
        [earnings.iter().min(), earnings.iter().max()].map(|bur| amount(bur.copied().unwrap_or(0) as f64));
    let luck = format!(
        "A player made from {least} to {most} BUR. The middle one's best bunicorn has {}.",
        counted(median(&stars).unwrap_or(0) as usize, "star")
    );
    let flows = vec![("made", daily(|day| day.bur_made)), ("spent", daily(|day| day.bur_spent))];
    let growth = vec![("mean", daily(|day| day.mean_level)), ("highest", daily(|day| day.top_level as f64))];
    Report {
        heading: format!(
            "{} played {}, with {} each a day.",
            counted(plan.players, "computer trainer"),
            counted(plan.days as usize, "day"),
            counted(plan.visits as usize, "visit")
        ),
        answers: vec![
            ("How much BUR is made?", bur),
            ("How fast do players level?", levels),
            ("How much does luck matter?", vec![luck]),
        ],
        charts: vec![
            ("BUR made and spent".into(), by_day("BUR a day", flows)),
            ("The players' levels".into(), by_day("level", growth)),
            ("What each player made".into(), histogram("BUR", "players", &earnings)),
        ],
        summary: json!({"plan": plan, "fights": fights as i64, "wins": wins as i64, "bur_made": made, "bur_spent": spent}),
    }
}
